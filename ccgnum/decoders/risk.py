"""Minimum-risk decoding (Goodman 1996): weights under which the best parse has the most dependencies expected right."""

import numpy as np

from ccgnum.chart.lexicalised import DEPENDENCY, KIND, Parts, by_edge, by_part
from ccgnum.jit import Floats

PRICE = 0.45  # of proposing a dependency; 0 would maximise expected recall, and 0.5 minimise expected DecF1
_TIE_BREAK = 0.01  # the weight of the other parts' probabilities


def gains(parts: Parts, marginals: Floats) -> Floats:
    """Of each edge, from the edges' marginals."""
    chance = by_part(parts, marginals)
    return by_edge(parts, np.where(parts.table[:, KIND] == DEPENDENCY, chance - PRICE, _TIE_BREAK * (chance - 1)))
