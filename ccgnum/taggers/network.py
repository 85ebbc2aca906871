"""An encoder and a ReLU combiner under three heads: supertags, POS tags and attachments."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np

from ccgnum.errors import CcgnumError
from ccgnum.jit import Floats, Ints
from ccgnum.nn.attachment import DISTANCES, attach
from ccgnum.nn.dense import Dense, dropout, relu
from ccgnum.nn.weights import Gradients, Ragged, Shapes, Weights
from ccgnum.taggers.kinds import KINDS, Sizes
from ccgnum.taggers.stack import Stack
from ccgnum.taggers.tag_model import Feed, TagModel
from ccgnum.taggers.window import Window


class Logits(NamedTuple):
    """A row a word."""

    supertags: Floats
    pos: Floats
    attachments: Floats


def _encoder(tagger: str) -> type[Stack] | type[Window]:
    return Stack if KINDS[tagger].directions else Window


class Network:
    """`tagger` names one of `KINDS`. The columns of the supertag head are the paper's tag embeddings."""

    def __init__(self, tagger: str, sizes: Sizes, arrays: Mapping[str, Floats], quantised: bool = False) -> None:
        self.tagger, self.kind, self.sizes = tagger, KINDS[tagger], sizes
        self.parameters = {name: Weights(array, quantised) for name, array in arrays.items()}
        self.embeddings = self.parameters["embeddings"]
        self.encoder = _encoder(tagger)(self.kind, sizes, self.parameters)
        self.hidden = Dense.of(self.parameters, "hidden")
        self.heads = [Dense.of(self.parameters, name) for name in Logits._fields]
        self.tag_model = TagModel(self.parameters) if self.kind.mixture else None

    @staticmethod
    def shapes(tagger: str, sizes: Sizes, features: int, supertags: int, pos: int) -> Shapes:
        if sizes.states % 4 or min(sizes) < 1:
            raise CcgnumError("a network's sizes must be positive, and its number of states a multiple of 4")
        shapes, width = _encoder(tagger).shapes(KINDS[tagger], sizes)
        shapes |= Dense.shapes("hidden", width, sizes.hidden)
        for name, width in zip(Logits._fields, (supertags, pos, 2 * sizes.attachment + DISTANCES), strict=True):
            shapes |= Dense.shapes(name, sizes.hidden, width)
        if KINDS[tagger].mixture:
            shapes |= TagModel.shapes(sizes, supertags)
        return {"embeddings": (features, sizes.embedding), **shapes}

    def arrays(self) -> dict[str, Floats]:
        return {name: weights.value for name, weights in self.parameters.items()}

    def __call__(
        self,
        features: Ints,
        lengths: Ints,
        rate: float = 0.0,
        rng: np.random.Generator | None = None,
        feed: Feed | None = None,
    ) -> tuple[Logits, Callable[[Logits, bool], Gradients]]:
        """Score a batch of sentences, end to end in `features`. With a generator, drop out units at `rate`.

        The backward pass is told whether training is joint. If not, only the target head shapes the layers under it.
        """
        sentences = Ragged.of(lengths)
        x, backward_encoder = self.encoder(features, sentences, rate, rng)
        x, backward_top = dropout(x, rate, rng)
        x, backward_hidden = self.hidden(x)
        x, backward_relu = relu(x)
        if self.tag_model:
            tagged = self.tag_model(x, sentences, feed or Feed(mixture=self.kind.mixture), rate, rng)
        else:
            tagged = self.heads[0](x)
        (supertags, pos, links), backward_heads = zip(tagged, *(head(x) for head in self.heads[1:]), strict=True)
        attachments, backward_attach = attach(links, sentences)

        def backward(d: Logits, joint: bool) -> Gradients:
            gradients: Gradients = {}
            d = d._replace(attachments=backward_attach(d.attachments, gradients))
            parts = [head(part, gradients) for head, part in zip(backward_heads, d, strict=True)]
            dx = reduce(np.add, parts) if joint else parts[Logits._fields.index(self.kind.target)]
            for layer in (backward_relu, backward_hidden, backward_top):
                dx = layer(dx, gradients)
            backward_encoder(dx, gradients)
            return gradients

        return Logits(supertags, pos, attachments), backward
