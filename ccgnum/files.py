"""Reading text from files, and writing files so that a failure leaves the old one whole."""

import gzip
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import IO, Any

from ccgnum.errors import CcgnumError, InputError

PathLike = str | os.PathLike[str]
STDIN = "<stdin>"
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


def expand(paths: Iterable[PathLike]) -> list[Path]:
    """A folder stands for the files under it, in the order of their names. Hidden ones are passed over."""
    files: list[Path] = []
    for path in map(Path, paths):
        if path.is_dir():
            inside = (file for file in sorted(path.rglob("*")) if file.is_file())
            files += [file for file in inside if not any(part[0] == "." for part in file.relative_to(path).parts)]
        else:
            files.append(path)
    return files


def extension(path: Path) -> str:
    """The suffix that tells a file's format, under any for compression."""
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


def name_of(path: Path) -> str:
    return STDIN if str(path) == "-" else str(path)


def _standard_input() -> IO[bytes]:
    """With a buffer of its own: a thread that waited in that of `sys.stdin` would block a fork, and Python's exit."""
    return open(0, "rb", closefd=False) if sys.stdin is sys.__stdin__ else sys.stdin.buffer


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a file, or of standard input for "-", without line ends, byte-order marks or colour codes."""
    name = name_of(path)
    raw = _standard_input() if name == STDIN else _OPENERS.get(path.suffix.lower(), open)(path, "rb")
    advice = f"not {encoding} text; name the file's encoding with --encoding"
    number = 0
    try:
        with io.TextIOWrapper(raw, encoding, errors="surrogateescape") as file:
            for number, line in enumerate(file, 1):
                if bad := _NOT_TEXT.search(line):
                    what = "a NUL, so this is " * (bad[0] == "\0")
                    raise InputError(name, number, f"column {bad.start() + 1} is {what}{advice}")
                line = _COLOUR.sub("", line) if "\x1b" in line else line
                yield line.removesuffix("\n").removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(name, number + 1, f"this is {advice}") from None
    except (EOFError, lzma.LZMAError, gzip.BadGzipFile, zlib.error) as error:
        raise CcgnumError(f"{name}: cannot decompress: {error}") from None


@contextmanager
def replacing(path: PathLike) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete. A `.gz` or `.xz` name compresses it."""
    if Path(path).exists() and not Path(path).is_file():  # a device or a pipe can't be replaced
        with open(path, "wb") as device:
            yield device
        return
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise CcgnumError(f"{path}: there is no folder {Path(path).parent}")
    partial = target.with_name(f".{target.name}.{token_hex(4)}.part")
    try:
        with open(partial, "xb") as file:
            if target.exists():
                partial.chmod(target.stat().st_mode)
            if opener := _OPENERS.get(target.suffix.lower()):
                with opener(file, "wb") as compressed:
                    yield compressed
            else:
                yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
