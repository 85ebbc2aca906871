"""Penn-style and UD trees through the converter, with a count of what became of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from ccgnum.errors import Refusal
from ccgnum.formats.records import within_limits
from ccgnum.grammar.category import check_length
from ccgnum.grammar.rules import Rule
from ccgnum.parse import Parse
from ccgnum.text.sentence import Place
from ccgnum.treebank.backend import derive
from ccgnum.treebank.phrase import Phrase, Token, Unconvertible

Source = TypeVar("Source")


@dataclass
class Tally:
    """How many Penn-style and UD trees were converted, and why the others were not."""

    converted: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    passed_over: list[Path] = field(default_factory=list)  # files in folders, with no treebank's extension

    @property
    def total(self) -> int:
        return self.converted + self.failures.total()

    def __str__(self) -> str:
        lines = []
        if files := self.passed_over:
            lines.append(f"files passed over for their extensions: {len(files):,}, such as {files[0]}")
        if self.total:
            lines.append(f"converted {self.converted:,} of {self.total:,} trees ({self.converted / self.total:.1%})")
        return "\n".join([*lines, *(f"{count:8,}  {cause}" for cause, count in self.failures.most_common())])


def _derivation(tree: Source, reader: Callable[[Source], tuple[Phrase, list[Token]]]) -> Parse:
    try:
        parse = Parse.of(derive(*reader(tree)))
    except RecursionError:  # each dependent of one head is a level too
        raise Refusal("a phrase has too many parts to convert") from None
    if any(node.rule is Rule.UNKNOWN for node in parse.steps):
        raise Unconvertible("no combinator applies")
    check_length(max((node.category for node in parse.steps), key=len))
    return within_limits(parse)


def convert(
    trees: Iterable[tuple[int, Source]], reader: Callable[[Source], tuple[Phrase, list[Token]]], name: str, tally: Tally
) -> Iterator[Parse]:
    """The derivations of trees, each of which comes with its line in the file called `name`."""
    for line, tree in trees:
        try:
            parse = _derivation(tree, reader)
            tally.converted += 1
        except Refusal as refusal:
            parse = Parse.skipped(str(refusal))
            tally.failures["past a limit"] += 1
        except Unconvertible as error:
            tally.failures[str(error)] += 1
            continue
        parse.id, parse.place = tally.total, Place(name, line, 1)
        yield parse
