"""The Parallel Meaning Bank's CoNLL: a token a row, with its supertag in the fifth column."""

from collections.abc import Iterable, Iterator
from functools import partial

from ccgnum.errors import CcgnumError, InputError, Refusal
from ccgnum.formats.records import analysed, blocks, is_comment, joined
from ccgnum.grammar.category import Category
from ccgnum.parse import NO_POS, Parse


def _is_comment(line: str) -> bool:
    return is_comment(line) and (line.lstrip().startswith(("# ", "###")) or "\t" not in line)


def _sentence(source: str, rows: list[tuple[int, str]]) -> Parse:
    parse = Parse([], [NO_POS] * len(rows), [])
    for number, line in rows:
        try:
            if len(row := line.split("\t")) < 5 or not row[0].strip():
                raise CcgnumError("expected a token, and its category in the fifth column, with tabs between")
            parse.supertags.append(Category(row[4]))
        except Refusal:
            raise
        except CcgnumError as error:
            raise InputError(source, number, error) from None
        parse.tokens.append(joined(row[0]))
    return parse


def read(lines: Iterable[str], source: str) -> Iterator[Parse]:
    """The format has no POS tags. Its semantic tags are no stand-in for them, and are passed over."""
    for count, (rows, place) in enumerate(blocks(lines, source, _is_comment), 1):
        parse = analysed(partial(_sentence, source), rows, place)
        parse.id = count
        yield parse
