"""The forms in which sentences come to the parser."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from ccgnum.errors import CcgnumError
from ccgnum.files import STDIN, name_of, read_lines
from ccgnum.formats import scores
from ccgnum.formats.supertags import fields
from ccgnum.grammar.category import Category
from ccgnum.live import LiveLines, is_live
from ccgnum.text.layout import ends_sentence
from ccgnum.text.sentence import Place, Sentence
from ccgnum.text.splitter import split_sentences
from ccgnum.text.tokeniser import CHUNK, split_at_spaces, tokenise

Reader = Callable[[Iterable[str], str], Iterator[Any]]
_PLUS = re.compile(r"\+(?![^\[]*\])")  # outside any feature


def _by_line(read_line: Callable[[str, Place], Sentence]) -> Reader:
    def read(lines: Iterable[str], source: str) -> Iterator[Sentence]:
        numbered = enumerate(lines, 1)
        return (read_line(line, Place(source, number, 1)) for number, line in numbered if CHUNK.search(line))

    return read


def _tagged(line: str, place: Place) -> Sentence:
    """Square brackets that stand alone mark a span, and a plus sign parts the categories that a word may have."""
    items: list[list[str]] = []
    opened, spans = [], []
    try:
        for chunk in CHUNK.findall(line):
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
        supertags = [[Category(name) for name in _PLUS.split("".join(item[2:])) if name] for item in items]
    except CcgnumError as error:
        raise place.error(error) from None
    sentence = Sentence.of([item[0] for item in items])
    return sentence._replace(place=place, pos=[item[1] for item in items], supertags=supertags).constrained(None, spans)


def _conllu(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    from ccgnum.formats import conllu  # its library is slow to import

    for number, rows in conllu.read(lines, source):
        yield Sentence.of([row.form for row in rows])._replace(place=Place(source, number, 1))


READERS: dict[str, Reader] = {
    "text": split_sentences,
    "lines": _by_line(tokenise),
    "tokens": _by_line(split_at_spaces),
    "tagged": _by_line(_tagged),
    "conllu": _conllu,
    "scores": scores.read,
}


def read_input(
    paths: Iterable[Path], kind: str, encoding: str, on_pause: Callable[[], None] | None = None
) -> Iterator[Any]:
    """The sentences, or the scores, of files. `on_pause` is called whenever a terminal or a pipe keeps it waiting."""
    for path in paths:
        name, lines = name_of(path), read_lines(path, encoding)
        if not (on_pause and is_live(path)):
            yield from READERS[kind](lines, name)
            continue
        live, typed = LiveLines(lines, on_pause), name == STDIN and sys.stdin.isatty()
        if kind == "text":
            yield from split_sentences(live, name, lambda line: (typed or ends_sentence(line)) and live.paused())  # noqa: B023
        else:
            yield from READERS[kind](live, name)
