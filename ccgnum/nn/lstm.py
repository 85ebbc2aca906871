"""The LSTM, in one direction or both (Hochreiter and Schmidhuber 1997; Graves and Schmidhuber 2005).

    i, f, o = sigmoid(...), g = tanh(...)   of   x W + h' U + b
    c = f c' + i g
    h = o tanh(c)

Rows are words, with sentences end to end and no padding. Arrays hold the directions side by side.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ccgnum.jit import Floats, Ints, kernel
from ccgnum.nn.dense import Dense
from ccgnum.nn.panels import padded
from ccgnum.nn.product import Packed, add_product
from ccgnum.nn.weights import Backward, Gradients, Parameters, Ragged, Shapes, Weights

_ONE, _HALF = np.float32(1), np.float32(0.5)
# The 9/8 convergent of Lambert's continued fraction for tanh, in powers of x squared. It reaches 1 at the limit.
_ABOVE = tuple(np.float32(c / 34459425) for c in (34459425, 4729725, 135135, 990, 1))
_BELOW = tuple(np.float32(c / 34459425) for c in (34459425, 16216200, 945945, 13860, 45))
_LIMIT = np.float32(6.297)


class LSTM(NamedTuple):
    inputs: Dense  # to the gates of every direction
    recurrent: list[Weights]  # of each direction: (states, 4 states)
    leftward: list[bool]

    @classmethod
    def of(cls, parameters: Parameters, name: str, leftward: Mapping[str, bool]) -> "LSTM":
        """`leftward` says of each direction, by its name, which way it runs."""
        return cls(
            Dense.of(parameters, name), [parameters[f"{name}.{side}"] for side in leftward], [*leftward.values()]
        )

    @staticmethod
    def shapes(name: str, directions: Sequence[str], inputs: int, states: int) -> Shapes:
        recurrent = {f"{name}.{side}": (states, 4 * states) for side in directions}
        return recurrent | Dense.shapes(name, inputs, 4 * states * len(directions))

    def __call__(self, x: Floats, sentences: Ragged) -> tuple[Floats, Backward]:
        sides, states = len(self.recurrent), len(self.recurrent[0].value)
        projected, backward_inputs = self.inputs(x)
        gates = projected.reshape(len(x), sides, 4 * states)
        cells, h = np.empty((len(x), sides, states), x.dtype), np.empty((len(x), sides, states), x.dtype)
        walks = [_Walk.of(sentences, side, leftward) for side, leftward in enumerate(self.leftward)]
        for walk, recurrent in zip(walks, self.recurrent, strict=True):
            total, state = (np.zeros((len(sentences.starts), size), x.dtype) for size in (4 * states, states))
            _forward(_Trace(gates, cells, h), walk, recurrent.packed, total, state, np.zeros_like(state))

        def backward(dy: Floats, gradients: Gradients) -> Floats:
            trace = _Trace(gates, cells, dy.reshape(h.shape))
            for walk, recurrent in zip(walks, self.recurrent, strict=True):
                sizes = (4 * states, padded(states), states)
                d_total, d_state, d_cell = (np.zeros((len(sentences.starts), size), x.dtype) for size in sizes)
                _backward(trace, walk, recurrent.packed_transpose, d_total, d_state, d_cell)
                previous = np.roll(h[:, walk.side], walk.stride, axis=0)
                previous[walk.firsts] = 0
                gradients[recurrent] = previous.T @ gates[:, walk.side]
            return backward_inputs(projected, gradients)

        return h.reshape(len(x), sides * states), backward

    def step(self, x: Floats, h: Floats, c: Floats) -> None:
        """Advance the states and cells of the first direction in place, by one input each."""
        gates, total = self.inputs(x)[0][:, None], np.zeros((len(x), 4 * h.shape[1]), x.dtype)
        add_product(h, self.recurrent[0].packed, total, len(x))
        trace = _Trace(gates, *np.empty((2, len(x), 1, h.shape[1]), x.dtype))
        _forward(trace, _Walk(np.arange(len(x)), np.ones(len(x), int), 1, 0), self.recurrent[0].packed, total, h, c)


class _Walk(NamedTuple):
    """One direction's way through the rows of a batch, the longest sentence first."""

    firsts: Ints
    lengths: Ints
    stride: int
    side: int

    @classmethod
    def of(cls, sentences: Ragged, side: int, leftward: bool) -> "_Walk":
        starts, lengths = sentences
        return cls(starts + lengths - 1, lengths, -1, side) if leftward else cls(starts, lengths, 1, side)


class _Trace(NamedTuple):
    """Each is (words, directions, size). `gates` is in turn the input's share, the activations, and their gradients."""

    gates: Floats
    cells: Floats
    h: Floats  # in the backward pass, its gradient


@kernel
def tanh(x: float) -> float:
    """Within 1e-5 of the real thing, and unlike it, vectorised."""
    x = min(max(x, -_LIMIT), _LIMIT)  # type: ignore[assignment]
    square = x * x
    above = _ABOVE[0] + square * (_ABOVE[1] + square * (_ABOVE[2] + square * (_ABOVE[3] + square * _ABOVE[4])))
    below = _BELOW[0] + square * (_BELOW[1] + square * (_BELOW[2] + square * (_BELOW[3] + square * _BELOW[4])))
    return x * above / below  # type: ignore[return-value]


@kernel
def _forward(trace: _Trace, walk: _Walk, u: Packed, total: Floats, h: Floats, c: Floats) -> None:
    size, active, side = h.shape[1], len(h), walk.side
    for time in range(walk.lengths[0]):
        while walk.lengths[active - 1] <= time:
            active -= 1
        if time:
            add_product(h, u, total, active)
        for sentence in range(active):
            row = walk.firsts[sentence] + time * walk.stride
            gates, recurrent = trace.gates[row, side], total[sentence]
            for k in range(3 * size):
                gates[k] = _HALF + _HALF * tanh(_HALF * (gates[k] + recurrent[k]))
            i, f, o, g = gates[:size], gates[size : 2 * size], gates[2 * size : 3 * size], gates[3 * size :]
            to_g, cell, state = recurrent[3 * size :], c[sentence], h[sentence]
            for k in range(size):
                g[k] = tanh(g[k] + to_g[k])
            for k in range(size):
                cell[k] = f[k] * cell[k] + i[k] * g[k]
            for k in range(size):
                state[k] = o[k] * tanh(cell[k])
            for k in range(size):
                trace.cells[row, side, k] = cell[k]
                trace.h[row, side, k] = state[k]
            for k in range(4 * size):
                recurrent[k] = 0


@kernel
def _backward(trace: _Trace, walk: _Walk, ut: Floats, total: Floats, dh: Floats, dc: Floats) -> None:
    size, active, side = dc.shape[1], 0, walk.side
    for time in range(walk.lengths[0] - 1, -1, -1):
        while active < len(dc) and walk.lengths[active] > time:
            active += 1
        for sentence in range(active):
            row = walk.firsts[sentence] + time * walk.stride
            gates, d, d_state, d_cell = trace.gates[row, side], total[sentence], dh[sentence], dc[sentence]
            i, f, o, g = gates[:size], gates[size : 2 * size], gates[2 * size : 3 * size], gates[3 * size :]
            di, df, do, dg = d[:size], d[size : 2 * size], d[2 * size : 3 * size], d[3 * size :]
            cell, from_above = trace.cells[row, side], trace.h[row, side]
            before = trace.cells[row - walk.stride if time else row, side]
            carried = np.float32(time > 0)  # the first step has no cell before it
            for k in range(size):
                squashed, d_out = tanh(cell[k]), d_state[k] + from_above[k]
                do[k] = d_out * squashed * o[k] * (_ONE - o[k])
                d_cell[k] += d_out * o[k] * (_ONE - squashed * squashed)
            for k in range(size):
                di[k] = d_cell[k] * g[k] * i[k] * (_ONE - i[k])
                dg[k] = d_cell[k] * i[k] * (_ONE - g[k] * g[k])
            for k in range(size):
                df[k] = d_cell[k] * carried * before[k] * f[k] * (_ONE - f[k])
                d_cell[k] *= f[k]
            for k in range(size):
                d_state[k] = 0
            for k in range(4 * size):
                gates[k] = d[k]
        if time:
            add_product(total, ut, dh, active)
