"""The taggers' objective: cross-entropy at each head."""

import math
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor

import numpy as np

from ccgnum.jit import Ints
from ccgnum.nn.embedding import ABSENT
from ccgnum.nn.softmax import UNLABELLED, cross_entropy
from ccgnum.nn.weights import Gradients, Weights
from ccgnum.taggers.network import Logits, Network
from ccgnum.taggers.tag_model import Feed
from ccgnum.training.descent import split
from ccgnum.training.examples import Batch, Examples
from ccgnum.training.settings import Settings

LOSS_WEIGHTS = {"supertags": (1.0, 0.3, 1.0), "pos": (0.3, 1.0, 0.3)}  # of each head, by the tagger's target


def gold_chance(epoch: int, k: float) -> float:
    """The inverse sigmoid schedule of Bengio et al. (2015): how often the history is the gold supertag."""
    return k / (k + math.exp(min(epoch / k, 100)))


def loss_and_gradients(
    network: Network, batch: Batch, scale: float, settings: Settings, epoch: int, rng: np.random.Generator
) -> tuple[float, Gradients]:
    kind, forced = network.kind, batch.supertags
    if kind.sampled:
        chance = gold_chance(epoch, settings.schedule or max((settings.epochs or 0) / 4, 1))
        forced = np.where(rng.random(len(forced)) < chance, forced, ABSENT)
    logits, backward = network(
        batch.features, batch.lengths, settings.dropout or 0.0, rng, Feed(1, kind.mixture, forced)
    )
    parts = zip(logits, batch[2:], LOSS_WEIGHTS[kind.target], strict=True)
    losses, slopes = zip(*(cross_entropy(head, gold, scale * weight) for head, gold, weight in parts), strict=True)
    return sum(losses), backward(Logits(*slopes), settings.joint)


class Tagging:
    def __init__(self, network: Network, examples: Examples, dev: Examples, settings: Settings) -> None:
        self.network, self.examples, self.dev, self.settings = network, examples, dev, settings
        self.parameters: Mapping[str, Weights] = network.parameters
        self.lengths: Ints = examples.lengths

    def data(self) -> Iterable[Ints]:
        return self.examples.rows, self.dev.rows

    def loss(self, sentences: Ints, scale: float, epoch: int, rng: np.random.Generator) -> tuple[float, Gradients]:
        batch = self.examples.batch(sentences, self.settings.variation, rng)
        return loss_and_gradients(self.network, batch, scale, self.settings, epoch, rng)

    def scores(self, pool: Executor) -> tuple[float, dict[str, float]]:
        """Accuracy in percent for each head that has gold labels, and the perplexity of the gold supertags.

        A supertag that the model lacks counts as an error, and has no part in the perplexity. A tag language model
        reads its own predictions.
        """

        def measure(sentences: Ints) -> list[float]:
            batch = self.dev.batch(sentences)
            logits, _ = self.network(batch.features, batch.lengths)
            right = [(head.argmax(1) == gold).sum() for head, gold in zip(logits, batch[2:], strict=True)]
            return [*right, cross_entropy(logits.supertags, batch.supertags, 1.0)[0]]

        rows, lengths = self.dev.rows, self.dev.lengths
        *right, surprise = np.sum(list(pool.map(measure, split(lengths, np.argsort(lengths), 1500))), 0).tolist()
        known, *labelled = (rows[:, 1:] != UNLABELLED).sum(0).tolist()
        heads = zip(Logits._fields, right, [len(rows), *labelled], strict=True)
        scores = {name: round(100 * hits / count, 2) for name, hits, count in heads if count}
        merit = scores.get(self.network.kind.target, 0)
        if self.settings.joint and self.network.kind.target == "supertags":
            merit += scores.get("attachments", 0)
        return merit, scores | {"perplexity": round(math.exp(surprise / max(known, 1)), 4)}
