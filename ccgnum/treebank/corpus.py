"""Any treebank file as a stream of analysed sentences, converted to CCG where need be."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from ccgnum.errors import CcgnumError
from ccgnum.files import PathLike, expand, extension, name_of, read_lines
from ccgnum.formats import auto, conllu, json, pmb, prolog, ptb, supertags, xml
from ccgnum.grammar.rules import Rule
from ccgnum.parse import Parse, with_runners_up
from ccgnum.text.sentence import Place
from ccgnum.treebank import penn, ud
from ccgnum.treebank.backend import derive
from ccgnum.treebank.phrase import Phrase, Token, Unconvertible

Source = TypeVar("Source")
FORMATS = ("auto", "stagged", "conll", "conllu", "ptb", "json", "xml", "prolog")
_CCG_READERS = {"auto": auto.read, "stagged": supertags.read, "conll": pmb.read}
_CCG_READERS |= {"json": json.read, "xml": xml.read, "prolog": prolog.read}
_EXTENSIONS = {f".{name}": name for name in FORMATS[:-1]} | {".mrg": "ptb", ".jsonl": "json", ".pl": "prolog"}


@dataclass
class Tally:
    """How many Penn-style and UD trees were converted, and why the others were not."""

    converted: int = 0
    failures: Counter[str] = field(default_factory=Counter)

    @property
    def total(self) -> int:
        return self.converted + self.failures.total()

    def __str__(self) -> str:
        share = f"converted {self.converted:,} of {self.total:,} trees ({self.converted / max(self.total, 1):.1%})"
        return "\n".join([share, *(f"{count:8,}  {cause}" for cause, count in self.failures.most_common())])


def read_treebank(
    paths: Iterable[PathLike], format: str | None = None, encoding: str = "utf-8", tally: Tally | None = None
) -> Iterator[Parse]:
    """The sentences of files and folders. `format` overrides their extensions; `tally` counts the conversions."""
    tally = tally or Tally()
    for path in expand(paths):
        name, kind = name_of(path), format or _EXTENSIONS.get(extension(path))
        if kind not in FORMATS:
            known = ", ".join(_EXTENSIONS)
            raise CcgnumError(f"{name}: a treebank's name ends in one of {known}; or give --treebank-format")
        lines = read_lines(path, encoding)
        if kind == "ptb":
            yield from convert(ptb.read(lines, name), penn.to_phrase, name, tally)
        elif kind == "conllu":
            yield from convert(conllu.read(lines, name), ud.to_phrase, name, tally)
        else:
            yield from with_runners_up(_CCG_READERS[kind](lines, name))


def convert(
    trees: Iterable[tuple[int, Source]], reader: Callable[[Source], tuple[Phrase, list[Token]]], name: str, tally: Tally
) -> Iterator[Parse]:
    """The derivations of trees, each of which comes with its line in the file called `name`."""
    for line, tree in trees:
        try:
            parse = Parse.of(derive(*reader(tree)))
            if any(node.rule is Rule.UNKNOWN for node in parse.steps):
                raise Unconvertible("no combinator applies")
        except Unconvertible as error:
            tally.failures[str(error)] += 1
        except RecursionError:
            tally.failures["nested too deeply"] += 1
        else:
            tally.converted += 1
            parse.id, parse.place = tally.total, Place(name, line, 1)
            yield parse
