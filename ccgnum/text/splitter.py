"""Finding the sentences of running text."""

from collections.abc import Callable, Iterable, Iterator
from unicodedata import normalize

from ccgnum.files import LongLine
from ccgnum.text.layout import passages
from ccgnum.text.sentence import Place, Sentence, locate
from ccgnum.text.tokeniser import find_tokens
from ccgnum.text.words import STARTERS, TITLES

_STOPS = frozenset(".!?…")
_CLOSERS = frozenset(["”", "’", "»", ")", "]", "''", "-RRB-"])
_EITHER_SIDE = frozenset("\"'_*“")
_OPENERS = _EITHER_SIDE | {"‘", "«", "(", "[", "``"}
_CONTINUERS = frozenset([",", ";", ":"])


class _Offsets:
    """Found when one is first wanted, which in a passage of one sentence is never."""

    def __init__(self, text: str, tokens: list[str]) -> None:
        self.text, self.tokens = text, tokens
        self.found: list[tuple[int, int]] = []

    def __getitem__(self, at: int) -> tuple[int, int]:
        self.found = self.found or locate(self.text, self.tokens)
        return self.found[at]


def split_sentences(
    lines: Iterable[str], file: str | None = None, is_last: Callable[[str], bool] | None = None
) -> Iterator[Sentence]:
    """A sentence's text runs from its first token to its last, with any line breaks between them."""
    for line, passage in passages(lines, is_last):
        if isinstance(passage[0], LongLine):
            yield Sentence.refused(passage[0], LongLine.reason)._replace(place=Place(file, line, 1))
            continue
        text = "\n".join(passage)
        tokens = find_tokens(text)
        offsets = _Offsets(text, tokens)
        first = last = line_start = 0
        for end in _ends(tokens, offsets):
            start = offsets[first][0] if first else text.index(tokens[0])
            stop = offsets[end - 1][1] if end < len(tokens) else text.rindex(tokens[-1]) + len(tokens[-1])
            if breaks := text.count("\n", last, start):
                line, line_start = line + breaks, text.rindex("\n", last, start) + 1
            yield Sentence(text[start:stop], tokens[first:end], Place(file, line, start - line_start + 1))
            first, last = end, start


def _ends(tokens: list[str], offsets: _Offsets) -> Iterator[int]:
    first = end = 0
    for at in [at for at, token in enumerate(tokens) if token[-1] in _STOPS]:
        if at < first:
            continue
        end = max(end, at + 1)  # a run of stops is passed once
        while end < len(tokens) and _closes(tokens, offsets, end):
            end += 1
        if end == len(tokens):
            break
        following = next((token for token in tokens[end : end + 4] if token not in _OPENERS), "")
        if following and _is_boundary(tokens[first : first + 3], at - first, tokens[at], following, end > at + 1):
            yield end
            first = end
    if first < len(tokens):
        yield len(tokens)


def _closes(tokens: list[str], offsets: _Offsets, at: int) -> bool:
    """Whether a token still belongs to the stop before it."""
    touches_next = at + 1 < len(tokens) and offsets[at][1] == offsets[at + 1][0] and tokens[at + 1][0].isalnum()
    if tokens[at] in _EITHER_SIDE:
        return offsets[at - 1][1] == offsets[at][0] and not touches_next
    return tokens[at] in _CLOSERS or _STOPS.issuperset(tokens[at])


def _is_boundary(opening: list[str], length: int, stop: str, following: str, closed: bool) -> bool:
    if following in _CONTINUERS or (length == 1 and opening[0].isdigit()):  # "2." numbers an item
        return False
    if stop != "." and stop[-1] in ".…":
        return following in STARTERS and stop[:-1].lower() not in TITLES and not (length == 0 and stop[0].isalpha())
    if following[0].islower() and not normalize("NFC", following)[1:2].isupper():  # "iPhones" can start a sentence
        first_word = next((token for token in opening if token[0].isalpha()), "")
        return first_word.islower() and not closed
    return not (closed and following in ("--", "—", "–"))
