"""The LSTM, in one direction or both (Hochreiter and Schmidhuber 1997; Graves and Schmidhuber 2005).

    i, f, o = sigmoid(...), g = tanh(...)   of   x W + h' U + b
    c = f c' + i g
    h = o tanh(c)

Rows are words, with sentences end to end and no padding. Arrays hold the directions side by side.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

import numpy as np

from ccgnum.jit import Floats, Ints, inlined, kernel
from ccgnum.nn.dense import Dense
from ccgnum.nn.panels import padded
from ccgnum.nn.product import Packed, add_product
from ccgnum.nn.weights import Backward, Gradients, Parameters, Ragged, Shapes, Weights

_ONE, _HALF = np.float32(1), cast(float, np.float32(0.5))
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

    def _run(self, gates: Floats, types: Ints, sentences: Ragged, kept: int) -> tuple["_Trace", list["_Walk"]]:
        sides, states = len(self.recurrent), len(self.recurrent[0].value)
        cells, h = (np.empty((rows, sides, states), gates.dtype) for rows in (kept, len(types)))
        trace = _Trace(gates.reshape(len(gates), sides, 4 * states), cells, h)
        walks = [_Walk.of(sentences, side, leftward) for side, leftward in enumerate(self.leftward)]
        for walk, recurrent in zip(walks, self.recurrent, strict=True):
            _forward(trace, types, walk, recurrent.packed, *np.zeros((2, len(sentences.starts), states), gates.dtype))
        return trace, walks

    def infer(self, x: Floats, sentences: Ragged, types: Ints | None = None) -> Floats:
        """With no backward pass. Given `types`, `x` has a row for each distinct input, and word `w`'s is `types[w]`."""
        types = np.arange(len(x)) if types is None else types
        return self._run(self.inputs(x)[0], types, sentences, 0)[0].h.reshape(len(types), -1)

    def __call__(self, x: Floats, sentences: Ragged) -> tuple[Floats, Backward]:
        projected, backward_inputs = self.inputs(x)
        (gates, cells, h), walks = self._run(projected, np.arange(len(x)), sentences, len(x))
        _, sides, states = h.shape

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
        rows, unused = np.arange(len(x)), np.empty((len(x), 1, h.shape[1]), x.dtype)
        walk = _Walk(rows, np.ones(len(x), int), 1, 0, resumed=True)
        _forward(_Trace(self.inputs(x)[0][:, None], unused[:0], unused), rows, walk, self.recurrent[0].packed, h, c)


class _Walk(NamedTuple):
    """One direction's way through the rows of a batch, the longest sentence first."""

    firsts: Ints
    lengths: Ints
    stride: int
    side: int
    resumed: bool = False  # whether the first states may be other than zero

    @classmethod
    def of(cls, sentences: Ragged, side: int, leftward: bool) -> "_Walk":
        starts, lengths = sentences
        return cls(starts + lengths - 1, lengths, -1, side) if leftward else cls(starts, lengths, 1, side)


class _Trace(NamedTuple):
    """Each is (words, directions, size). `gates` is in turn the input's share, the activations, and their gradients."""

    gates: Floats
    cells: Floats
    h: Floats  # in the backward pass, its gradient


@inlined
def tanh(x: float) -> float:
    """Within 1e-5 of the real thing, and unlike it, vectorised."""
    x = min(max(x, -_LIMIT), _LIMIT)  # type: ignore[assignment]
    square = x * x
    above = _ABOVE[0] + square * (_ABOVE[1] + square * (_ABOVE[2] + square * (_ABOVE[3] + square * _ABOVE[4])))
    below = _BELOW[0] + square * (_BELOW[1] + square * (_BELOW[2] + square * (_BELOW[3] + square * _BELOW[4])))
    return x * above / below  # type: ignore[return-value]


@inlined
def _cell(i: float, f: float, o: float, g: float, c: float) -> tuple[float, float, float, float, float, float]:
    """From the gates' totals and the last cell, to the gates, the cell and the state."""
    i, f, o = _HALF + _HALF * tanh(_HALF * i), _HALF + _HALF * tanh(_HALF * f), _HALF + _HALF * tanh(_HALF * o)
    g = tanh(g)
    c = f * c + i * g
    return i, f, o, g, c, o * tanh(c)


@kernel
def _forward(trace: _Trace, types: Ints, walk: _Walk, u: Packed, h: Floats, c: Floats) -> None:
    """Word `w` takes its input's share from row `types[w]` of the gates. A trace with no cells keeps only states."""
    size, active, side = h.shape[1], len(h), walk.side
    total = np.empty((active, 4 * size), h.dtype)
    for time in range(walk.lengths[0]):
        while walk.lengths[active - 1] <= time:
            active -= 1
        for sentence in range(active):
            share, gates = trace.gates[types[walk.firsts[sentence] + time * walk.stride], side], total[sentence]
            for k in range(4 * size):
                gates[k] = share[k]
        if time or walk.resumed:
            add_product(h, u, total, active)
        for sentence in range(active):
            row, gates, cell, state = (
                walk.firsts[sentence] + time * walk.stride,
                total[sentence],
                c[sentence],
                h[sentence],
            )
            i, f, o, g = gates[:size], gates[size : 2 * size], gates[2 * size : 3 * size], gates[3 * size :]
            if len(trace.cells):
                for k in range(size):
                    i[k], f[k], o[k], g[k], cell[k], state[k] = _cell(i[k], f[k], o[k], g[k], cell[k])
                for k in range(4 * size):
                    trace.gates[row, side, k] = gates[k]
                for k in range(size):
                    trace.cells[row, side, k] = cell[k]
            else:
                for k in range(size):
                    cell[k], state[k] = _cell(i[k], f[k], o[k], g[k], cell[k])[4:]
            for k in range(size):
                trace.h[row, side, k] = state[k]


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
