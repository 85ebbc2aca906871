"""Dual decomposition (Rush et al. 2010; Auli and Lopez 2011).

    L(u) = max over parses y of f(y) + u . y   +   max over tag sequences z of g(z) - u . z

L bounds the integrated score from above, so a parse that reaches it, as one does when y and z agree, is optimal.
"""

from typing import NamedTuple

import numpy as np

from ccgnum.chart.forest import Forest
from ccgnum.chart.passes import viterbi
from ccgnum.decoders.integrated import Integrated
from ccgnum.jit import Floats, Ints, kernel
from ccgnum.taggers.chain import Lattice, best_path

FIRST_STEP = 0.5
_ROUNDING = 1e-7


class Solution(NamedTuple):
    score: float  # under the integrated model
    edges: Ints  # of the best parse seen
    iterations: int
    certified: bool


def decompose(model: Integrated, iterations: int) -> Solution:
    tagger = model.lattice, model.emissions, model.chain.transitions
    return Solution(*_descend(model.forest, model.weight, model.leaves, *tagger, iterations))


@kernel
def _descend(
    forest: Forest, base: Floats, leaves: Ints, lattice: Lattice, emissions: Floats, transitions: Floats, limit: int
) -> tuple[float, Ints, int, bool]:
    """`weight` is f + u, and `tagging` is g - u."""
    weight, tagging = base.copy(), emissions.copy()
    candidate, y = np.empty(len(base), np.int64), np.empty(len(lattice.first) - 1, np.int64)
    for at in range(len(leaves)):
        candidate[leaves[at]] = at
    step, last, bound = FIRST_STEP, np.inf, np.inf
    best, best_edges = -np.inf, forest.left[:0]
    for iteration in range(1, limit + 1):
        parsed, edges = viterbi(forest, weight)
        tagged, z = best_path(lattice, tagging, transitions)
        score, word, before = 0.0, 0, len(transitions) - 1
        for edge in edges:
            score += base[edge]
            if not forest.left[edge]:
                score += emissions[candidate[edge]] + transitions[before, forest.step[edge]]
                y[word], word, before = candidate[edge], word + 1, forest.step[edge]
        score += transitions[before, -1]
        if score > best:
            best, best_edges = score, edges
        dual = parsed + tagged
        bound = min(bound, dual)
        if best >= bound - _ROUNDING:
            return best, best_edges, iteration, True
        step, last = step / 2 if dual > last else step, dual
        for word in range(len(y)):  # u -= step * (y - z)
            if y[word] != z[word]:
                weight[leaves[y[word]]] -= step
                weight[leaves[z[word]]] += step
                tagging[y[word]] += step
                tagging[z[word]] -= step
    return best, best_edges, limit, False
