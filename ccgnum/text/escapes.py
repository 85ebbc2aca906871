"""The Penn Treebank's names for characters that treebank formats reserve."""

import re

_NAMES = {
    "(": "-LRB-",
    ")": "-RRB-",
    "{": "-LCB-",
    "}": "-RCB-",
    "[": "-LSB-",
    "]": "-RSB-",
    "<": "-LAB-",
    ">": "-RAB-",
}
_CHARACTERS = {name: character for character, name in _NAMES.items()}
_NAME = re.compile("|".join(_CHARACTERS))
_RESERVED = re.compile("[(){}<>]")


def escape(text: str) -> str:
    return _RESERVED.sub(lambda match: _NAMES[match[0]], text)


def unescape(text: str) -> str:
    return _NAME.sub(lambda match: _CHARACTERS[match[0]], text) if "B-" in text else text
