"""Derivations for a corpus that has only supertags: parse its gold tags with every rule that could be wanted."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ccgnum.chart.given_tags import derive_tags
from ccgnum.grammar.category import Category, skeleton, unify
from ccgnum.grammar.compiler import compile_grammar
from ccgnum.grammar.derivation import Step
from ccgnum.grammar.rules import ABSORPTION, APPLICATION, COMPOSITION, Rule, combine, identify

# The costs rank the explanations of a tag sequence, from the plainest.
_COMPOSITION, _LEFT_MARK, _MARK_AS_CONJUNCTION, _ODD_ROOT = 1.0, 0.1, 0.5, 3.0
_CHANGES = [
    ("N", "NP", 0.05),
    *(("NP", raised, 1.0) for raised in (r"S/(S\NP)", r"(S\NP)\((S\NP)/NP)", r"S\(S/NP)")),
    ("NP", r"((S\NP)/NP)\(((S\NP)/NP)/NP)", 1.5),
    ("NP", r"((S\NP)/PP)\(((S\NP)/PP)/NP)", 1.5),
    ("PP", r"(S\NP)\((S\NP)/PP)", 1.0),
    *(
        (source, target, cost)
        for source in (r"S[pss]\NP", r"S[ng]\NP", r"S[adj]\NP", r"S[to]\NP")
        for target, cost in ((r"NP\NP", 1.5), (r"N\N", 1.6), (r"(S\NP)\(S\NP)", 1.8), ("S/S", 2.0))
    ),
    *((source, r"NP\NP", 2.0) for source in ("S[dcl]/NP", r"(S[to]\NP)/NP")),
    (r"S[ng]\NP", "NP", 2.0),
    ("NP", "S/(S/NP)", 4.0),
    *((source, r"NP\NP", 4.0) for source in ("NP", "S[dcl]")),
    *(("S[dcl]/S[dcl]", target, 3.0) for target in ("S/S", r"S\S", r"(S\NP)/(S\NP)", r"(S\NP)\(S\NP)")),
]


class _GeneralRules:
    """Every combinator, so long as composition gives part of a lexical category, or a phrase with one gap."""

    def __init__(self, tags: Sequence[Category]) -> None:
        self._changes = defaultdict(list)
        for source, target, cost in _CHANGES:
            self._changes[skeleton(Category(source))].append((Category(source), Category(target), cost))
        self._parts = {part for tag in tags for part in tag.parts()} | {Category(change[0]) for change in _CHANGES}
        self._parts |= {Category(r"(S\NP)\(((S\NP)/NP)/NP)"), Category(r"(S\NP)\(((S\NP)/PP)/NP)")}  # clusters
        self._cores = {part for part in self._parts if skeleton(part) in ("S", r"S\NP", "NP", "PP")}

    def binary(self, left: Category, right: Category) -> Iterator[tuple[Rule, Category, float]]:
        for rule, result in combine(left, right):
            if rule in APPLICATION or rule is Rule.COORDINATION:
                yield rule, result, 0.0
            elif rule in COMPOSITION:
                if result in self._parts or (result.argument in ("NP", "PP") and result.result in self._cores):
                    yield rule, result, _COMPOSITION
            elif rule in ABSORPTION:
                yield rule, result, _LEFT_MARK if rule is Rule.LEFT_PUNCTUATION else 0.0
            elif result.conjunct:
                yield rule, result, 0.0 if left == "conj" else _MARK_AS_CONJUNCTION

    def unary(self, child: Category) -> Iterator[tuple[Rule, Category, float]]:
        for source, target, cost in self._changes.get(skeleton(child), ()):
            if child == source or (not child.slash and child.name != "S" and unify(source, child)):
                yield identify(target, child), target, cost

    def root(self, category: Category) -> float:
        if category.name == "S":
            return 0.0
        return 1.0 if category == "NP" or skeleton(category) == r"S\NP" else _ODD_ROOT if category.name else math.inf


def induce(tags: Sequence[Category], sequences: Sequence[Sequence[Category]]) -> Iterator[list[Step] | None]:
    """The plainest derivation of each sequence of tags, or None where there is none."""
    return derive_tags(compile_grammar(tags, _GeneralRules(tags)), sequences)
