"""A forest against the gold dependencies."""

from typing import NamedTuple

import numpy as np

from ccgnum.chart.forest import Forest
from ccgnum.chart.lexicalised import DEPENDENCY, KIND, LABEL, LEAF, WORD, Parts, by_edge
from ccgnum.chart.passes import on_best, viterbi
from ccgnum.grammar.tables import Grammar
from ccgnum.jit import Floats, Ints, Mask
from ccgnum.parse import Parse

_KEY = np.array([0, 1 << 24, 1 << 16, 1 << 8, 1])  # makes one number of a row of parts


class Marking(NamedTuple):
    """Masks over a forest's parts."""

    right: Mask  # the gold dependencies
    wrong: Mask  # the others
    tagged: Mask  # the gold leaves
    wanted: int  # the number of gold dependencies, in the forest or not

    @classmethod
    def of(cls, parts: Parts, gold: Parse, grammar: Grammar) -> "Marking":
        table, ids = parts.table, grammar.tag_ids
        rows = [(DEPENDENCY, ids.get(tag, -1), head, slot, other) for head, tag, slot, other in gold.dependencies]
        proposed, leaves = table[:, KIND] == DEPENDENCY, table[:, KIND] == LEAF
        right = proposed & np.isin(table @ _KEY, np.array(rows, int).reshape(-1, 5) @ _KEY, kind="sort")
        tags = np.array([ids.get(tag, -1) for tag in gold.supertags])
        return cls(right, proposed & ~right, leaves & (tags[table[:, WORD] * leaves] == table[:, LABEL]), len(rows))

    def counts(self, parts: Parts) -> Floats:
        """(edges, 2): each edge's right and wrong dependencies."""
        return np.stack([by_edge(parts, mask.astype(float)) for mask in (self.right, self.wrong)], 1)

    def gold_edges(self, forest: Forest, parts: Parts) -> Mask:
        """A mask that leaves the derivations with the gold supertags and dependencies, or else the nearest."""
        return on_best(forest, by_edge(parts, self.right.astype(float) - self.wrong + self.tagged))


def oracle(forest: Forest, parts: Parts, marking: Marking) -> Ints:
    """The edges of a parse with the highest labelled F1, by Dinkelbach's method.

    A parse beats an F1 of f just if 2 right - f (right + wrong + wanted) is positive, and that sum decomposes.
    """
    counts, best = marking.counts(parts), -1.0
    found: Ints = np.empty(0, np.int32)
    tie_break = 1e-9 * by_edge(parts, marking.tagged.astype(float))
    while True:
        level = max(best, 0.0)
        _, edges = viterbi(forest, counts @ (2 - level, -level) + tie_break)
        right, wrong = counts[edges].sum(0)
        if (f1 := 2 * right / max(right + wrong + marking.wanted, 1)) <= best:
            return found
        best, found = f1, edges
