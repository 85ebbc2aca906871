"""Universal Dependencies' CoNLL-U."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_line

from ccgnum.errors import InputError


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


def read(lines: Iterable[str], source: str) -> Iterator[tuple[int, list[Row]]]:
    """Each sentence with the number of its first line. Multiword tokens and empty nodes are passed over."""
    for filled, block in groupby(enumerate(lines, 1), key=lambda pair: bool(pair[1].strip())):
        numbered = [(number, line.strip()) for number, line in block if filled and not line.startswith("#")]
        rows: list[Row] = []
        joined = range(0)  # the words of the last multiword token that another of its words follows
        for number, line in numbered:
            if line.count("\t") != 9:
                raise InputError(source, number, "a CoNLL-U row has 10 columns, with a tab between each two")
            try:
                row = parse_line(line.replace("  ", " "), DEFAULT_FIELDS)
            except ParseException as error:
                raise InputError(source, number, error) from None
            if isinstance(row["id"], tuple):
                joined = range(row["id"][0], row["id"][2]) if row["id"][1] == "-" else joined
                continue
            if row["id"] != len(rows) + 1:
                raise InputError(source, number, f"expected word {len(rows) + 1}; a blank line must end each sentence")
            edges = row["deps"] if isinstance(row["deps"], list) else []
            rows.append(
                Row(
                    row["form"].replace(" ", "~"),
                    row["lemma"],
                    row["upos"],
                    row["xpos"] or "",
                    row["feats"] or {},
                    (row["head"] or 0) - 1,
                    row["deprel"],
                    [(relation, head - 1) for relation, head in edges if isinstance(head, int)],
                    (row["misc"] or {}).get("SpaceAfter") != "No" and row["id"] not in joined,
                )
            )
        if rows:
            yield numbered[0][0], rows
