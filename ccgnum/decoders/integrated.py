"""The product of the chain tagger and the parser, which have to agree on each word's supertag."""

from typing import NamedTuple

import numpy as np

from ccgnum.chart.forest import Forest
from ccgnum.jit import Floats, Ints
from ccgnum.taggers.chain import Chain, Lattice


class Integrated(NamedTuple):
    """The lattice has a candidate for each leaf of the forest, so that both models range over the same supertags."""

    forest: Forest
    weight: Floats  # the parser's, of each edge
    leaves: Ints  # each candidate's edge
    lattice: Lattice
    emissions: Floats
    chain: Chain

    @classmethod
    def of(cls, forest: Forest, weight: Floats, logits: Floats, chain: Chain) -> "Integrated":
        leaves = np.flatnonzero(forest.left == 0)
        words, tags = forest.start[np.searchsorted(forest.first, leaves, "right") - 1], forest.step[leaves]
        lattice = Lattice(np.searchsorted(words, np.arange(len(logits) + 1)), tags)
        return cls(forest, weight, leaves, lattice, logits[words, tags].astype(float), chain)

    def scaled(self, parser: float, tagger: float) -> "Integrated":
        """With each model's scores multiplied."""
        return self._replace(
            weight=parser * self.weight, emissions=tagger * self.emissions, chain=self.chain.times(tagger)
        )
