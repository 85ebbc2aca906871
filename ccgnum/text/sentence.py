"""A tokenised sentence, on its way to the parser."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ccgnum.errors import CcgnumError, InputError, Refusal, check_size

MAX_TOKENS, MAX_CHARACTERS = 250, 50_000
_SURROGATE = re.compile("[\ud800-\udfff]")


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
    refusal: str = ""  # why its reader could not take it

    @classmethod
    def refused(cls, text: str, reason: str) -> "Sentence":
        return cls(str(text), [], refusal=reason)

    def check(self) -> None:
        """Raises Refusal unless it can be parsed."""
        if not self.tokens:
            raise Refusal(self.refusal or "no tokens")
        check_size(len(self.tokens), "tokens", MAX_TOKENS)
        if len(self.text) > MAX_CHARACTERS:
            check_size(sum(map(len, self.tokens)), "characters", MAX_CHARACTERS)
        if not self.text.isascii() and _SURROGATE.search(self.text):
            raise Refusal("a lone surrogate, which is not text")

    def constrained(
        self, supertags: Mapping[int, str | Sequence[str]] | None = None, spans: Sequence[tuple[int, int]] = ()
    ) -> "Sentence":
        size, given = len(self.tokens), dict(enumerate(self.supertags)) | dict(supertags or {})
        for at in given.keys() - range(size):
            raise self.place.error(f"there is no token {at} among {size}")
        spans = sorted({(start, end) for start, end in (*self.spans, *spans)}, key=lambda span: (span[0], -span[1]))
        around = [(0, size)]
        for start, end in spans:
            if not 0 <= start < end <= size:
                raise self.place.error(f"there is no span from {start} to {end} in {size} tokens")
            while around[-1][1] <= start:
                around.pop()
            if around[-1][1] < end:
                raise self.place.error(f"the spans {around[-1]} and {start, end} cross")
            around.append((start, end))
        return self._replace(supertags=[given.get(at, "") for at in range(size)] if given else (), spans=spans)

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
