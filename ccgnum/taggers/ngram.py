"""A feed-forward 7-gram language model (Vaswani et al. 2013), whose input table is a set of word vectors.

Noise-contrastive estimation spares it a softmax over the vocabulary. With k draws from the noise q, shared by a batch:

    loss = -log sigmoid(s(w) - log k q(w)) - sum over draws v of log sigmoid(log k q(v) - s(v))
"""

from collections.abc import Mapping

import numpy as np

from ccgnum.jit import Floats, Ints
from ccgnum.nn.dense import Dense, relu
from ccgnum.nn.embedding import embed
from ccgnum.nn.weights import Gradients, Ragged, Shapes, Weights
from ccgnum.taggers.window import neighbours

ORDER = 7
_UNITS = 256


class NgramModel:
    """`noise` is q. A score is log q(w) plus a dot product, so an untrained model is the unigram model."""

    def __init__(self, arrays: Mapping[str, Floats], noise: Floats) -> None:
        self.parameters = {name: Weights(array) for name, array in arrays.items()}
        self.inputs, self.outputs, self.noise = self.parameters["embeddings"], self.parameters["next.embeddings"], noise
        self.first, self.second = (Dense.of(self.parameters, name) for name in ("first", "second"))

    @staticmethod
    def shapes(words: int, size: int) -> Shapes:
        tables = {"embeddings": (words, size), "next.embeddings": (words, size)}
        return tables | Dense.shapes("first", (ORDER - 1) * size, _UNITS) | Dense.shapes("second", _UNITS, size)

    def loss(self, words: Ints, lengths: Ints, draws: Ints, scale: float) -> tuple[float, Gradients]:
        """Of each word of some sentences, which are end to end, against the draws."""
        contexts = neighbours(words[:, None], Ragged.of(lengths), range(1 - ORDER, 0))
        vectors, backward_inputs = embed(self.inputs, contexts.reshape(-1, 1))
        x, backward_first = self.first(vectors.reshape(len(words), -1))
        x, backward_relu = relu(x)
        x, backward_second = self.second(x)
        outputs, backward_outputs = embed(self.outputs, np.concatenate([words, draws])[:, None])
        real, drawn = outputs[: len(words)], outputs[len(words) :]
        margins = np.hstack([(x * real).sum(1, keepdims=True), x @ drawn.T]) - float(np.log(len(draws)))
        margins[:, 0] *= -1
        odds = np.exp(np.clip(margins, -30, 30))
        errors = scale * odds / (1 + odds)

        gradients: Gradients = {}
        backward_outputs(np.vstack([-errors[:, :1] * x, errors[:, 1:].T @ x]), gradients)
        dx = errors[:, 1:] @ drawn - errors[:, :1] * real
        for layer in (backward_second, backward_relu, backward_first):
            dx = layer(dx, gradients)
        backward_inputs(dx.reshape(vectors.shape), gradients)
        return scale * float(np.log(1 + odds).sum()), gradients
