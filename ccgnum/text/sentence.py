"""A tokenised sentence, on its way to the parser."""

from collections.abc import Sequence
from typing import NamedTuple

from ccgnum.errors import CcgnumError, InputError

MAX_TOKENS = 250


class Place(NamedTuple):
    """Where a sentence starts. Lines and columns count from 1."""

    file: str | None = None
    line: int | None = None
    column: int | None = None

    def error(self, problem: object) -> CcgnumError:
        return InputError(self.file, self.line, problem) if self.file and self.line else CcgnumError(str(problem))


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
            if not isinstance(token, str) or token.split() != [token]:
                raise CcgnumError(f"{token!r} is not a token: it must be a string, not empty, and without white space")
            offsets.append((start, start + len(token)))
            start += len(token) + 1
        return cls(" ".join(tokens), list(tokens), offsets)
