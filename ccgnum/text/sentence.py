"""A tokenised sentence, on its way to the parser."""

from collections.abc import Sequence
from typing import NamedTuple

MAX_TOKENS = 250


class Place(NamedTuple):
    """Where a sentence starts. Lines and columns count from 1."""

    file: str | None = None
    line: int | None = None
    column: int | None = None


class Sentence(NamedTuple):
    """`pos` and `supertags` hold what the input fixed, with "" for a word that it left open."""

    text: str
    tokens: list[str]
    offsets: list[tuple[int, int]]
    place: Place = Place()
    pos: Sequence[str] = ()
    supertags: Sequence[str] = ()

    @classmethod
    def of(cls, tokens: Sequence[str]) -> "Sentence":
        """From tokens alone, with a space between each two."""
        offsets, start = [], 0
        for token in tokens:
            offsets.append((start, start + len(token)))
            start += len(token) + 1
        return cls(" ".join(tokens), list(tokens), offsets)
