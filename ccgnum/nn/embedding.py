"""A word's vector is the sum of its features' rows."""

from collections.abc import Callable

import numpy as np

from ccgnum.jit import Floats, Ints, kernel
from ccgnum.nn.weights import Gradients, Rows, Weights

ABSENT = -1  # a feature with no row


def embed(
    table: Weights, features: Ints, shares: Floats | None = None
) -> tuple[Floats, Callable[[Floats, Gradients], None]]:
    """`features` is (words, features a word). `shares`, of the same shape, weights the sum."""
    shares = np.ones(features.shape, table.value.dtype) if shares is None else shares
    y = np.zeros((len(features), table.value.shape[1]), table.value.dtype)
    _gather(table.value, features, shares, y)

    def backward(dy: Floats, gradients: Gradients) -> None:
        rows = np.unique(features[features != ABSENT])
        values = np.zeros((len(rows), dy.shape[1]), dy.dtype)
        _scatter(dy, np.where(features == ABSENT, ABSENT, np.searchsorted(rows, features)), shares, values)
        gradients[table] = Rows(rows, values)

    return y, backward


@kernel
def _gather(table: Floats, features: Ints, shares: Floats, y: Floats) -> None:
    for word in range(len(features)):
        for at in range(features.shape[1]):
            row, share = features[word, at], shares[word, at]
            if row != ABSENT:
                for k in range(y.shape[1]):
                    y[word, k] += share * table[row, k]


@kernel
def _scatter(dy: Floats, features: Ints, shares: Floats, table: Floats) -> None:
    for word in range(len(features)):
        for at in range(features.shape[1]):
            row, share = features[word, at], shares[word, at]
            if row != ABSENT:
                for k in range(dy.shape[1]):
                    table[row, k] += share * dy[word, k]
