"""From words to the rows of an embedding table."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ccgnum.jit import Ints
from ccgnum.nn.embedding import ABSENT
from ccgnum.text.features import FEATURES, features

_REMEMBERED = 100_000  # words whose rows are kept at hand
_LONGEST_REMEMBERED = 64


class Vocabulary:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self._rows = {name: row for row, name in enumerate(names)}
        self._seen: dict[str, bytes] = {}

    def extended(self, words: Mapping[str, int], limit: int) -> "Vocabulary":
        """With up to `limit` more features: the commonest in these counts of words."""
        counts: Counter[str] = Counter()
        for word, count in words.items():
            for feature in features(word):
                counts[feature] += count
        new = [name for name, _ in counts.most_common() if name and name not in self._rows]
        return Vocabulary(self.names + new[:limit])

    def _encode(self, word: str) -> bytes:
        encoded = np.array([self._rows.get(name, ABSENT) for name in features(word)], np.int32).tobytes()
        if len(self._seen) >= _REMEMBERED:
            self._seen.clear()
        if len(word) <= _LONGEST_REMEMBERED:
            self._seen[word] = encoded
        return encoded

    def encode(self, words: Iterable[str]) -> Ints:
        """(words, FEATURES)."""
        seen = self._seen.get
        rows = bytearray().join([seen(word) or self._encode(word) for word in words])
        return np.frombuffer(rows, np.int32).reshape(-1, FEATURES)
