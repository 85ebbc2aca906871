"""A grammar as integers.

A *symbol* is a category together with its origin under the normal form, so a kernel enforces the normal form by
looking rules up and knows nothing of it. The first symbols are the lexical categories, in the tagger's order.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ccgnum.errors import CcgnumError
from ccgnum.grammar import wiring
from ccgnum.grammar.category import Category, unify
from ccgnum.grammar.derivation import Step
from ccgnum.grammar.rules import BACKWARD, FORWARD, Rule, head_child
from ccgnum.jit import Floats, Ints, Mask

Root = str | Sequence[str] | None
MAX_SYMBOLS = 12_000  # the table of pairs grows with the square
MAX_COST = 1000
UNARY = -1  # in place of a right child


class Rules(NamedTuple):
    """Sorted by right child, then left, so that the rules for one pair are adjacent. Costs are never negative."""

    left: Ints
    right: Ints
    result: Ints
    cost: Floats


class Tables(NamedTuple):
    """What the kernels read. A rule's number is its index plus one, which leaves 0 to mean none."""

    rules: Rules
    binary: Ints  # (left, right) -> the first rule's number
    unary: Ints  # child -> the first rule's number
    root_cost: Floats  # infinite where a symbol can't be a root


class Programs(NamedTuple):
    """Where each step's program for head variables starts in `code`."""

    code: Ints
    tags: Ints  # [tag, whether the word is a subject-control verb]
    rules: Ints  # [rule, the right child's mark]


@dataclass(frozen=True)
class Grammar:
    symbols: Sequence[Category]
    lexical: int  # how many of the symbols are supertags
    rules: Rules
    rule_names: Sequence[Rule]
    rule_kinds: Ints  # of each rule, an index into `rule_names`
    root_cost: Floats

    def is_sound(self) -> bool:
        """Whether every index is in range, and each rule's categories have the shapes that its name promises."""
        left, right, result, cost = self.rules
        count, roots = len(self.symbols), self.root_cost[self.root_cost != np.inf]
        ranges = [(left, 0, count), (right, UNARY, count), (result, 0, count), (cost, 0, MAX_COST)]
        ranges += [(roots, 0, MAX_COST), (self.rule_kinds, 0, len(self.rule_names))]
        if not (0 < self.lexical <= count <= MAX_SYMBOLS and all(((a <= x) & (x < b)).all() for x, a, b in ranges)):
            return False

        def named(*rules: Rule) -> Mask:
            return np.array([name in rules for name in self.rule_names], bool)[self.rule_kinds]

        slash = np.array(["\\" if each.conjunct else each.slash for each in self.symbols])  # as X\X stands for X[conj]
        backward = np.array([each.slash == "\\" for each in self.symbols])
        return bool(
            (np.diff(right.astype(int) * count + left) >= 0).all()
            and (named(Rule.TYPE_RAISING, Rule.TYPE_CHANGING) == (right == UNARY)).all()
            and not named(Rule.WORD, Rule.FRAGMENTS, Rule.UNKNOWN).any()
            and (slash[left[named(*FORWARD)]] == "/").all()
            and backward[right[named(*BACKWARD)]].all()
            and (slash[result[named(Rule.CONJUNCTION)]] == "\\").all()
        )

    @cached_property
    def tags(self) -> list[Category]:
        return list(self.symbols[: self.lexical])

    @cached_property
    def tag_ids(self) -> dict[str, int]:
        return {tag: at for at, tag in enumerate(self.tags)}

    @cached_property
    def _tables(self) -> Tables:
        left, right = self.rules.left, self.rules.right
        first = np.flatnonzero((np.diff(left, prepend=-2) != 0) | (np.diff(right, prepend=-2) != 0))
        binary, unary = np.zeros((len(self.symbols),) * 2, np.int32), np.zeros(len(self.symbols), np.int32)
        pairs, singles = first[right[first] != UNARY], first[right[first] == UNARY]
        binary[left[pairs], right[pairs]], unary[left[singles]] = pairs + 1, singles + 1
        return Tables(self.rules, binary, unary, self.root_cost)

    def tables(self, root: Root = None) -> Tables:
        """By default a root is any that the treebank had; `root` is a category to demand instead, several, or "any"."""
        if not root:
            return self._tables
        allowed = np.zeros(len(self.symbols), bool)
        for name in [root] if isinstance(root, str) else root:
            own = [not each.conjunct if name == "any" else bool(unify(Category(name), each)) for each in self.symbols]
            if not any(own):
                raise CcgnumError(f"the model's grammar has no category {Category(name)}")
            allowed |= own
        return self._tables._replace(root_cost=np.where(allowed, 0, np.inf).astype(np.float32))

    @cached_property
    def acyclic(self) -> tuple[Rules, Ints]:
        """The rules, with an infinite cost on any unary one that closes a cycle of cheaper ones; and for each symbol,
        the length of the longest chain of unary rules that leads to it. A sum over derivations needs both."""
        left, right, result, cost = self.rules
        unary, cost = np.flatnonzero(right == UNARY), cost.copy()
        above: defaultdict[int, set[int]] = defaultdict(set)
        for rule in unary[np.argsort(cost[unary], kind="stable")].tolist():
            child, reached = int(left[rule]), above[int(result[rule])] | {int(result[rule])}
            if child in reached:
                cost[rule] = np.inf
                continue
            for symbol in [child, *(symbol for symbol, others in above.items() if child in others)]:
                above[symbol] |= reached
        unary, depth = unary[cost[unary] < np.inf], np.zeros(len(self.symbols), np.int32)
        while (depth[result[unary]] <= depth[left[unary]]).any():
            np.maximum.at(depth, result[unary], depth[left[unary]] + 1)
        return self.rules._replace(cost=cost), depth

    @cached_property
    def programs(self) -> Programs:
        code: list[int] = []

        @cache
        def place(program: wiring.Program) -> int:
            code.extend(program)
            return len(code) - len(program)

        tags = [[place(wiring.lexical(tag, control)) for control in (False, True)] for tag in self.tags]
        rules = []
        for left, right, result, kind in np.stack([*self.rules[:3], self.rule_kinds], 1).tolist():
            category, rule, child = self.symbols[result], self.rule_names[kind], self.symbols[left]
            if right == UNARY:
                rules.append([place(wiring.unary(category, child))] * 2)
            else:
                node, marks = Step(category, rule, 2), (False, True)
                rules.append([place(wiring.binary(node, child, self.symbols[right], mark)) for mark in marks])
        return Programs(np.array(code, np.int16), np.array(tags, np.int32), np.array(rules, np.int32).reshape(-1, 2))

    @cached_property
    def steps(self) -> "_Steps":
        """The step for each number that the decoder writes: a tag's id, or minus a rule's number."""
        return _Steps(self)


class _Steps(dict[int, Step]):
    def __init__(self, grammar: Grammar) -> None:
        super().__init__((at, Step(tag)) for at, tag in enumerate(grammar.tags))
        self.grammar = grammar

    def __missing__(self, number: int) -> Step:
        grammar, at = self.grammar, -number - 1
        left, right, result = (grammar.symbols[column[at]] for column in grammar.rules[:3])
        rule = grammar.rule_names[grammar.rule_kinds[at]]
        unary = grammar.rules.right[at] == UNARY
        self[number] = Step(result, rule, 1) if unary else Step(result, rule, 2, head_child(rule, left, right))
        return self[number]
