"""Stacked bi-LSTMs under three heads: supertags, POS tags and attachments."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np

from ccgnum.errors import CcgnumError
from ccgnum.jit import Floats, Ints
from ccgnum.nn.attachment import DISTANCES, attach
from ccgnum.nn.dense import Dense, dropout, relu
from ccgnum.nn.embedding import embed
from ccgnum.nn.lstm import BiLSTM
from ccgnum.nn.weights import Gradients, Ragged, Weights


class Sizes(NamedTuple):
    embedding: int = 96
    states: int = 128  # in each direction
    layers: int = 2
    hidden: int = 256
    attachment: int = 64


class Logits(NamedTuple):
    """A row a word."""

    supertags: Floats
    pos: Floats
    attachments: Floats


class Network:
    """Each LSTM after the first adds its output to its input."""

    def __init__(self, arrays: Mapping[str, Floats], quantised: bool = False) -> None:
        self.parameters = weights = {name: Weights(array, quantised) for name, array in arrays.items()}

        def dense(name: str) -> Dense:
            return Dense(weights[f"{name}.weights"], weights[f"{name}.bias"])

        self.embeddings = weights["embeddings"]
        self.lstms = [
            BiLSTM(dense(f"lstm{k}"), weights[f"lstm{k}.rightward"], weights[f"lstm{k}.leftward"])
            for k in range(sum(name.endswith(".rightward") for name in weights))
        ]
        self.hidden = dense("hidden")
        self.heads = [dense(name) for name in Logits._fields]

    @staticmethod
    def shapes(sizes: Sizes, features: int, supertags: int, pos: int) -> dict[str, tuple[int, int]]:
        if sizes.states % 4 or min(sizes) < 1:
            raise CcgnumError("a network's sizes must be positive, and its number of states a multiple of 4")
        dense = {
            f"lstm{k}": (2 * sizes.states if k else sizes.embedding, 8 * sizes.states) for k in range(sizes.layers)
        }
        shapes = {
            f"{name}.{side}": (sizes.states, 4 * sizes.states) for name in dense for side in ("rightward", "leftward")
        }
        dense["hidden"] = 2 * sizes.states, sizes.hidden
        for name, width in zip(Logits._fields, (supertags, pos, 2 * sizes.attachment + DISTANCES), strict=True):
            dense[name] = sizes.hidden, width
        for name, (inputs, outputs) in dense.items():
            shapes |= {f"{name}.weights": (inputs, outputs), f"{name}.bias": (1, outputs)}
        return {"embeddings": (features, sizes.embedding), **shapes}

    @classmethod
    def random(cls, shapes: Mapping[str, tuple[int, int]], rng: np.random.Generator) -> "Network":
        arrays = {}
        for name, shape in shapes.items():
            scale = 0.0 if name.endswith(".bias") else 0.1 if name == "embeddings" else shape[0] ** -0.5
            arrays[name] = scale * rng.standard_normal(shape, np.float32)
        network = cls(arrays)
        for lstm in network.lstms:
            lstm.inputs.bias.value.reshape(2, 4, -1)[:, 1] = 1  # the forget gates start open
        return network

    def arrays(self) -> dict[str, Floats]:
        return {name: weights.value for name, weights in self.parameters.items()}

    def __call__(
        self, features: Ints, lengths: Ints, rate: float = 0.0, rng: np.random.Generator | None = None
    ) -> tuple[Logits, Callable[[Logits], Gradients]]:
        """Score a batch of sentences, end to end in `features`. With a generator, drop out units at `rate`."""
        sentences = Ragged.of(lengths)
        x, backward_embed = embed(self.embeddings, features)
        stack = []
        for depth, lstm in enumerate(self.lstms):
            dropped, backward_drop = dropout(x, rate, rng)
            h, backward_lstm = lstm(dropped, sentences)
            x = x + h if depth else h
            stack.append((backward_drop, backward_lstm))
        x, backward_top = dropout(x, rate, rng)
        x, backward_hidden = self.hidden(x)
        x, backward_relu = relu(x)
        (supertags, pos, links), backward_heads = zip(*(head(x) for head in self.heads), strict=True)
        attachments, backward_attach = attach(links, sentences)

        def backward(d: Logits) -> Gradients:
            gradients: Gradients = {}
            d = d._replace(attachments=backward_attach(d.attachments, gradients))
            dx = reduce(np.add, (head(part, gradients) for head, part in zip(backward_heads, d, strict=True)))
            for layer in (backward_relu, backward_hidden, backward_top):
                dx = layer(dx, gradients)
            for depth, (backward_drop, backward_lstm) in reversed(list(enumerate(stack))):
                through = backward_drop(backward_lstm(dx, gradients), gradients)
                dx = dx + through if depth else through
            backward_embed(dx, gradients)
            return gradients

        return Logits(supertags, pos, attachments), backward
