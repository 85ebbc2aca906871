"""A derivation's meaning: each combinator does to meanings what it does to categories."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ccgnum.grammar.category import Category, skeleton
from ccgnum.grammar.derivation import Step
from ccgnum.grammar.rules import BACKWARD, FORWARD, Rule
from ccgnum.semantics import overrides
from ccgnum.semantics.logic import Logic, equal, is_phrase, spine
from ccgnum.semantics.values import TooLarge, Value, call, curry, join
from ccgnum.semantics.words import Meaning, Word, bare


class _Item(NamedTuple):
    """A conjunct has the `operator` of its conjunction; a coordination remembers it, for a comma further left."""

    category: Category
    value: Value
    word: str = ""
    operator: str = ""
    is_conjunct: bool = False


def logical_form(steps: Sequence[Step], sentence: Iterable[Word], lexicon: overrides.Lexicon = ()) -> str:
    """Fragments become the arguments of `fragments`. Raises TooLarge past the limits."""
    logic, entries = Logic(), overrides.compiled(lexicon)
    words = list(sentence)
    stack: list[_Item] = []
    try:
        for node in reversed(steps):
            if not node.arity:
                word = words.pop()
                given = overrides.look_up(entries, word, logic)
                stack.append(_Item(node.category, Meaning(logic, word).value() if given is None else given, word.lemma))
            elif node.arity == 1:
                stack.append(_Item(node.category, _change(logic, stack.pop(), node.category)))
            else:
                stack.append(_binary(logic, node, stack.pop(), stack.pop()))
        forms = [_whole(logic, item) for item in reversed(stack)]
    except RecursionError:
        raise TooLarge from None
    return forms[0] if len(forms) == 1 else call("fragments", *forms)


def _whole(logic: Logic, item: _Item) -> str:
    category = item.category.result if item.is_conjunct and item.category.slash else item.category
    return logic.written(item.value) if is_phrase(category) else logic.term(item.value, category)


def _binary(logic: Logic, node: Step, left: _Item, right: _Item) -> _Item:
    category, rule = node.category, node.rule
    if right.is_conjunct and rule in (Rule.COORDINATION, Rule.BACKWARD_APPLICATION):
        return _Item(category, logic.coordinate(right.operator, category, left.value, right.value), "", right.operator)
    if rule in FORWARD or rule in BACKWARD:
        primary, secondary = (left, right) if rule in FORWARD else (right, left)
        degree = len(spine(secondary.category)[1]) - len(spine(primary.category.argument)[1])
        return _Item(
            category, curry(degree, lambda *passed: logic.apply(primary.value, logic.apply(secondary.value, *passed)))
        )
    if rule in (Rule.LEFT_PUNCTUATION, Rule.RIGHT_PUNCTUATION):
        return (right if rule is Rule.LEFT_PUNCTUATION else left)._replace(category=category)
    kept = left if rule is Rule.RIGHT_TYPE_CHANGING or (rule is Rule.UNKNOWN and not node.head) else right
    if rule is Rule.CONJUNCTION or category.conjunct:
        operator = "|" if left.word in ("or", "nor") else "&" if left.category == "conj" else right.operator or "&"
        value = right.value if rule is Rule.CONJUNCTION else _change(logic, kept, category.conjunct or category)
        return _Item(category, value, "", operator, True)
    return _Item(category, _change(logic, kept, category))


def _is_raised(category: Category, source: Category) -> bool:
    """Unlike `Category.is_raised`, this takes in a topic's `S/(S/NP)`, whose slashes agree."""
    wanted = category.argument if category.slash else category
    return bool(wanted.slash) and (wanted.result, wanted.argument) == (category.result, source)


def _change(logic: Logic, item: _Item, category: Category) -> Value:
    """Type-raising and type-changing. What becomes a modifier is said of its host, or of its host's subject."""
    source, value = item.category, item.value
    if (source.name, category.name) == ("N", "NP"):
        return bare(logic, value)
    if skeleton(source) == skeleton(category) and not category.is_modifier:
        return value
    if _is_raised(skeleton(category), skeleton(source)):
        return lambda function: logic.apply(function, value)
    target, arguments = spine(category)
    open_places = len(spine(source)[1])

    def said_of(entity: str | None) -> str:
        if entity and is_phrase(source):
            return logic.quantify([value], lambda other: equal(entity, other))
        if entity and source.name == "N":
            return logic.predicate(value)(entity)
        return logic.term(value, source, [entity] + [None] * open_places)

    def body(*values: Value) -> Value:
        if category.is_modifier and (target.name == "N" or is_phrase(target)):
            return logic.restrict(logic.apply(*values), target, said_of)
        if target.name == "N" or is_phrase(target):
            return logic.from_term(said_of(None), target)

        def clause(*shared: Value) -> str:
            subject = logic.quantify(shared[-1:], str) if shared and is_phrase(arguments[-1]) else None
            if not category.is_modifier:
                return said_of(subject)
            host = logic.written(logic.apply(*shared))
            if open_places == 1 and spine(source)[1][0].name == "S":  # "he said"
                return logic.written(logic.apply(value, host))
            if is_phrase(source):
                return logic.quantify([value], lambda entity: call("with", host, entity))
            return (
                join("&", host, said_of(subject)) if subject or not open_places else call("with", host, said_of(None))
            )

        return logic.with_entities(values, arguments, clause)

    return curry(len(arguments), body)
