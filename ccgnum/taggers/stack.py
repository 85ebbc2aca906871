"""The encoder that reads a whole sentence: LSTMs in one direction or both, in layers."""

from collections.abc import Callable

import numpy as np

from ccgnum.jit import MIX, Floats, Ints, kernel
from ccgnum.nn.dense import dropout
from ccgnum.nn.embedding import embed
from ccgnum.nn.lstm import LSTM
from ccgnum.nn.weights import Gradients, Parameters, Ragged, Shapes, no_backward
from ccgnum.taggers.kinds import LEFTWARD, Kind, Sizes


class Stack:
    """Each layer after the first adds its output to its input."""

    def __init__(self, kind: Kind, sizes: Sizes, parameters: Parameters) -> None:
        self.embeddings = parameters["embeddings"]
        self.lstms = [
            LSTM.of(parameters, f"lstm{k}", {side: side == LEFTWARD for side in kind.directions})
            for k in range(sizes.layers)
        ]

    @staticmethod
    def shapes(kind: Kind, sizes: Sizes) -> tuple[Shapes, int]:
        """Of its layers; and the width of its output."""
        width = len(kind.directions) * sizes.states
        shapes: Shapes = {}
        for k in range(sizes.layers):
            shapes |= LSTM.shapes(f"lstm{k}", kind.directions, width if k else sizes.embedding, sizes.states)
        return shapes, width

    def _infer(self, features: Ints, sentences: Ragged) -> Floats:
        """The first layer's input product is taken once for each distinct word, and looked up."""
        firsts, types = np.empty((2, len(features)), np.int64)
        firsts = firsts[: _distinct(features, np.full(2 << len(features).bit_length(), -1), firsts, types)]
        x = self.lstms[0].infer(embed(self.embeddings, features[firsts])[0], sentences, types)
        for lstm in self.lstms[1:]:
            x += lstm.infer(x, sentences)
        return x

    def __call__(
        self, features: Ints, sentences: Ragged, rate: float, rng: np.random.Generator | None
    ) -> tuple[Floats, Callable[[Floats, Gradients], None]]:
        if rng is None:
            return self._infer(features, sentences), no_backward
        x, backward_embed = embed(self.embeddings, features)
        stack = []
        for depth, lstm in enumerate(self.lstms):
            dropped, backward_drop = dropout(x, rate, rng)
            h, backward_lstm = lstm(dropped, sentences)
            x = x + h if depth else h
            stack.append((backward_drop, backward_lstm))

        def backward(dx: Floats, gradients: Gradients) -> None:
            for depth, (backward_drop, backward_lstm) in reversed(list(enumerate(stack))):
                through = backward_drop(backward_lstm(dx, gradients), gradients)
                dx = dx + through if depth else through
            backward_embed(dx, gradients)

        return x, backward


@kernel
def _distinct(rows: Ints, slots: Ints, firsts: Ints, types: Ints) -> int:
    """Number the distinct rows, note where each comes first, and count them. `slots` is an empty hash table."""
    count = 0
    for row in range(len(rows)):
        key = 0
        for k in range(rows.shape[1]):
            key = (key + rows[row, k]) * MIX
        slot, differs = key >> 32, True
        while differs:
            slot = (slot + 1) & (len(slots) - 1)
            if slots[slot] < 0:
                slots[slot], firsts[count] = count, row
                count += 1
            differs = False
            for k in range(rows.shape[1]):
                differs |= rows[row, k] != rows[firsts[slots[slot]], k]
        types[row] = slots[slot]
    return count
