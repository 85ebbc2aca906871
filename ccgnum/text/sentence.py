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
    place: Place = Place()
    pos: Sequence[str] = ()
    supertags: Sequence[str] = ()

    @classmethod
    def of(cls, tokens: Sequence[str]) -> "Sentence":
        """From tokens alone, with a space between each two."""
        tokens = list(tokens)
        text = " ".join(tokens) if all(isinstance(token, str) for token in tokens) else ""
        if text.split() != tokens:
            bad = next(token for token in tokens if not isinstance(token, str) or token.split() != [token])
            raise CcgnumError(f"{bad!r} is not a token: it must be a string, not empty, and without white space")
        return cls(text, tokens)


def locate(text: str, tokens: Sequence[str]) -> list[tuple[int, int]]:
    """Where each token starts and ends in the text that they were found in."""
    end, find = 0, text.index
    return [(start := find(token, end), end := start + len(token)) for token in tokens]
