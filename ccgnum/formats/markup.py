"""Text within XML, SVG and HTML."""

import html
import re
from collections.abc import Iterable

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_FORBIDDEN = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]")  # XML has no way to write these


def escape(text: object) -> str:
    return _FORBIDDEN.sub("\ufffd", html.escape(str(text)))


def escape_all(words: Iterable[str]) -> list[str]:
    return escape("\n".join(words)).split("\n")
