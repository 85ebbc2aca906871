"""CCGbank's PARG files: the dependencies of each sentence, without the sentence."""

import re
from collections.abc import Iterable

from ccgnum.errors import CcgnumError
from ccgnum.formats.records import filled_lines
from ccgnum.grammar.category import Category
from ccgnum.grammar.dependencies import Dependency

_OPENING = re.compile(r'<s id="([^"]+)"')
_ROW = re.compile(r"(\d{1,9})\s+(\d{1,9})\s+(\S+)\s+(\d{1,9})(?:\s|$)")  # argument, head, category, slot


def read(lines: Iterable[str], source: str) -> dict[str, list[Dependency]]:
    """By sentence ID."""
    sentences: dict[str, list[Dependency]] = {}
    current: list[Dependency] | None = None
    for line, place in filled_lines(map(str.strip, lines), source):
        if opening := _OPENING.match(line):
            current = sentences[opening[1]] = []
        elif line in ("<\\s>", "</s>"):
            current = None
        else:
            try:
                row = _ROW.match(line)
                if row is None or current is None:
                    raise CcgnumError('expected <s id="...">, or an argument, a head, a category and a slot after one')
                current.append(Dependency(int(row[2]), Category(row[3]), int(row[4]), int(row[1])))
            except CcgnumError as error:
                raise place.error(error) from None
    return sentences
