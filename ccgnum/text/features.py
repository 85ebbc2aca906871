"""What the network sees of a word."""

import re
import unicodedata

from ccgnum.text.escapes import unescape

FEATURES = 9  # of each word
_MARKS = str.maketrans(
    {**dict.fromkeys("‘’`´ʼ", "'"), **dict.fromkeys("“”„«»", '"'), **dict.fromkeys("‐‑−", "-"), "—": "--"}
    | dict.fromkeys("\u00ad\u200c\u200d\u2060\ufe0f")
)
_SPELLINGS = {"''": '"', "---": "--"}
_DIGIT = re.compile(r"\d")
_REPEAT = re.compile(r"(.)\1\1+")


def standardise(word: str) -> str:
    """One spelling for what is typeset in several ways: quotes, dashes, accents, ligatures, bracket names."""
    if not word.isalnum() or not word.isascii():
        word = unicodedata.normalize("NFKC", unescape(word).replace("\\/", "/").translate(_MARKS))
    return _SPELLINGS.get(word, word)


def capitalised(word: str) -> str:
    """Unlike `str.capitalize`, this leaves the rest of the word as it is."""
    return word[:1].upper() + word[1:]


def features(word: str) -> list[str]:
    """The word in lower case, its shape, its affixes, and what follows its last hyphen."""
    word = standardise(word)
    shape = "".join("X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in word[:24])
    lower = _DIGIT.sub("0", word.lower())
    return [
        "w " + lower,
        "c " + _REPEAT.sub(r"\1\1", shape)[:8],
        "p " + lower[:2],
        "P " + lower[:4],
        "1 " + lower[-1:],
        "2 " + lower[-2:],
        "3 " + lower[-3:],
        "4 " + lower[-4:],
        "w " + lower.rpartition("-")[2] if "-" in lower[1:-1] else "",
    ]
