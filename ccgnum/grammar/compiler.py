"""Close a set of lexical categories under a set of rules, and write the outcome as integer tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np

from ccgnum.errors import CcgnumError
from ccgnum.grammar.category import Category, skeleton
from ccgnum.grammar.rules import MAX_DEGREE, Origin, Rule, normal_form
from ccgnum.grammar.tables import MAX_SYMBOLS, UNARY, Grammar, Rules


class RuleSet(Protocol):
    """Each result comes with its rule and its cost."""

    def binary(self, left: Category, right: Category) -> Iterator[tuple[Rule, Category, float]]: ...
    def unary(self, child: Category) -> Iterator[tuple[Rule, Category, float]]: ...
    def root(self, category: Category) -> float: ...


def _offers(category: Category) -> Iterator[Category]:
    """The shapes by which a functor or a conjunct could take this category."""
    for _ in range(MAX_DEGREE + 1):
        yield skeleton(category)
        if not category.slash:
            return
        category = category.result


class _Neighbours:
    """Finds the symbols that might combine with a new one, without trying every pair."""

    def __init__(self) -> None:
        self.offering: defaultdict[Category, list[int]] = defaultdict(list)
        self.seeking: defaultdict[Category, list[int]] = defaultdict(list)
        self.marks: list[int] = []

    def add(self, symbol: int, category: Category) -> list[int]:
        if category.is_punctuation or category == "conj":
            self.marks.append(symbol)
        found = set(range(symbol + 1) if symbol in self.marks else self.marks)
        for shape in _offers(category):
            self.offering[shape].append(symbol)
            found.update(self.seeking[shape])
        if sought := category.argument if category.slash else category.conjunct:
            self.seeking[skeleton(sought)].append(symbol)
            found.update(self.offering[skeleton(sought)])
        return sorted(found)


def compile_grammar(tags: Sequence[Category], rule_set: RuleSet) -> Grammar:
    symbols = [(tag, Origin.PLAIN) for tag in tags]
    ids = {symbol: at for at, symbol in enumerate(symbols)}
    names = list(Rule)
    found: dict[tuple[int, int, int], tuple[float, int]] = {}  # (right, left, result) -> the cheapest cost and rule

    def record(left: int, right: int, rule: Rule, result: Category, cost: float) -> None:
        origin = normal_form(rule, symbols[left][1], symbols[right][1] if right != UNARY else Origin.PLAIN)
        if origin is not None:
            if ids.setdefault((result, origin), len(symbols)) == len(symbols):
                symbols.append((result, origin))
            key, value = (right, left, ids[result, origin]), (cost, names.index(rule))
            found[key] = min(found.get(key, value), value)

    neighbours = _Neighbours()
    for new, (category, _) in enumerate(symbols):  # the list grows as it is read
        if len(symbols) > MAX_SYMBOLS:
            raise CcgnumError(f"the grammar has more than {MAX_SYMBOLS:,} categories; raise --min-tag-count")
        for outcome in rule_set.unary(category):
            record(new, UNARY, *outcome)
        for old in neighbours.add(new, category):
            for left, right in ((new, old), (old, new)):
                for outcome in rule_set.binary(symbols[left][0], symbols[right][0]):
                    record(left, right, *outcome)
    keys = sorted(found)
    rights, lefts, results = np.array(keys, np.int16).reshape(-1, 3).T.copy()
    return Grammar(
        [category for category, _ in symbols],
        len(tags),
        Rules(lefts, rights, results, np.array([found[key][0] for key in keys], np.float32)),
        names,
        np.array([found[key][1] for key in keys], np.uint8),
        np.array([rule_set.root(category) for category, _ in symbols], np.float32),
    )
