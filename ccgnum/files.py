"""Finding files, and reading their lines."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from ccgnum.errors import InputError

PathLike = str | os.PathLike[str]
STDIN = "<stdin>"
MAX_LINE = 10_000_000  # characters
COMPRESSION: dict[str, Any] = {".gz": gzip, ".xz": lzma, ".bz2": bz2}
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


class LongLine(str):
    """The start of a line that is past the limit."""

    reason = f"a line of more than {MAX_LINE} characters, which is the limit"


def expand(paths: Iterable[PathLike]) -> list[Path]:
    """A folder stands for the files under it, in the order of their names. Hidden ones are passed over."""
    return [file for path in map(Path, paths) for file in _files(path, ())]


def _files(path: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    if str(path) == "-" or not path.is_dir():
        yield path
    elif (folder := path.resolve()) not in above:  # a link may lead back up
        for child in sorted(path.iterdir()):
            if not (child.name.startswith(".") or child.is_fifo() or child.is_socket()):
                yield from _files(child, (*above, folder))


def extension(path: Path) -> str:
    """The suffix that tells a file's format, under any for compression."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSION else path).suffix.lower()


def name_of(path: Path) -> str:
    """As text, whatever bytes the name has."""
    return STDIN if str(path) == "-" else os.fsencode(path).decode(errors="backslashreplace")


def _standard_input() -> IO[bytes]:
    """With a buffer of its own: a thread that waited in that of `sys.stdin` would block a fork, and Python's exit."""
    return open(0, "rb", closefd=False) if sys.stdin is sys.__stdin__ else sys.stdin.buffer


def read_lines(path: Path, encoding: str = "utf-8", cut: bool = False) -> Iterator[str]:
    """The lines of a file, or of standard input for "-", without line ends, byte-order marks or colour codes.

    A line past the limit is an error; or with `cut`, for a reader that can go on without it, a `LongLine`.
    """
    name = name_of(path)
    raw = _standard_input() if name == STDIN else COMPRESSION.get(path.suffix.lower(), io).open(path, "rb")
    advice = f"not {encoding} text; name the file's encoding with --encoding"
    number = 0
    try:
        with io.TextIOWrapper(raw, encoding, errors="surrogateescape") as file:
            pieces = iter(partial(file.readline, MAX_LINE + 1), "")
            for number, piece in enumerate(pieces, 1):
                if ("\0" in piece or not piece.isascii()) and (bad := _NOT_TEXT.search(piece)):
                    what = "a NUL, so this is " * (bad[0] == "\0")
                    raise InputError(name, number, f"column {bad.start() + 1} is {what}{advice}")
                if len(line := piece.removesuffix("\n")) <= MAX_LINE:
                    yield (_COLOUR.sub("", line) if "\x1b" in line else line).removeprefix("\ufeff")
                elif cut:
                    yield LongLine(line[:100] + "...")
                    while not piece.endswith("\n"):
                        piece = next(pieces, "\n")
                else:
                    raise InputError(name, number, LongLine.reason)
    except UnicodeError:
        raise InputError(name, number + 1, f"this is {advice}") from None
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        verb = "decompress" if path.suffix.lower() in COMPRESSION else "read"
        raise InputError(name, number + 1, f"cannot {verb} this: {error}") from None
