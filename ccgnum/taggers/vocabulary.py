"""From words to the rows of an embedding table."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from struct import Struct

import numpy as np

from ccgnum.jit import Ints
from ccgnum.nn.embedding import ABSENT
from ccgnum.text.features import SCHEMES

EDGE, EDGE_ROW = "edge", 0  # what a window sees past the end of a sentence
_REMEMBERED = 50_000  # words whose rows are kept at hand
_LONGEST_REMEMBERED = 64


class Vocabulary:
    """`scheme` names one of `SCHEMES`."""

    def __init__(self, names: Sequence[str] = (EDGE,), scheme: str = "affixes") -> None:
        self.names, self.scheme, self.features = list(names), scheme, SCHEMES[scheme]
        self.rows = {name: row for row, name in enumerate(names)}
        self._width = len(self.features(""))
        self._pack = Struct(f"={self._width}i").pack
        self._seen: dict[str, bytes] = {}

    def extended(self, words: Mapping[str, int], limit: int) -> "Vocabulary":
        """With up to `limit` more features: the commonest in these counts of words."""
        counts: Counter[str] = Counter()
        for word, count in words.items():
            for feature in self.features(word):
                counts[feature] += count
        return self.plus((name for name, _ in counts.most_common()), limit)

    def plus(self, names: Iterable[str], limit: int) -> "Vocabulary":
        """With the first `limit` of these features that are new."""
        new = [name for name in dict.fromkeys(names) if name and name not in self.rows]
        return Vocabulary(self.names + new[:limit], self.scheme)

    def _encode(self, word: str) -> bytes:
        encoded = self._pack(*map(self.rows.get, self.features(word), repeat(ABSENT)))
        if len(self._seen) >= _REMEMBERED:
            self._seen.clear()
        if len(word) <= _LONGEST_REMEMBERED:
            self._seen[word] = encoded
        return encoded

    def encode(self, words: Iterable[str]) -> Ints:
        """(words, features a word)."""
        seen = self._seen.get
        rows = bytearray().join([seen(word) or self._encode(word) for word in words])
        return np.frombuffer(rows, np.int32).reshape(-1, self._width)
