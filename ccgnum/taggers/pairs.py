"""Which words were seen with which supertags in training. Pairs are kept as checksums, at four bytes each."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np

from ccgnum.jit import Ints
from ccgnum.text.features import normalised


def checksums(pairs: Iterable[tuple[str, str]]) -> Ints:
    """Of each word and supertag."""
    return np.fromiter((crc32(f"{normalised(word)} {tag}".encode()) for word, tag in pairs), np.uint32)
