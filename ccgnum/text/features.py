"""What the network sees of a word."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby

from ccgnum.text.escapes import unescape

_MARKS = str.maketrans(
    {**dict.fromkeys("‘’`´ʼ", "'"), **dict.fromkeys("“”„«»", '"'), **dict.fromkeys("‐‑−", "-"), "—": "--"}
    | dict.fromkeys("\u00ad\u200c\u200d\u2060\ufe0f")
)
_SPELLINGS = {"''": '"', "---": "--"}
_DIGIT = re.compile(r"\d")
_REPEAT = re.compile(r"(.)\1\1+")


class _Classes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        c = chr(code)
        return self.setdefault(code, "X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c)


_CLASSES = _Classes()


@lru_cache(maxsize=1 << 12)
def _shape(classes: str) -> str:
    return "c " + _REPEAT.sub(r"\1\1", classes)[:8]


def standardise(word: str) -> str:
    """One spelling for what is typeset in several ways: quotes, dashes, accents, ligatures, bracket names."""
    if not word.isalnum() or not word.isascii():
        word = unicodedata.normalize("NFKC", unescape(word).replace("\\/", "/").translate(_MARKS))
    return _SPELLINGS.get(word, word)


def capitalised(word: str) -> str:
    """Unlike `str.capitalize`, this leaves the rest of the word as it is."""
    return word[:1].upper() + word[1:]


def normalised(word: str, digit: str = "0") -> str:
    """In lower case, with one sign for every digit."""
    return _DIGIT.sub(digit, standardise(word).lower())


def features(word: str) -> list[str]:
    """The word in lower case, its shape, its affixes, and what follows its last hyphen."""
    word = standardise(word)
    lower = word.lower() if word.isalpha() else _DIGIT.sub("0", word.lower())
    return [
        "w " + lower,
        _shape(word[:24].translate(_CLASSES)),
        "p " + lower[:2],
        "P " + lower[:4],
        "1 " + lower[-1:],
        "2 " + lower[-2:],
        "3 " + lower[-3:],
        "4 " + lower[-4:],
        "w " + lower.rpartition("-")[2] if "-" in lower[1:-1] else "",
    ]


def _supertag_window(word: str) -> list[str]:
    lower = normalised(word, "@")
    return ["w " + lower, "2 " + lower[-2:], "c " + "aA"[word[:1].isupper()]]


def _pos_window(word: str) -> list[str]:
    lower = normalised(word, "@")
    classes = ("A" if c.isupper() else "a" if c.islower() else "9" if c.isdigit() else "*" for c in standardise(word))
    shape = "".join(each for each, _ in groupby(classes))
    return ["w " + lower, "c " + shape, "2 " + lower[-2:], "3 " + lower[-3:], "p " + lower[:2]]


# The first feature is always the word. All but "affixes" are those of Vaswani et al. (2016).
SCHEMES: dict[str, Callable[[str], list[str]]] = {
    "affixes": features,
    "words": lambda word: ["w " + normalised(word, "@")],
    "supertag-window": _supertag_window,
    "pos-window": _pos_window,
}
