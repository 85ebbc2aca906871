"""The Parallel Meaning Bank's CoNLL: a token a row, with its supertag in the fifth column."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ccgnum.errors import CcgnumError, InputError
from ccgnum.grammar.category import Category
from ccgnum.parse import NO_POS, Parse
from ccgnum.text.sentence import Place


def _is_comment(line: str) -> bool:
    return line.startswith("#") and (line[1:2] == " " or line.startswith("###") or "\t" not in line)


def read(lines: Iterable[str], source: str) -> Iterator[Parse]:
    """The format has no POS tags. Its semantic tags are no stand-in for them, and are passed over."""
    count = 0
    for filled, block in groupby(enumerate(lines, 1), key=lambda pair: bool(pair[1].strip())):
        rows = [(number, line.split("\t")) for number, line in block if filled and not _is_comment(line)]
        tags = []
        for number, row in rows:
            try:
                if len(row) < 5 or not row[0].strip():
                    raise CcgnumError("expected a token, and its category in the fifth column, with tabs between")
                tags.append(Category(row[4]))
            except CcgnumError as error:
                raise InputError(source, number, error) from None
        if rows:
            count += 1
            words = ["~".join(row[0].split()) for _, row in rows]
            yield Parse(words, [NO_POS] * len(words), tags, id=count, place=Place(source, rows[0][0], 1))
