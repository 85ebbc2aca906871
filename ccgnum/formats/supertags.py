"""C&C's `word|POS|category`, a sentence a line."""

from collections.abc import Iterable, Iterator

from ccgnum.errors import CcgnumError
from ccgnum.formats import records
from ccgnum.grammar.category import Category
from ccgnum.parse import Parse
from ccgnum.text.escapes import unescape

_BAR = "-BAR-"


def fields(item: str) -> list[str]:
    """An item's word, then its POS tag and its category as far as it has them. A word may hold bars."""
    word, *rest = item[1:].rsplit("|", 2)
    return [(item[0] + word).replace(_BAR, "|"), *rest]


def is_comment(line: str) -> bool:
    return records.is_comment(line) and "|" not in line.split(None, 1)[0]


def _sentence(line: str) -> Parse:
    parse = Parse([], [], [])
    for item in line.split():
        if len(parts := fields(item)) < 3 or not parts[1]:
            raise CcgnumError(f"'{item}' is not word|POS|category")
        parse.tokens.append(unescape(parts[0]))
        parse.pos.append(parts[1].replace(_BAR, "|"))
        parse.supertags.append(Category(parts[2]))
    return parse


def read(lines: Iterable[str], source: str) -> Iterator[Parse]:
    for count, (line, place) in enumerate(records.filled_lines(lines, source, is_comment), 1):
        parse = records.analysed(_sentence, line, place)
        parse.id = count
        yield parse


def write(parse: Parse) -> str:
    """With alternatives, a word a line: its POS tag, then each likely category and its probability, between tabs."""
    if parse.alternatives:
        rows = (
            "\t".join([word, pos, *(f"{category}\t{probability:.4g}" for category, probability in choices)])
            for word, pos, choices in zip(parse.tokens, parse.pos, parse.alternatives, strict=True)
        )
        return "\n".join(rows) + "\n\n"
    items = zip(parse.tokens, parse.pos, parse.supertags, strict=True)
    return " ".join(f"{word.replace('|', _BAR)}|{pos.replace('|', _BAR)}|{tag}" for word, pos, tag in items) + "\n"
