"""Which line breaks end a passage, and which only wrap it."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from unicodedata import normalize

from ccgnum.files import LongLine
from ccgnum.text.tokeniser import CHUNK, find_tokens
from ccgnum.text.words import STARTERS

_ENDS_SENTENCE = re.compile(r"""[.!?…]["'”’»)\]_*]*$""")
_HAS_STOP = re.compile(r"""[.!?…]["'”’»)\]_*]*(?: |$)|[:;]$""")
_STOP_WITHIN = re.compile(r"[.!?]\S? ")
_RUNS_ON = re.compile(r"(?:,|(?<!\S)(?:the|a|an|of|and|or|but|than|whose|its|their))$")
_BULLET = re.compile(r"(?:[-*•‣–]|\d{1,2}[.)]|\(?[a-z]\))\s")
_NARROWEST, _WIDEST = 30, 135  # columns at which text gets wrapped
_SLACK = 0.85  # typists and proportional fonts wrap a little short of the margin
_ENOUGH_LINES, _MOST_LINES = 60, 2000  # to judge a layout by; and to hold before giving up on finding an end


def passages(lines: Iterable[str], is_last: Callable[[str], bool] | None = None) -> Iterator[tuple[int, list[str]]]:
    """Runs of lines that no sentence crosses, each with the number of its first line.

    `is_last` may end a run at a line, without a look at the next.
    """
    block: list[str] = []
    number = 0
    for number, line in enumerate(lines, 1):
        if isinstance(line, LongLine):
            yield from _divide(block, number - len(block))
            yield number, [line]
            block = []
            continue
        filled = bool(CHUNK.search(line))
        if filled:
            block.append(line)
        ends = len(block) >= _MOST_LINES or (len(block) >= _ENOUGH_LINES and _ends_paragraph(block))
        if block and (ends or not filled or len(line) > 20 * _WIDEST or (is_last and is_last(line))):
            yield from _divide(block, number + filled - len(block))
            block = []
    yield from _divide(block, number + 1 - len(block))


def _plain(line: str) -> str:
    """As it looks: with each accent on its letter, and no-break spaces as spaces."""
    return line if line.isascii() else normalize("NFC", line).replace("\u00a0", " ").replace("\u200b", " ")


def ends_sentence(line: str) -> bool:
    """Whether a line ends in a stop that is no abbreviation's."""
    end = _ENDS_SENTENCE.search(line := _plain(line).rstrip()[-40:])
    return bool(end) and not any(token[-1] == "." and token[0].isalpha() for token in find_tokens(line)[-2:])


def _ends_paragraph(block: list[str]) -> bool:
    line = _plain(block[-1]).rstrip()
    return bool(_ENDS_SENTENCE.search(line[-8:])) and line.rpartition(" ")[2][:1].islower() and "." not in line[-5:-1]


def _divide(block: list[str], number: int) -> Iterator[tuple[int, list[str]]]:
    if not block:
        return
    seen = [_plain(line).rstrip() for line in block]
    lines, width = [line.lstrip() for line in seen], max(map(len, seen))
    full = [
        _NARROWEST <= width <= _WIDEST and len(line) + 1 + len(following.partition(" ")[0]) > _SLACK * width
        for line, following in zip(seen, lines[1:], strict=False)
    ]
    stops = sum(bool(_HAS_STOP.search(line)) for line in lines)
    is_list = len(lines) > 2 and all(line[0].isupper() and not _STOP_WITHIN.search(line) for line in lines)
    is_prose = stops * 12 >= len(lines) and not is_list
    start = 0
    for at, (line, following) in enumerate(pairwise(lines)):
        if not _wraps(line, following, full[at], is_prose, lines[start][:1].islower()):
            yield number + start, block[start : at + 1]
            start = at + 1
    yield number + start, block[start:]


def _wraps(line: str, following: str, full: bool, is_prose: bool, in_lower_case: bool) -> bool:
    if _BULLET.match(following) and (not full or line.endswith((".", ":")) or _BULLET.match(line)):
        return False
    if _RUNS_ON.search(line[-8:]) and (full or line[-1] != "," or not following[:1].isupper()):
        return True
    if following[:1].islower() and not in_lower_case:
        return is_prose or full
    starts_afresh = line[-1].isalnum() and following.partition(" ")[0] in STARTERS - {"I"}
    return full and is_prose and not starts_afresh and not _is_title(line)


def _is_title(line: str) -> bool:
    words = [word for word in line.split() if len(word) > 3]
    return line[-1:].isalnum() and len(words) > 2 and "," not in line and not any(word[0].islower() for word in words)
