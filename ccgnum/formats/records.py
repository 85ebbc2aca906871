"""What all readers do alike: number the lines, pass over comments, and name or skip a record that can't be taken."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any, TypeVar

from ccgnum.errors import CcgnumError, InputError, Refusal, check_size
from ccgnum.files import LongLine
from ccgnum.grammar.derivation import depth
from ccgnum.parse import Parse
from ccgnum.text.sentence import Place

Record = TypeVar("Record")
MAX_WORDS, MAX_DEPTH = 1000, 500  # of a sentence in a treebank, and of its derivation


def is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def filled_lines(
    lines: Iterable[str], source: str, comment: Callable[[str], bool] = is_comment
) -> Iterator[tuple[str, Place]]:
    return (
        (line, Place(source, number, 1))
        for number, line in enumerate(lines, 1)
        if line and not line.isspace() and not comment(line)
    )


def blocks(
    lines: Iterable[str], source: str, comment: Callable[[str], bool] = is_comment
) -> Iterator[tuple[list[tuple[int, str]], Place]]:
    """The numbered rows between blank lines."""
    for filled, block in groupby(enumerate(lines, 1), key=lambda pair: bool(pair[1].strip())):
        if rows := [(number, line) for number, line in block if filled and not comment(line)]:
            yield rows, Place(source, rows[0][0], 1)


def attempt(read: Callable[[Any], Record], text: Any, place: Place, refused: Callable[[str], Record]) -> Record:
    """What `read` makes of a record's text; or past a limit, what `refused` makes of the reason."""
    try:
        return refused(text.reason) if isinstance(text, LongLine) else read(text)
    except Refusal as refusal:
        return refused(str(refusal))
    except InputError:
        raise
    except CcgnumError as error:
        raise place.error(error) from None


def within_limits(parse: Parse) -> Parse:
    check_size(len(parse.tokens), "words", MAX_WORDS)
    if len(parse.steps) > MAX_DEPTH:
        check_size(depth(parse.steps), "levels in a derivation", MAX_DEPTH)
    return parse


def analysed(read: Callable[[Any], Parse], text: Any, place: Place) -> Parse:
    """A sentence of a treebank."""
    parse = attempt(lambda text: within_limits(read(text)), text, place, Parse.skipped)
    parse.place = place
    return parse


def joined(text: str) -> str:
    """A word, a tag or a name with spaces inside, as the Parallel Meaning Bank writes it: `New~York`."""
    return "~".join(text.split())


def identifier(text: str) -> int | str:
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 19 else joined(text)


def rank(value: object) -> int:
    number = identifier(str(value))
    if not isinstance(number, int):
        raise CcgnumError(f"'{value}' is not a rank")
    return number
