"""Loopy belief propagation between forward-backward and inside-outside (Auli and Lopez 2011).

Messages are about each word's supertag, as logarithms. A factor's message is its marginal over the message that it got.
"""

from typing import NamedTuple

import numpy as np

from ccgnum.chart.passes import inside_outside
from ccgnum.decoders.integrated import Integrated
from ccgnum.jit import Floats, Ints, kernel
from ccgnum.taggers.chain import FLOOR

TOLERANCE = 1e-5  # on the change in any supertag's belief
_WEAKEST = -80.0  # of a message, against the word's strongest


class Beliefs(NamedTuple):
    weight: Floats  # of each edge, with the tagger's last messages on the leaves
    partition: float
    marginals: Floats  # of each edge
    iterations: int
    converged: bool


def propagate(model: Integrated, iterations: int) -> Beliefs:
    first, weight = model.lattice.first, model.weight.copy()
    to_tagger, belief, done, converged = np.zeros_like(model.emissions), None, 0, False
    while done < iterations and not converged:
        _, tagged = model.chain.marginals(model.lattice, model.emissions + to_tagger)
        to_parser = _message(first, tagged, to_tagger)
        weight[model.leaves] = model.weight[model.leaves] + to_parser
        partition, marginals = inside_outside(model.forest, weight)
        earlier, belief, done = belief, marginals[model.leaves], done + 1
        converged = earlier is not None and np.abs(belief - earlier).max() < TOLERANCE
        to_tagger = _message(first, belief, to_parser)
    return Beliefs(weight, partition, marginals, done, bool(converged))


@kernel
def _message(first: Ints, marginal: Floats, incoming: Floats) -> Floats:
    message = np.empty(len(marginal))
    for word in range(len(first) - 1):
        strongest = -np.inf
        for at in range(first[word], first[word + 1]):
            message[at] = np.log(marginal[at] + FLOOR) - incoming[at]
            strongest = max(strongest, message[at])
        for at in range(first[word], first[word + 1]):
            message[at] = max(message[at] - strongest, _WEAKEST)
    return message
