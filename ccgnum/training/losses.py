"""The parser's losses: conditional likelihood, and softmax-margin (Auli and Lopez 2011).

    loss = log sum over y of exp(score(y) + tau cost(y)) - log sum over gold y of exp(score(y))

A parse with n right dependencies out of d proposed, where there are c gold ones, has these costs:

    DecP = d - n      DecR = c - n      DecF1 = DecP + DecR
    precision: 1 - n / d      recall: 1 - n / c      F1: 1 - 2n / (d + c)
"""

from collections.abc import Callable

import numpy as np

from ccgnum.chart.forest import Forest
from ccgnum.chart.lexicalised import Parts, by_edge
from ccgnum.chart.passes import inside_outside
from ccgnum.chart.state_split import split_inside_outside
from ccgnum.decoders.oracle import Marking
from ccgnum.jit import Floats, Ints, Mask

_DECOMPOSED = {"likelihood": (0, 0), "decp": (1, 0), "decr": (0, 1), "decf1": (1, 1)}  # the shares of DecP and DecR
_EXACT: dict[str, Callable[[Ints, Ints, int], Floats]] = {  # of n, d and c. Where there is nothing to miss, it is 0
    "precision": lambda n, d, c: (d - n) / np.maximum(d, 1),
    "recall": lambda n, d, c: (c - n) / max(c, 1),
    "f1": lambda n, d, c: (d + c - 2 * n) / np.maximum(d + c, 1),
}


def softmax_margin(
    forest: Forest, parts: Parts, marking: Marking, gold: Mask, weight: Floats, loss: str, tau: float
) -> tuple[float, Floats]:
    """The loss, and its gradient by the edges' weights. `gold` is the mask that leaves the gold derivations."""
    if loss in _EXACT:

        def bonus(right: Ints, wrong: Ints) -> Floats:
            return tau * _EXACT[loss](right, right + wrong, marking.wanted)

        partition, marginals = split_inside_outside(forest, weight, marking.counts(parts).astype(np.int64), bonus)
    else:
        wrong, missed = (float(tau * share) for share in _DECOMPOSED[loss])
        costs = by_edge(parts, wrong * marking.wrong - missed * marking.right) if wrong or missed else 0.0
        partition, marginals = inside_outside(forest, weight + costs)
        partition += missed * marking.wanted  # every derivation passes each gold dependency once, so c is constant
    gold_partition, gold_marginals = inside_outside(forest, np.where(gold, weight, -np.inf))
    return partition - gold_partition, marginals - gold_marginals
