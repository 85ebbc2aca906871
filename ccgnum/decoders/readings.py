"""A *reading* is a choice of supertags and dependencies. Several derivations may have the same one."""

import math

import numpy as np

from ccgnum.chart.forest import Forest
from ccgnum.chart.kbest import kbest
from ccgnum.chart.lexicalised import DEPENDENCY, KIND, LEAF, Parts, by_edge
from ccgnum.jit import Floats, Ints, Mask, kernel

_KEY_BITS = 38  # sums of this many bits stay exact in floating point


class Readings:
    def __init__(self, forest: Forest, parts: Parts, weight: Floats, partition: float) -> None:
        self.forest, self.parts, self.weight, self.partition = forest, parts, weight, partition
        self._counts = (parts.table[:, KIND] == LEAF) | (parts.table[:, KIND] == DEPENDENCY)

    def best(self, count: int, first: Ints | None = None) -> list[Ints]:
        """The edges of the best derivation of each of the best readings. `first` goes before them all."""
        if count == 1 and first is not None:
            return [first]
        part_keys = np.random.default_rng(0).integers(1 << _KEY_BITS, size=len(self._counts)).astype(float)
        keys = by_edge(self.parts, self._counts * part_keys)
        found = [edges for _, edges in kbest(self.forest, self.weight, count, keys)]
        if first is not None:
            found = [first, *(edges for edges in found if keys[edges].sum() != keys[first].sum())]
        return found[:count]

    def probability(self, edges: Ints) -> float:
        """Of all the derivations that have this one's reading."""
        score = _inside_alike(self.forest, self.parts, self._counts, self.weight, edges)
        return math.exp(min(score - self.partition, 0))


@kernel
def _inside_alike(forest: Forest, parts: Parts, counts: Mask, weight: Floats, edges: Ints) -> float:
    """The log inside score of the derivations that have all of the counted parts of `edges`, and no others.

    Each item sums the derivations that have no others and the most of those, as no derivation has a part twice.
    """
    wanted = np.zeros(len(counts), np.bool_)
    for edge in edges:
        for at in range(parts.first[edge], parts.first[edge + 1]):
            wanted[parts.members[at]] = True
    held, score = np.zeros(len(forest.start), np.int64), np.zeros(len(forest.start))
    for item in range(1, len(held)):
        most, total = -1, -np.inf
        for edge in range(forest.first[item], forest.first[item + 1]):
            left, right = forest.left[edge], forest.right[edge]
            if held[left] < 0 or held[right] < 0:
                continue
            count, alike = held[left] + held[right], True
            for at in range(parts.first[edge], parts.first[edge + 1]):
                if counts[parts.members[at]]:
                    count, alike = count + 1, alike and wanted[parts.members[at]]
            if alike and count >= most:
                own = weight[edge] + score[left] + score[right]
                most, total = count, own if count > most else np.logaddexp(total, own)
        held[item], score[item] = most, total
    return float(score[-1])
