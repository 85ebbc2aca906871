"""Minimum-risk decoding (Goodman 1996): the parse with the most dependencies expected to be right."""

import numpy as np

from ccgnum.chart.forest import Forest
from ccgnum.chart.lexicalised import DEPENDENCY, KIND, Parts, by_edge, by_part
from ccgnum.chart.passes import viterbi
from ccgnum.jit import Floats, Ints

PRICE = 0.45  # of proposing a dependency; 0 would maximise expected recall, and 0.5 minimise expected DecF1
_TIE_BREAK = 0.01  # the weight of the other parts' probabilities


def least_risk(forest: Forest, parts: Parts, marginals: Floats) -> Ints:
    """Its edges, from the edges' marginals."""
    chance = by_part(parts, marginals)
    gains = np.where(parts.table[:, KIND] == DEPENDENCY, chance - PRICE, _TIE_BREAK * (chance - 1))
    return viterbi(forest, by_edge(parts, gains))[1]
