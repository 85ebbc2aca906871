"""English tokens, in the convention of the training data: the Penn Treebank's, with hyphenated words kept whole."""

import re
from itertools import chain

import regex

from ccgnum.text.sentence import Sentence
from ccgnum.text.words import ABBREVIATIONS, BEFORE_NUMBERS, FUSED

# White space, zero-width spaces, direction marks and control characters all separate tokens.
CHUNK = re.compile(r"[^\s\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]+")

_PART = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u00ad\u200c\u200d\u2060]*+"
_TOKEN = regex.compile(
    r"""
      (?:https?://|ftp://|www\.)[^<>"“”]*[\w/=#]                # URL
    | \w[\w.+-]{0,63}@\w[\w-]*+(?:\.\w[\w-]*+)+                 # e-mail address
    | -[LR][RCS]B-                                              # a bracket, as treebanks name it
    | ^[:;]-?[()DP]$                                            # emoticon
    | (?<=^|[(\[“]|^["‘'])                                      # only where a word can start:
      (?: [-−+]\d[\d.,]*(?<=\d) | [@#]\p{L}\w*+                 #   -5, @name, #topic
        | \.[\p{Ll}\d][\p{Ll}\p{M}\d]*+ | ['’](?:\d0s|em|til|n['’])(?!\w)  #   .com, .5, '90s
        | (?:US|A|C|HK|NZ)\$ | \p{L}\p{M}*+(?:\+\+|\#)(?!\w) )  #   US$, C++
    | (?P<word> PART
        (?: (?: [-‐‑/&'’ʼ_] | \.- | (?<=\d)[,:–](?=\d)
              | \.(?!(?<=(?:\p{Ll}\p{M}*){2}\.)\p{Lu}\p{M}*\p{Ll}) )  # a stop, unless a sentence ends with no space
            PART )*+ )
    | \.{2,} | -{2,} | [!?]++ | `` | '' | \*++ | _++ | =++
    | \p{Regional_Indicator}{2} | \X                            # to find a flag's start, \X would count back
    """.replace("PART", _PART),  # a call to a group would take quadratic time
    regex.VERBOSE,
)
_CLITIC = regex.compile(r"(?i)(?<=\w)(?:n['’ʼ]t|['’ʼ](?:s|m|d|re|ve|ll))$")
_LONE_CLITIC = regex.compile(r"(?i)['’ʼ](?:s|m|d|re|ve|ll)(?!\w)")
_INITIALS = regex.compile(r"(?:\p{L}\p{M}*\.)+\p{L}\p{M}*|[A-HJ-Z]")
_STOP_BEFORE_NUMBER = re.compile(r"\.\s+\d")
_REMEMBERED, _LONGEST_REMEMBERED = 50_000, 40


def _is_abbreviation(word: str, before_number: bool) -> bool:
    lower = word.lower()
    return lower in ABBREVIATIONS or (before_number and lower in BEFORE_NUMBERS) or bool(_INITIALS.fullmatch(word))


def _split(chunk: str, before_number: bool) -> tuple[str, ...]:
    """The tokens of a run of characters with no space in it. Together they spell the run."""
    tokens: list[str] = []
    at = 0
    while at < len(chunk):
        match = _LONE_CLITIC.match(chunk, at) or _TOKEN.match(chunk, at)
        assert match
        token, at = match[0], match.end()
        if match.lastgroup != "word":
            tokens.append(token)
        elif chunk[at : at + 1] == "." and chunk[at : at + 3] != "..." and _is_abbreviation(token, before_number):
            tokens.append(token + ".")
            at += 1
        elif chunk[at : at + 2] == "-":  # suspended, as in "pre- and post-war"
            tokens.append(token + "-")
            at += 1
        else:
            tokens += _split_clitics(token)
    return tuple(tokens)


def _split_clitics(word: str) -> list[str]:
    if cut := FUSED.get(word.lower()) if word != "IM" else 0:
        return [word[:cut], word[cut:]]
    clitics: list[str] = []
    while len(clitics) < 3 and (match := _CLITIC.search(word)):
        word, clitics = word[: match.start()], [match[0], *clitics]
    return [word, *clitics]


class _Remembered(dict[str, tuple[str, ...]]):
    """The tokens of chunks that come before no number."""

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        is_plain = chunk.isalpha() and chunk.isascii() and chunk.lower() not in FUSED
        tokens = (chunk,) if is_plain else _split(chunk, False)
        if len(self) >= _REMEMBERED:
            self.clear()
        if len(chunk) <= _LONGEST_REMEMBERED:
            self[chunk] = tokens
        return tokens


_tokens_of = _Remembered().__getitem__


def chunks(text: str) -> list[str]:
    """The runs of characters between spaces."""
    return text.split() if text.isprintable() else CHUNK.findall(text)


def find_tokens(text: str) -> list[str]:
    """As they are written."""
    found = chunks(text)
    if not _STOP_BEFORE_NUMBER.search(text):
        return list(chain.from_iterable(map(_tokens_of, found)))
    pairs = zip(found, [*found[1:], ""], strict=True)
    return [
        t for c, after in pairs for t in (_split(c, True) if c[-1] == "." and after[:1].isdigit() else _tokens_of(c))
    ]


def tokenise(text: str) -> Sentence:
    """A string that is known to be one sentence."""
    return Sentence(text, find_tokens(text))


def split_at_spaces(text: str) -> Sentence:
    """A sentence that is already tokenised."""
    return Sentence(text, chunks(text))
