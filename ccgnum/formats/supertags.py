"""C&C's `word|POS|category`, a sentence a line."""

from collections.abc import Iterable, Iterator

from ccgnum.errors import CcgnumError, InputError
from ccgnum.grammar.category import Category
from ccgnum.parse import Parse
from ccgnum.text.escapes import unescape
from ccgnum.text.sentence import Place

_BAR = "-BAR-"


def fields(item: str) -> list[str]:
    """An item's word, then its POS tag and its category as far as it has them. A word may hold bars."""
    word, *rest = item[1:].rsplit("|", 2)
    return [(item[0] + word).replace(_BAR, "|"), *rest]


def read(lines: Iterable[str], source: str) -> Iterator[Parse]:
    count = 0
    for number, line in enumerate(lines, 1):
        items = line.split()
        if not items or (line.startswith("#") and "|" not in items[0]):
            continue
        count += 1
        parse = Parse([], [], [], id=count, place=Place(source, number, 1))
        for item in items:
            try:
                parts = fields(item)
                if len(parts) < 3 or not parts[1]:
                    raise CcgnumError(f"'{item}' is not word|POS|category")
                parse.supertags.append(Category(parts[2]))
            except CcgnumError as error:
                raise InputError(source, number, error) from None
            parse.tokens.append(unescape(parts[0]))
            parse.pos.append(parts[1])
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
    return " ".join(f"{word.replace('|', _BAR)}|{pos}|{category}" for word, pos, category in items) + "\n"
