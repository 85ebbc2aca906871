"""Softmax and its loss."""

import numpy as np

from ccgnum.jit import Floats, Ints

UNLABELLED = -1
_FLOOR = -40.0  # below this, products of probabilities turn subnormal, and the CPU slows a hundredfold


def softmax(logits: Floats) -> Floats:
    """Each row needs one finite logit."""
    probabilities: Floats = logits - logits.max(1, keepdims=True)
    np.exp(np.maximum(probabilities, _FLOOR, out=probabilities), out=probabilities)
    probabilities /= probabilities.sum(1, keepdims=True)
    return probabilities


def log_normaliser(logits: Floats) -> Floats:
    """The log of each row's sum of exponentials."""
    highest = logits.max(1)
    shifted = logits - highest[:, None]
    np.exp(np.maximum(shifted, _FLOOR, out=shifted), out=shifted)
    return highest + np.log(shifted.sum(1))  # type: ignore[no-any-return]


def cross_entropy(logits: Floats, gold: Ints, weight: float) -> tuple[float, Floats]:
    """The weighted sum of the labelled rows' losses, and its gradient."""
    rows = np.flatnonzero(gold != UNLABELLED)
    errors = softmax(logits[rows])
    chosen = np.arange(len(rows)), gold[rows]
    loss = -float(np.log(errors[chosen]).sum())
    errors[chosen] -= 1
    errors *= weight
    gradient = np.zeros_like(logits)
    gradient[rows] = errors
    return weight * loss, gradient
