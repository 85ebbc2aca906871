"""Emissions from C&C's features (Clark and Curran 2007): the words and POS tags of a window, and a tag dictionary.

A feature is a context together with a supertag that was seen in it. So the supertags of the context "this word" are
the word's dictionary, and those of "this POS tag" the dictionary for a rare word.
"""

from typing import NamedTuple

import numpy as np

from ccgnum.jit import MIX, Floats, Ints, kernel
from ccgnum.nn.embedding import ABSENT
from ccgnum.nn.weights import Ragged
from ccgnum.taggers.window import neighbours
from ccgnum.text.facts import FORM, POS

CUTOFF, LOOSE_CUTOFF = 20, 150  # a word that is rarer than this takes its POS tag's dictionary
_REACH = 2
_OWN_WORD, _OWN_POS = range(2)
_TEMPLATES = [
    *([(column, offset)] for offset in (0, -2, -1, 1, 2) for column in (FORM, POS)),
    *([(POS, one), (POS, other)] for one, other in ((-2, -1), (-1, 0), (0, 1), (1, 2), (-1, 1))),
]


def context_keys(facts: Ints, lengths: Ints) -> Ints:
    """(words, templates)."""
    window = neighbours(facts[:, : POS + 1], Ragged.of(lengths), range(-_REACH, _REACH + 1))
    keys = np.tile(np.arange(1, len(_TEMPLATES) + 1) << 32, (len(facts), 1))
    for key, template in zip(keys.T, _TEMPLATES, strict=True):
        for column, offset in template:
            key[:] = (key ^ window[:, 2 * (offset + _REACH) + column]) * MIX
    return keys


class Sparse(NamedTuple):
    """The features of context `c` are those from `first[c]` up to `first[c + 1]`."""

    keys: Ints  # of the contexts, in order
    counts: Ints  # how often each was seen
    first: Ints
    tags: Ints  # of each feature
    weights: Floats

    @classmethod
    def seen_in(cls, keys: Ints, tags: Ints) -> "Sparse":
        """Untrained, from the contexts and the gold supertags of a corpus. A negative tag is unknown."""
        distinct, contexts, counts = np.unique(keys[tags >= 0], return_inverse=True, return_counts=True)
        features = np.unique(contexts.reshape(-1, keys.shape[1]) << 16 | tags[tags >= 0, None])
        first = np.searchsorted(features >> 16, np.arange(len(distinct) + 1)).astype(np.int32)
        weights = np.zeros(len(features), np.float32)
        return cls(distinct, counts.astype(np.int32), first, (features & 0xFFFF).astype(np.int16), weights)

    def contexts(self, keys: Ints) -> Ints:
        found = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[found] == keys, found, ABSENT).astype(np.int32)

    def is_sound(self, supertags: int) -> bool:
        return bool(
            self.keys.shape == self.counts.shape == (self.first.size - 1,) != (0,)
            and self.tags.shape == self.weights.shape == (self.first[-1],)
            and self.first[0] == 0
            and (np.diff(self.first.astype(np.int64)) > 0).all()
            and ((self.tags >= 0) & (self.tags < supertags)).all()
        )


@kernel
def emissions(model: Sparse, contexts: Ints, supertags: int, cutoff: int) -> Floats:
    """(words, supertags), with minus infinity outside the dictionary. An unknown POS tag rules nothing out."""
    logits = np.full((len(contexts), supertags), -np.inf, model.weights.dtype)
    for word in range(len(contexts)):
        row, own = logits[word], contexts[word, _OWN_WORD]
        dictionary = own if own != ABSENT and model.counts[own] >= cutoff else contexts[word, _OWN_POS]
        for source in (own, dictionary):
            for feature in range(model.first[source], model.first[source + 1] if source != ABSENT else 0):
                row[model.tags[feature]] = 0
        for tag in range(supertags if dictionary == ABSENT else 0):
            row[tag] = 0
        for context in contexts[word]:
            for feature in range(model.first[context], model.first[context + 1] if context != ABSENT else 0):
                row[model.tags[feature]] += model.weights[feature]
    return logits


@kernel
def add_gradient(model: Sparse, contexts: Ints, d_logits: Floats, gradient: Floats) -> None:
    for word in range(len(contexts)):
        row = d_logits[word]
        for context in contexts[word]:
            for feature in range(model.first[context], model.first[context + 1] if context != ABSENT else 0):
                gradient[feature] += row[model.tags[feature]]
