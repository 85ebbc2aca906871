"""Checks on a command's files, before it does any work."""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO

from ccgnum.errors import CcgnumError
from ccgnum.files import expand, name_of

DASH = Path("-")


def _identity(path: Path, standard: IO[str]) -> tuple[int, int] | None:
    """Of a regular file, by whatever name or link it is reached. A dash is the one behind the standard stream."""
    with suppress(OSError):  # it doesn't exist, or the stream is an object in memory
        found = os.stat(standard.fileno() if path == DASH else path)
        return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None
    return None


def is_stdout(output: Path) -> bool:
    """Also by a name such as /dev/stdout, whose file must be added to and not replaced."""
    return output == DASH or _identity(output, sys.stdout) == (_identity(DASH, sys.stdout) or ())


def is_terminal(output: Path) -> bool:
    return output == DASH and sys.stdout.isatty()


def is_kept(output: Path) -> bool:
    """Whether records go to a file or a folder, and not to a reader who is waiting for them."""
    return bool(_identity(output, sys.stdout)) or (output != DASH and (output.is_dir() or not output.exists()))


def check_inputs(inputs: Iterable[Path | None], output: Path) -> list[Path]:
    """The input files. Fails if one is missing, or would be written to."""
    files, written = expand(filter(None, inputs)), _identity(output, sys.stdout)
    for path in files:
        if path != DASH:
            path.stat()
        if written and written == _identity(path, sys.stdin):
            raise CcgnumError(
                f"{name_of(path) if output == DASH else output} is also an input; name another output file"
            )
    return files


def check_model(name: str | None, output: Path) -> None:
    from ccgnum.model import locate

    check_inputs([locate(name)] if name else [], output)
