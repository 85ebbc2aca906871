"""The feed-forward encoder: the vectors of a window's features side by side, under a ReLU layer."""

from collections.abc import Callable

import numpy as np

from ccgnum.jit import Floats, Ints
from ccgnum.nn.dense import Dense, dropout, relu
from ccgnum.nn.embedding import embed
from ccgnum.nn.weights import Gradients, Parameters, Ragged, Shapes
from ccgnum.taggers.kinds import Kind, Sizes
from ccgnum.taggers.vocabulary import EDGE_ROW
from ccgnum.text.features import SCHEMES


def neighbours(features: Ints, sentences: Ragged, offsets: range) -> Ints:
    """For each word, the features of the words at these offsets, end to end. Outside the sentence is its edge."""
    order = np.argsort(sentences.starts)
    first, size = (np.repeat(column[order], sentences.lengths[order])[:, None] for column in sentences)
    rows = np.arange(len(features))[:, None] + np.array(offsets)
    inside = (first <= rows) & (rows < first + size)
    found: Ints = np.where(inside[..., None], features[rows * inside], EDGE_ROW)
    return found.reshape(len(features), -1)


class Window:
    def __init__(self, kind: Kind, sizes: Sizes, parameters: Parameters) -> None:
        self.kind, self.embeddings, self.dense = kind, parameters["embeddings"], Dense.of(parameters, "window")

    @staticmethod
    def shapes(kind: Kind, sizes: Sizes) -> tuple[Shapes, int]:
        """Of its layer; and the width of its output."""
        slots = 2 * kind.reach * kind.shared + len(SCHEMES[kind.features](""))
        return Dense.shapes("window", slots * sizes.embedding, sizes.units), sizes.units

    def __call__(
        self, features: Ints, sentences: Ragged, rate: float, rng: np.random.Generator | None
    ) -> tuple[Floats, Callable[[Floats, Gradients], None]]:
        reach, shared = self.kind.reach, self.kind.shared
        slots = np.hstack([neighbours(features[:, :shared], sentences, range(-reach, reach + 1)), features[:, shared:]])
        vectors, backward_embed = embed(self.embeddings, slots.reshape(-1, 1))
        x, backward_drop = dropout(vectors.reshape(len(features), -1), rate, rng)
        x, backward_dense = self.dense(x)
        x, backward_relu = relu(x)

        def backward(dx: Floats, gradients: Gradients) -> None:
            for layer in (backward_relu, backward_dense, backward_drop):
                dx = layer(dx, gradients)
            backward_embed(dx.reshape(vectors.shape), gradients)

        return x, backward
