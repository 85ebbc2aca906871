"""Scores for the training sentences that are as bad as those for new text.

A network knows its own training data too well. So it runs with dropout, at the rate that brings its accuracy on that
data down to its accuracy on the dev data.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ccgnum.batching import batches
from ccgnum.model import Model
from ccgnum.parse import Parse
from ccgnum.tagging import Scored, score
from ccgnum.text.sentence import Sentence

_SAMPLE, _HALVINGS, _MOST = 1000, 5, 0.8


def noisy_scores(model: Model, parses: Sequence[Parse], noise: float, rng: np.random.Generator | None) -> Scored:
    """The network's, without any sparse tagger's."""
    return score(replace(model, sparse=None), [Sentence("", parse.tokens) for parse in parses], None, noise, rng)


def calibrate(model: Model, parses: Sequence[Parse], dev: Sequence[Parse], seed: int) -> float:
    """The rate of dropout."""

    def accuracy(sentences: Sequence[Parse], noise: float) -> float:
        right, rng = [], np.random.default_rng(seed)
        for batch in batches(sentences[:: len(sentences) // _SAMPLE + 1]):
            scored = noisy_scores(model, batch, noise, rng)
            if model.network.kind.target == "pos":
                found, gold = scored.pos, [tag for parse in batch for tag in parse.pos]
            else:
                found = [model.grammar.tags[at] for at in scored.supertags.argmax(1).tolist()]
                gold = [tag for parse in batch for tag in parse.supertags]
            right += [a == b for a, b in zip(found, gold, strict=True)]
        return float(np.mean(right))

    wanted, low, high = accuracy(dev, 0.0), 0.0, _MOST
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if accuracy(parses, middle) > wanted else (low, middle)
    return (low + high) / 2
