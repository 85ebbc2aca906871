"""The forms in which sentences come to the parser."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ccgnum.files import STDIN, name_of, read_lines
from ccgnum.formats import records, scores, supertags, tagged
from ccgnum.live import LiveLines, is_live
from ccgnum.text.layout import ends_sentence
from ccgnum.text.sentence import Sentence
from ccgnum.text.splitter import split_sentences
from ccgnum.text.tokeniser import CHUNK, split_at_spaces, tokenise

Reader = Callable[[Iterable[str], str], Iterator[Any]]


def _by_line(read_line: Callable[[str], Any], comment: Callable[[str], bool] = lambda line: False) -> Reader:
    def read(lines: Iterable[str], source: str) -> Iterator[Any]:
        for line, place in records.filled_lines(lines, source, comment):
            if CHUNK.search(line):
                yield records.attempt(read_line, line, place, partial(Sentence.refused, line))._replace(place=place)

    return read


def _conllu(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    from ccgnum.formats import conllu  # its library is slow to import

    return (Sentence(" ".join(words), words, place) for words, place in conllu.read_words(lines, source))


READERS: dict[str, Reader] = {
    "text": split_sentences,
    "lines": _by_line(tokenise),
    "tokens": _by_line(split_at_spaces),
    "tagged": _by_line(tagged.sentence, supertags.is_comment),
    "conllu": _conllu,
    "scores": _by_line(scores.from_json, records.is_comment),
}


def read_input(
    paths: Iterable[Path], kind: str, encoding: str, on_pause: Callable[[], None] | None = None
) -> Iterator[Any]:
    """The sentences, or the scores, of files. `on_pause` is called whenever a terminal or a pipe keeps it waiting."""
    for path in paths:
        name, lines = name_of(path), read_lines(path, encoding, cut=kind != "conllu")
        if not (on_pause and is_live(path)):
            yield from READERS[kind](lines, name)
            continue
        live, typed = LiveLines(lines, on_pause), name == STDIN and sys.stdin.isatty()
        if kind == "text":
            yield from split_sentences(live, name, lambda line: (typed or ends_sentence(line)) and live.paused())  # noqa: B023
        else:
            yield from READERS[kind](live, name)


def check_input(paths: Iterable[Path], kind: str, encoding: str) -> None:
    """Raise now what reading these files would raise late in a long run.

    Any text is good as text. Scores take longer to read than to parse, so only their encoding is checked.
    """
    for path in (path for path in paths if name_of(path) != STDIN and path.is_file()):
        is_structured = kind in ("tagged", "conllu")
        deque(read_input([path], kind, encoding) if is_structured else read_lines(path, encoding, cut=True), 0)
