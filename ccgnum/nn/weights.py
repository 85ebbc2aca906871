"""Parameters and their gradients.

A layer's forward pass returns its output and its backward pass. The backward pass takes the gradient of the output,
records the gradients of the layer's weights, and returns the gradient of the input.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple, NoReturn

import numpy as np

from ccgnum.jit import Floats, Ints
from ccgnum.nn.panels import pack
from ccgnum.nn.product import Packed
from ccgnum.nn.quantised import quantise


class Weights:
    """With `quantised`, forward products are taken in 8 bits."""

    def __init__(self, value: Floats, quantised: bool = False) -> None:
        self.value, self.quantised = value, quantised

    @cached_property
    def packed(self) -> Packed:
        return quantise(self.value) if self.quantised else pack(self.value)

    @cached_property
    def packed_transpose(self) -> Floats:
        return pack(self.value.T)

    def changed(self) -> None:
        """Call after writing to `value`."""
        vars(self).pop("packed", None)
        vars(self).pop("packed_transpose", None)


class Rows(NamedTuple):
    """A gradient that is zero outside some rows, each of which it lists once."""

    indices: Ints
    values: Floats


Parameters = Mapping[str, Weights]
Shapes = dict[str, tuple[int, int]]
Gradients = dict[Weights, Floats | Rows]
Backward = Callable[[Floats, Gradients], Floats]


def no_backward(*_: object) -> NoReturn:
    raise TypeError("inference has no backward pass; training takes a generator")


def random_arrays(shapes: Shapes, rng: np.random.Generator) -> dict[str, Floats]:
    """First weights, by what their names say that they are."""
    arrays: dict[str, Floats] = {}
    for name, shape in shapes.items():
        scale = 0.0 if name.endswith(".bias") else 0.1 if name.endswith("embeddings") else shape[0] ** -0.5
        arrays[name] = scale * rng.standard_normal(shape, np.float32)
    for name, (states, _) in shapes.items():
        if name.endswith("ward"):  # an LSTM's forget gates start open
            arrays[name.rpartition(".")[0] + ".bias"].reshape(-1, 4, states)[:, 1] = 1
    return arrays


class Ragged(NamedTuple):
    """Where each sentence lies among the rows of a batch, the longest sentence first."""

    starts: Ints
    lengths: Ints

    @classmethod
    def of(cls, lengths: Ints) -> "Ragged":
        order = np.argsort(-lengths, kind="stable")
        return cls((np.cumsum(lengths) - lengths)[order], lengths[order])
