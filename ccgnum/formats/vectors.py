"""Word vectors as text: a word and its numbers on each line, under word2vec's heading or, as in GloVe, none."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ccgnum.errors import CcgnumError, InputError
from ccgnum.files import PathLike, name_of, read_lines
from ccgnum.formats.records import is_comment
from ccgnum.jit import Floats


class Vectors(NamedTuple):
    words: list[str]  # the commonest first
    values: Floats  # a row a word


def read_vectors(path: PathLike, limit: int | None = None, encoding: str = "utf-8") -> Vectors:
    """The first `limit` words. The first row sets the size, so a later word may hold spaces."""
    words: list[str] = []
    rows: list[Floats] = []
    source, size = name_of(Path(path)), 0
    for number, line in enumerate(read_lines(Path(path), encoding), 1):
        fields = [field for field in line.replace("\t", " ").split(" ") if field]  # a word may be a no-break space
        if not fields or (not rows and len(fields) == 2 and "".join(fields).isdecimal()):
            continue
        width = size or max(len(fields) - 1, 1)
        try:
            with np.errstate(over="ignore"):
                row = np.array(fields[-width:], np.float32)
        except ValueError:
            row = np.array([np.nan])
        if len(fields) <= width or not np.isfinite(row).all():
            if is_comment(line) and not fields[-1][-1].isdigit():  # "#" is a word too
                continue
            raise InputError(source, number, f"expected a word and then {width} numbers")
        size = width
        words.append(" ".join(fields[:-size]))
        rows.append(row)
        if len(words) == limit:
            break
    if not words:
        raise CcgnumError(f"{source}: there are no word vectors in it")
    return Vectors(words, np.array(rows))


def write(vectors: Vectors) -> Iterator[str]:
    yield "{} {}\n".format(*vectors.values.shape)
    for word, row in zip(vectors.words, vectors.values.tolist(), strict=True):
        yield f"{word} {' '.join(f'{value:.4g}' for value in row)}\n"
