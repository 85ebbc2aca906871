"""A *reading* is a choice of supertags and dependencies. Several derivations may have the same one."""

import math

import numpy as np

from ccgnum.chart.forest import Forest
from ccgnum.chart.kbest import kbest
from ccgnum.chart.lexicalised import DEPENDENCY, KIND, LEAF, Parts, by_edge, by_part
from ccgnum.chart.passes import inside, on_best
from ccgnum.jit import Floats, Ints

_KEY_BITS = 38  # sums of this many bits stay exact in floating point


class Readings:
    def __init__(self, forest: Forest, parts: Parts, weight: Floats, partition: float) -> None:
        self.forest, self.parts, self.weight, self.partition = forest, parts, weight, partition
        self._counts = (parts.table[:, KIND] == LEAF) | (parts.table[:, KIND] == DEPENDENCY)

    def best(self, count: int, first: Ints | None = None) -> list[Ints]:
        """The edges of the best derivation of each of the best readings. `first` goes before them all."""
        if count == 1 and first is not None:
            return [first]
        keys = by_edge(
            self.parts,
            self._counts * np.random.default_rng(0).integers(1 << _KEY_BITS, size=len(self._counts)).astype(float),
        )
        found = [edges for _, edges in kbest(self.forest, self.weight, count, keys)]
        if first is not None:
            found = [first, *(edges for edges in found if keys[edges].sum() != keys[first].sum())]
        return found[:count]

    def probability(self, edges: Ints) -> float:
        """Of all the derivations that have this one's reading."""
        chosen = np.zeros(len(self.weight))
        chosen[edges] = 1
        alike = on_best(self.forest, by_edge(self.parts, self._counts * (2 * by_part(self.parts, chosen) - 1)))
        return min(math.exp(inside(self.forest, np.where(alike, self.weight, -np.inf))[0] - self.partition), 1.0)
