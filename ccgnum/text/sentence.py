"""A tokenised sentence, on its way to the parser."""

from collections.abc import Mapping, Sequence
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
    """`pos` and `supertags` hold what the input fixed, with "" for a word that it left open.

    A word may have several supertags to choose from. Each of `spans` is the start and the end of a constituent.
    """

    text: str
    tokens: list[str]
    place: Place = Place()
    pos: Sequence[str] = ()
    supertags: Sequence[str | Sequence[str]] = ()
    spans: Sequence[tuple[int, int]] = ()

    def constrained(
        self, supertags: Mapping[int, str | Sequence[str]] | None = None, spans: Sequence[tuple[int, int]] = ()
    ) -> "Sentence":
        size, given = len(self.tokens), dict(enumerate(self.supertags)) | dict(supertags or {})
        for at in given.keys() - range(size):
            raise self.place.error(f"there is no token {at} among {size}")
        spans = [*self.spans, *spans]
        for start, end in spans:
            if not 0 <= start < end <= size:
                raise self.place.error(f"there is no span from {start} to {end} in {size} tokens")
            for other in (other for other in spans if start < other[0] < end < other[1]):
                raise self.place.error(f"the spans {start, end} and {other} cross")
        return self._replace(supertags=[given.get(at, "") for at in range(size)], spans=spans)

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
