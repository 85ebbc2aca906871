"""The log-linear chain over supertags: forward-backward and Viterbi.

    score(t) = sum over words i of emission[i, t[i]] + transition[t[i - 1], t[i]]

The last row and column of the transitions stand for the start and the end of a sentence.
"""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ccgnum.chart.scores import Regrets, regrets
from ccgnum.jit import Floats, Ints, Mask, kernel

LIMIT = 30.0  # of a transition's size, which keeps forward-backward within the range of floating point
FLOOR = 1e-200  # of a probability whose logarithm is taken


class Lattice(NamedTuple):
    """The candidates of word `i` are those from `first[i]` up to `first[i + 1]`. Each word has at least one."""

    first: Ints
    tags: Ints

    @classmethod
    def of(cls, tags: Ints, kept: Mask) -> "Lattice":
        """From a row a word, and a mask over it."""
        return cls(np.concatenate([[0], np.cumsum(kept.sum(1))]), tags[kept].astype(np.int32))


class Chain:
    def __init__(self, stored: Floats) -> None:
        self.stored = stored
        self._last: tuple[float, Chain] | None = None  # of `times`

    def times(self, scale: float) -> "Chain":
        if scale == 1:
            return self
        last = self._last
        if last is None or last[0] != scale:
            last = self._last = scale, Chain(scale * self.transitions)
        return last[1]

    @staticmethod
    @cache
    def flat(supertags: int) -> "Chain":
        """With no transition weights."""
        return Chain(np.zeros((supertags + 1,) * 2, np.float16))

    @cached_property
    def transitions(self) -> Floats:
        return self.stored.astype(np.float64).clip(-LIMIT, LIMIT)

    @cached_property
    def factors(self) -> Floats:
        return np.exp(self.transitions)

    def marginals(
        self, lattice: Lattice, emissions: Floats, lengths: Ints | None = None, pairs: Floats | None = None
    ) -> tuple[float, Floats]:
        """The log partition function of some sentences, or of one, and each candidate's probability.

        The expected count of each transition is added to `pairs`.
        """
        lengths = np.array([len(lattice.first) - 1]) if lengths is None else lengths
        return forward_backward(lattice, emissions, lengths, self.factors, np.empty((0, 0)) if pairs is None else pairs)

    def multitag(self, ranked: Regrets, logits: Floats, attachments: Floats, lengths: Ints) -> Regrets:
        """The candidates that `ranked` chose from the logits, ranked anew by their marginals."""
        kept = ranked.tag_regret < np.inf
        emissions = np.take_along_axis(logits, ranked.tags, 1)[kept].astype(float)
        marginals = np.full(kept.shape, -np.inf, np.float32)
        marginals[kept] = np.log(self.marginals(Lattice.of(ranked.tags, kept), emissions, lengths)[1] + FLOOR)
        result = regrets(marginals, attachments)
        return result._replace(tags=np.take_along_axis(ranked.tags, result.tags, 1))


@kernel
def forward_backward(
    lattice: Lattice, emissions: Floats, lengths: Ints, factors: Floats, pairs: Floats
) -> tuple[float, Floats]:
    """Forward values are scaled to sum to 1 at each word. The backward pass turns them into marginals."""
    first, tags = lattice
    edge, partition, start = len(factors) - 1, 0.0, 0
    forward, incoming, marginal = np.empty(len(tags)), np.empty(len(tags)), np.zeros(len(tags))
    for length in lengths:
        end = start + length
        for word in range(start, end):
            highest, mass = -np.inf, 0.0
            for at in range(first[word], first[word + 1]):
                highest = max(highest, emissions[at])
            for at in range(first[word], first[word + 1]):
                total = factors[edge, tags[at]] if word == start else 0.0
                for before in range(first[word - 1] if word > start else first[word], first[word]):
                    total += forward[before] * factors[tags[before], tags[at]]
                incoming[at], forward[at] = total, total * np.exp(max(emissions[at] - highest, -300.0))
                forward[at] *= factors[tags[at], edge] if word == end - 1 else 1.0
                mass += forward[at]
            for at in range(first[word], first[word + 1]):
                forward[at] /= mass
            partition += highest + np.log(mass)
        for word in range(end - 1, start - 1, -1):
            for at in range(first[word], first[word + 1]):
                marginal[at] = forward[at] if word == end - 1 else marginal[at]
                ratio = marginal[at] / incoming[at]
                for before in range(first[word - 1] if word > start else first[word], first[word]):
                    both = forward[before] * factors[tags[before], tags[at]] * ratio
                    marginal[before] += both
                    if len(pairs):
                        pairs[tags[before], tags[at]] += both
                if len(pairs):
                    pairs[edge, tags[at]] += marginal[at] if word == start else 0.0
                    pairs[tags[at], edge] += marginal[at] if word == end - 1 else 0.0
        start = end
    return partition, marginal


@kernel
def best_path(lattice: Lattice, emissions: Floats, transitions: Floats) -> tuple[float, Ints]:
    """Viterbi on one sentence: the best score, and each word's candidate."""
    first, tags = lattice
    edge, size = len(transitions) - 1, len(first) - 1
    score, source, path = np.empty(len(tags)), np.zeros(len(tags), np.int64), np.empty(size, np.int64)
    for word in range(size):
        for at in range(first[word], first[word + 1]):
            best = -np.inf if word else transitions[edge, tags[at]]
            for before in range(first[word - 1] if word else 0, first[word]):
                total = score[before] + transitions[tags[before], tags[at]]
                if total > best:
                    best, source[at] = total, before
            score[at] = best + emissions[at] + (transitions[tags[at], edge] if word == size - 1 else 0.0)
    last = first[size - 1]
    for at in range(last, first[size]):
        last = at if score[at] > score[last] else last
    best = score[last]
    for word in range(size - 1, -1, -1):
        path[word], last = last, source[last]
    return best, path
