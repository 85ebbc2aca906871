"""The rule instances of a treebank, and the grammar that they license."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ccgnum.grammar.category import Category, skeleton
from ccgnum.grammar.derivation import Step
from ccgnum.grammar.rules import ABSORPTION, APPLICATION, BINARY_CHANGE, COMPOSITION, FORWARD, Rule, combine, identify

RARITY = 0.4  # the cost of a rule that is e times rarer, against the network's log probabilities
_COMMON = 0.02  # uses a sentence, from which a rule is close to free
_UNSEEN = 0.3  # the count of an instance that is allowed without having been seen
_SENTENCES_PER_USE = 20_000  # a composition, a type change or a root that is rarer than this is taken for noise


@dataclass
class Usage:
    """Counts of `(result, left child, right child)`, `(result, child)`, and of the roots of whole derivations."""

    instances: Counter[tuple[Category, ...]] = field(default_factory=Counter)
    roots: Counter[Category] = field(default_factory=Counter)

    def add(self, steps: Sequence[Step]) -> None:
        stack: list[Category] = []
        for category, _, arity, _ in reversed(steps):
            if arity:
                self.instances[(category, stack.pop(), stack.pop()) if arity == 2 else (category, stack.pop())] += 1
            stack.append(category)
        if len(stack) == 1:
            self.roots[stack[0]] += 1


class SeenRules:
    """The instances in a treebank, generalised over features, at a cost that grows with their rarity.

    Application, coordination and the absorption of a mark on a side where it was seen are open to every category.
    Type-changing keeps the features that it was seen with.
    """

    def __init__(self, usage: Usage) -> None:
        sentences = max(usage.roots.total(), 1)
        self._common = _COMMON * sentences
        self._least = least = max(sentences // _SENTENCES_PER_USE, 1)
        uses: Counter[Category] = Counter()
        for instance, count in usage.instances.items():
            uses.update(dict.fromkeys(instance, count))
        self._categories = {category for category, count in uses.items() if count >= 2 * least - 1}
        self._roots = {root: count for root, count in usage.roots.items() if count >= least}
        self._seen: Counter[tuple[Rule, Category, Category]] = Counter()
        self._open: set[tuple[Rule, Category | bool]] = set()
        self._changes: defaultdict[tuple[Category, ...], list[tuple[Rule, Category, float]]] = defaultdict(list)
        for (result, *children), count in sorted(usage.instances.items()):
            rule = identify(result, *children)
            if len(children) == 1 or rule in BINARY_CHANGE:
                if count >= least:
                    self._changes[tuple(children)].append((rule, result, self._cost(count)))
            elif rule is not Rule.UNKNOWN:
                self._seen[rule, skeleton(children[0]), skeleton(children[1])] += count
                self._open.add(self._kind(rule, result, *children))

    def _cost(self, count: float) -> float:
        return RARITY * math.log1p(self._common / count)

    @staticmethod
    def _kind(rule: Rule, result: Category, left: Category, right: Category) -> tuple[Rule, Category | bool]:
        if rule in ABSORPTION:
            return rule, left if rule is Rule.LEFT_PUNCTUATION else right
        return rule, rule is Rule.CONJUNCTION and bool(result.conjunct)

    def binary(self, left: Category, right: Category) -> Iterator[tuple[Rule, Category, float]]:
        for rule, result in combine(left, right):
            count = self._seen.get((rule, skeleton(left), skeleton(right)), 0)
            if rule in APPLICATION or rule is Rule.COORDINATION:
                yield rule, result, 0.0 if count else self._cost(1)
            elif self._kind(rule, result, left, right) not in self._open:
                continue
            elif rule in COMPOSITION:
                modifies = (left if rule in FORWARD else right).is_modifier
                if count >= self._least and (modifies or result in self._categories):
                    yield rule, result, self._cost(count)
            elif count or self._is_basic(left if rule is Rule.RIGHT_PUNCTUATION else right, rule, left):
                yield rule, result, self._cost(count or _UNSEEN)
        yield from self._changes.get((left, right), ())

    def _is_basic(self, category: Category, rule: Rule, left: Category) -> bool:
        """Whether a category may take a mark or a conjunction that it was never seen with."""
        return category in self._categories and not category.conjunct and (rule in ABSORPTION or left == "conj")

    def unary(self, child: Category) -> Iterator[tuple[Rule, Category, float]]:
        yield from self._changes.get((child,), ())
        if child.feature and child.name != "S" and (child,) not in self._changes:
            yield from self._changes.get((skeleton(child),), ())

    def root(self, category: Category) -> float:
        return self._cost(self._roots[category]) if category in self._roots else math.inf
