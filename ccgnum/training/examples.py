"""A corpus as flat arrays, and the batches drawn from it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ccgnum.grammar.derivation import attachments
from ccgnum.jit import Ints
from ccgnum.model import Model
from ccgnum.nn.embedding import ABSENT
from ccgnum.nn.softmax import UNLABELLED
from ccgnum.parse import Parse, known_pos
from ccgnum.text.features import capitalised

_FORGET_ALWAYS, _FORGET_RARE = 0.03, 0.6  # a word is hidden with the first chance, plus the second over its count
_SPELLINGS = (str, str.lower, str.upper, capitalised)
_AS_WRITTEN, _LOWER, _UPPER, _TITLE = range(4)
_STOPS = (".", "?", "!")


class Batch(NamedTuple):
    """Sentences end to end. The last three are the gold labels, in the order of the network's logits."""

    features: Ints
    lengths: Ints
    supertags: Ints
    pos: Ints
    attachments: Ints


class Examples:
    def __init__(self, parses: Sequence[Parse], model: Model) -> None:
        def flat(values: Iterable[int]) -> Ints:
            return np.fromiter(values, np.int32)

        types: dict[str, int] = {}
        tag_ids, pos_ids = model.grammar.tag_ids, {tag: at for at, tag in enumerate(model.pos)}
        self.lengths = np.array([len(parse.tokens) for parse in parses])
        self.starts = np.cumsum(self.lengths) - self.lengths
        columns = (
            flat(types.setdefault(word, len(types)) for parse in parses for word in parse.tokens),
            flat(tag_ids.get(tag, UNLABELLED) for parse in parses for tag in parse.supertags),
            flat(pos_ids.get(tag, UNLABELLED) for parse in parses for tag in known_pos(parse) or [""] * len(parse.pos)),
            flat(head for parse in parses for head in attachments(parse.steps) or [UNLABELLED] * len(parse.tokens)),
        )
        self.rows = np.stack(columns, 1)  # a word's type, then its three labels
        self._features = np.stack([model.vocabulary.encode(map(spell, types)) for spell in _SPELLINGS])
        rows = self._features[_AS_WRITTEN, :, 0] + 1
        self._forget = _FORGET_ALWAYS + _FORGET_RARE / np.bincount(rows, np.bincount(columns[0]))[rows]
        self._is_stop = np.array([word in _STOPS for word in types])

    def batch(self, sentences: Ints, variation: float = 0.0, rng: np.random.Generator | None = None) -> Batch:
        """With a generator, some words are hidden as if unknown, and some sentences are varied."""
        parts = [self.rows[self.starts[at] : self.starts[at] + self.lengths[at]] for at in sentences]
        spellings = np.full(len(parts), _AS_WRITTEN)
        if rng is not None:
            for at in np.flatnonzero(rng.random(len(parts)) < variation):
                parts[at], spellings[at] = self._vary(parts[at], rng)
        rows, lengths = np.concatenate(parts), np.array([len(part) for part in parts])
        features = self._features[np.repeat(spellings, lengths), rows[:, 0]]
        if rng is not None:
            features[rng.random(len(rows)) < self._forget[rows[:, 0]], 0] = ABSENT
        return Batch(features, lengths, *rows[:, 1:].T)

    def _vary(self, rows: Ints, rng: np.random.Generator) -> tuple[Ints, int]:
        """A sentence as it might be typed in haste, shouted, or set as a title."""
        spelling = int(rng.choice(4, p=(0.3, 0.3, 0.1, 0.3) if len(rows) <= 20 else (0.5, 0.4, 0.1, 0.0)))
        if len(rows) > 1 and self._is_stop[rows[-1, 0]] and (spelling in (_AS_WRITTEN, _TITLE) or rng.random() < 0.5):
            rows = rows[:-1]
        return rows, spelling
