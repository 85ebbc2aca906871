"""Affine layers and the pointwise ones between them."""

from typing import NamedTuple

import numpy as np

from ccgnum.jit import Floats, kernel
from ccgnum.nn.panels import BLOCK, padded
from ccgnum.nn.product import Packed, add_product
from ccgnum.nn.weights import Backward, Gradients, Parameters, Shapes, Weights


class Dense(NamedTuple):
    weights: Weights  # (inputs, outputs)
    bias: Weights  # (1, outputs)

    @classmethod
    def of(cls, parameters: Parameters, name: str) -> "Dense":
        return cls(parameters[f"{name}.weights"], parameters[f"{name}.bias"])

    @staticmethod
    def shapes(name: str, inputs: int, outputs: int) -> Shapes:
        return {f"{name}.weights": (inputs, outputs), f"{name}.bias": (1, outputs)}

    def __call__(self, x: Floats) -> tuple[Floats, Backward]:
        width = self.bias.value.shape[1]
        y = np.empty((len(x), width), x.dtype)
        room = np.zeros((0 if width == padded(width) else min(len(x), BLOCK), padded(width)), x.dtype)
        _affine(x, self.weights.packed, self.bias.value[0], y, room)

        def backward(dy: Floats, gradients: Gradients) -> Floats:
            gradients[self.weights] = x.T @ dy
            gradients[self.bias] = dy.sum(0, keepdims=True)
            return dy @ self.weights.value.T

        return y, backward


@kernel
def _affine(x: Floats, weights: Packed, bias: Floats, y: Floats, room: Floats) -> None:
    """A block at a time, so that the product finds the bias in cache. It is taken in `room` if `y` is too narrow."""
    width, fits = len(bias), room.shape[1] == len(bias)
    for block in range(0, len(x), BLOCK):
        rows = y[block : block + BLOCK]
        sums = rows if fits else room
        for row in range(len(rows)):
            for k in range(width):
                sums[row, k] = bias[k]
        add_product(x[block:], weights, sums, len(rows))
        for row in range(0 if fits else len(rows)):
            for k in range(width):
                rows[row, k] = room[row, k]


def relu(x: Floats) -> tuple[Floats, Backward]:
    y = np.maximum(x, 0)
    return y, lambda dy, _: dy * (y > 0)


def dropout(x: Floats, rate: float, rng: np.random.Generator | None) -> tuple[Floats, Backward]:
    """Does nothing without a generator, as in inference. The rate is rounded to 256ths."""
    cut = round(rate * 256)
    if rng is None or cut == 0:
        return x, lambda dy, _: dy
    kept = np.frombuffer(rng.bytes(x.size), np.uint8).reshape(x.shape) >= cut
    mask = kept * x.dtype.type(256 / (256 - cut))
    return x * mask, lambda dy, _: dy * mask
