"""Universal Dependencies' CoNLL-U."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_line

from ccgnum.errors import InputError
from ccgnum.formats.records import blocks, joined
from ccgnum.text.sentence import Place


class Row(NamedTuple):
    """A syntactic word. Heads count from 0, and the root's is -1."""

    form: str
    lemma: str
    upos: str
    xpos: str
    features: dict[str, str]
    head: int
    relation: str
    enhanced: list[tuple[str, int]]
    space_after: bool


def _words(rows: list[tuple[int, str]], source: str, fields: Sequence[str]) -> Iterator[tuple[Any, bool]]:
    """Each word's fields, and whether its multiword token goes on after it. Empty nodes are passed over."""
    count, within = 0, range(0)
    for number, line in rows:
        if (line := line.strip()).count("\t") != 9:
            raise InputError(source, number, "a CoNLL-U row has 10 columns, with a tab between each two")
        try:
            row = parse_line("\t".join(map(joined, line.split("\t"))) if " " in line else line, fields)
        except (ParseException, ValueError) as error:
            raise InputError(source, number, error) from None
        if isinstance(row["id"], tuple):
            within = range(row["id"][0], row["id"][2]) if row["id"][1] == "-" else within
            continue
        if row["id"] != (count := count + 1):
            raise InputError(source, number, f"expected word {count}; a blank line must end each sentence")
        row["form"] = joined(row["form"])
        if not row["form"]:
            raise InputError(source, number, "the word's second column is empty")
        yield row, count in within


def read_words(lines: Iterable[str], source: str) -> Iterator[tuple[list[str], Place]]:
    for rows, place in blocks(lines, source):
        if words := [row["form"] for row, _ in _words(rows, source, DEFAULT_FIELDS[:2])]:
            yield words, place


def _row(row: Any, goes_on: bool) -> Row:
    edges = row["deps"] if isinstance(row["deps"], list) else []
    return Row(
        row["form"],
        row["lemma"],
        row["upos"],
        row["xpos"] or "",
        row["feats"] or {},
        max(row["head"] or 0, 0) - 1,
        row["deprel"],
        [(relation, head - 1) for relation, head in edges if isinstance(head, int)],
        (row["misc"] or {}).get("SpaceAfter") != "No" and not goes_on,
    )


def read(lines: Iterable[str], source: str) -> Iterator[tuple[int, list[Row]]]:
    """Each sentence with the number of its first line."""
    for rows, _ in blocks(lines, source):
        if words := [_row(*each) for each in _words(rows, source, DEFAULT_FIELDS)]:
            yield rows[0][0], words
