"""Which parts of a lexical category share a head, and which arguments bear a dependency.

It all follows from the category's shape, so a category that no one foresaw gets dependencies too.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import NamedTuple

from ccgnum.grammar.category import Category, skeleton

OWN = 0  # the variable that stands for the word itself
SUBJECT_CONTROL = frozenset("promise promises promised promising vow vows vowed strike strikes struck".split())


class Term(NamedTuple):
    """A category with a head variable on each of its parts."""

    variable: int
    result: Term | None = None
    argument: Term | None = None


class Entry(NamedTuple):
    term: Term
    variables: int
    slots: tuple[tuple[int, int], ...]  # each slot that bears a dependency, with the variable that fills it
    links: tuple[tuple[int, int], ...]  # pairs of variables that are the same


def fresh(category: Category, numbers: Iterator[int]) -> Term:
    """A term in which nothing is shared."""
    if category.slash:
        return Term(next(numbers), fresh(category.result, numbers), fresh(category.argument, numbers))
    return Term(next(numbers))


def is_nominal(category: Category) -> bool:
    return category.name in ("NP", "N")


def _is_determiner(category: Category) -> bool:
    return category.slash == "/" and category.result.name == "NP" and skeleton(category.argument) in ("N", "N/PP")


@cache
def entry(category: Category, subject_control: bool = False) -> Entry:
    """`subject_control` is for the verbs, such as `promise`, whose object does not control their complement."""
    numbers = count(OWN + 1)
    arguments: list[tuple[Category, Term]] = []  # from the innermost
    slots: list[tuple[int, int]] = []

    def build(part: Category) -> Term:
        if not part.slash:
            return Term(OWN)
        argument = fresh(part.argument, numbers)
        if part.is_modifier:
            result, inner, term = argument, part.result, argument
            while inner.slash and term.result and term.argument:  # the modified category's own slots bear nothing
                arguments.insert(0, (inner.argument, term.argument))
                inner, term = inner.result, term.result
        else:
            result = Term(argument.variable) if _is_determiner(part) else build(part.result)
        arguments.append((part.argument, argument))
        if part != r"S[to]\NP" or part is category:  # "to" passes its subject on, and has none itself
            slots.append((len(arguments), argument.variable))
        return Term(OWN, result, argument)

    term = build(category)
    parts = list(category.parts())
    target = next(part for part in parts if not part.slash)
    modified = next((part.argument for part in parts if part.is_modifier and _on_spine(part, category)), None)
    first_free = 0 if modified is None else _arity(modified) + 1
    links = [
        link
        for at in range(first_free, len(arguments))
        for link in _links(arguments, at, target, modified, subject_control)
    ]
    return Entry(term, next(numbers), () if target == "conj" else tuple(slots), tuple(links))


def _arity(category: Category) -> int:
    return 1 + _arity(category.result) if category.slash else 0


def _variables(term: Term | None) -> list[int]:
    return [term.variable, *_variables(term.result), *_variables(term.argument)] if term else []


def _on_spine(part: Category, category: Category) -> bool:
    return part is category or (bool(category.slash) and _on_spine(part, category.result))


def _links(
    arguments: list[tuple[Category, Term]], at: int, target: Category, modified: Category | None, subject_control: bool
) -> Iterator[tuple[int, int]]:
    r"""What fills the place that an argument leaves open: the subject of an `S\NP`, or the gap of an `S/NP`."""
    category, term = arguments[at]
    if not category.slash or term.argument is None or term.result is None or _is_determiner(category):
        return
    hole, sought = term.argument.variable, category.argument
    form = category.result.feature if category.slash == "\\" else ""
    outer = arguments[at + 1 : at + 2]
    inner = [pair for pair in reversed(arguments[:at]) if is_nominal(pair[0])]
    if category == r"(NP\NP)/NP" and at and term.result.argument:  # "in which": the preposition modifies the clause
        yield term.result.argument.variable, arguments[at - 1][1].variable
    if form and inner and inner[-1][0] == "NP[expl]" and (len(arguments) > 2 or form == "to"):
        if form in ("adj", "pss") and at > 1:  # "it is clear that": what is clear is the clause
            yield hole, arguments[at - 1][1].variable
        return
    for filler, filler_term in outer if not subject_control else ():
        if filler == "NP/NP" and filler_term.result:  # "some of which"
            yield hole, filler_term.result.variable
            return
        if skeleton(filler) == skeleton(sought) or (is_nominal(filler) and is_nominal(sought)):
            yield from zip(_variables(term.argument), _variables(filler_term), strict=True)
            return
    if not is_nominal(sought):
        return
    if inner and not (form == "ng" and modified is not None and is_nominal(modified)):
        yield hole, inner[0][1].variable
    elif not inner and form in ("", "dcl") and target in ("S[wq]", "S[qem]", "NP"):
        yield hole, OWN
