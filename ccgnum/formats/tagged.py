"""Input with POS tags, and with any control over its parse: `Time| flies|NNS|N+NP like| [ an| arrow| ]`."""

import re

from ccgnum.errors import CcgnumError
from ccgnum.formats.supertags import fields
from ccgnum.grammar.category import Category
from ccgnum.text.sentence import Sentence
from ccgnum.text.tokeniser import chunks

_PLUS = re.compile(r"(?:[^+\[]++|\[[^\]]*+\]?)++")  # what lies between plus signs that are outside any feature


def sentence(line: str) -> Sentence:
    """Square brackets that stand alone mark a span, and a plus sign parts the categories that a word may have."""
    items: list[list[str]] = []
    opened, spans = [], []
    for chunk in chunks(line):
        if chunk == "[":
            opened.append(len(items))
        elif chunk == "]" and opened:
            spans.append((opened.pop(), len(items)))
        elif len(item := fields(chunk)) < 2:
            raise CcgnumError(f"'{item[0]}' is not word|POS or word|POS|category")
        else:
            items.append(item)
    if opened:
        raise CcgnumError("a span that [ opens is not closed")
    words = [item[0] for item in items]
    given = {at: [*map(Category, _PLUS.findall(item[2]))] for at, item in enumerate(items) if len(item) > 2}
    return Sentence(" ".join(words), words, pos=[item[1] for item in items]).constrained(given, spans)
