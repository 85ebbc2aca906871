"""The bidirectional LSTM (Hochreiter and Schmidhuber 1997; Graves and Schmidhuber 2005).

    i, f, o = sigmoid(...), g = tanh(...)   of   x W + h' U + b
    c = f c' + i g
    h = o tanh(c)

Rows are words, with sentences end to end and no padding. Arrays hold the two directions side by side.
"""

from typing import NamedTuple

import numpy as np

from ccgnum.jit import Floats, kernel
from ccgnum.nn.dense import Dense
from ccgnum.nn.panels import padded
from ccgnum.nn.product import Packed, add_product
from ccgnum.nn.weights import Backward, Gradients, Ragged, Weights

_ONE, _HALF = np.float32(1), np.float32(0.5)
# The 9/8 convergent of Lambert's continued fraction for tanh, in powers of x squared. It reaches 1 at the limit.
_ABOVE = tuple(np.float32(c / 34459425) for c in (34459425, 4729725, 135135, 990, 1))
_BELOW = tuple(np.float32(c / 34459425) for c in (34459425, 16216200, 945945, 13860, 45))
_LIMIT = np.float32(6.297)


class BiLSTM(NamedTuple):
    inputs: Dense  # to the gates of both directions
    rightward: Weights  # (states, 4 states)
    leftward: Weights

    def __call__(self, x: Floats, sentences: Ragged) -> tuple[Floats, Backward]:
        states = len(self.rightward.value)
        projected, backward_inputs = self.inputs(x)
        gates = projected.reshape(len(x), 2, 4 * states)
        cells, h = np.empty((len(x), 2, states), x.dtype), np.empty((len(x), 2, states), x.dtype)
        directions = list(enumerate((self.rightward, self.leftward)))
        for side, recurrent in directions:
            total, state = (np.zeros((len(sentences.starts), size), x.dtype) for size in (4 * states, states))
            _forward(_Trace(gates, cells, h), side, sentences, recurrent.packed, total, state, np.zeros_like(state))

        def backward(dy: Floats, gradients: Gradients) -> Floats:
            trace = _Trace(gates, cells, dy.reshape(h.shape))
            for side, recurrent in directions:
                sizes = (4 * states, padded(states), states)
                d_total, d_state, d_cell = (np.zeros((len(sentences.starts), size), x.dtype) for size in sizes)
                _backward(trace, side, sentences, recurrent.packed_transpose, d_total, d_state, d_cell)
                previous = np.roll(h[:, side], -1 if side else 1, axis=0)
                previous[sentences.starts + side * (sentences.lengths - 1)] = 0
                gradients[recurrent] = previous.T @ gates[:, side]
            return backward_inputs(projected, gradients)

        return h.reshape(len(x), 2 * states), backward


class _Trace(NamedTuple):
    """Each is (words, 2, size). `gates` holds in turn the input's share, the activations, and their gradients."""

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
def _row(sentences: Ragged, sentence: int, side: int, time: int) -> int:
    return sentences.starts[sentence] + (sentences.lengths[sentence] - 1 - time if side else time)  # type: ignore[no-any-return]


@kernel
def _forward(trace: _Trace, side: int, sentences: Ragged, u: Packed, total: Floats, h: Floats, c: Floats) -> None:
    size, active = h.shape[1], len(h)
    for time in range(sentences.lengths[0]):
        while sentences.lengths[active - 1] <= time:
            active -= 1
        if time:
            add_product(h, u, total, active)
        for sentence in range(active):
            row = _row(sentences, sentence, side, time)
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
def _backward(trace: _Trace, side: int, sentences: Ragged, ut: Floats, total: Floats, dh: Floats, dc: Floats) -> None:
    size, active = dc.shape[1], 0
    for time in range(sentences.lengths[0] - 1, -1, -1):
        while active < len(dc) and sentences.lengths[active] > time:
            active += 1
        for sentence in range(active):
            row = _row(sentences, sentence, side, time)
            gates, d, d_state, d_cell = trace.gates[row, side], total[sentence], dh[sentence], dc[sentence]
            i, f, o, g = gates[:size], gates[size : 2 * size], gates[2 * size : 3 * size], gates[3 * size :]
            di, df, do, dg = d[:size], d[size : 2 * size], d[2 * size : 3 * size], d[3 * size :]
            cell, from_above = trace.cells[row, side], trace.h[row, side]
            before = trace.cells[_row(sentences, sentence, side, max(time - 1, 0)), side]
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
