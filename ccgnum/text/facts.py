"""What the sparse models know of each word, as integers."""

from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

import numpy as np

from ccgnum.jit import Ints
from ccgnum.text.features import normalised

FORM, POS, IS_MARK, IS_VERB = range(4)


def checksum(text: str) -> int:
    return crc32(text.encode())


@lru_cache(maxsize=100_000)
def _row(word: str, pos: str) -> bytes:
    row = checksum(normalised(word)), checksum(pos), not any(map(str.isalnum, word)), pos.startswith("V")
    return np.array(row, np.int64).tobytes()


def word_facts(words: Iterable[str], pos: Iterable[str]) -> Ints:
    """A row a word: checksums of its form and its POS tag, and whether it is punctuation or a verb."""
    return np.frombuffer(bytearray().join(map(_row, words, pos)), np.int64).reshape(-1, 4)
