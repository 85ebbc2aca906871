"""Writing a file so that a failure leaves the old one whole."""

import gzip
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

from ccgnum.errors import CcgnumError
from ccgnum.files import COMPRESSION, PathLike

_partial_files: set[Path] = set()


def check_writable(path: PathLike) -> None:
    """Renaming would replace even a file that is protected from writing."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise CcgnumError(f"{path}: this is a folder; name a file")
    if not target.parent.is_dir():
        raise CcgnumError(f"{path}: there is no folder {Path(path).parent}")
    if not all(os.access(each, os.W_OK) for each in (target.parent, target) if each.exists()):
        raise CcgnumError(f"{path}: you have no permission to write there")


def _compressing(file: IO[bytes], suffix: str) -> Any:
    if suffix == ".gz":  # by default its header would hold the time, and the partial file's name
        return gzip.GzipFile("", "wb", 6, file, mtime=0)
    return COMPRESSION[suffix].open(file, "wb") if suffix in COMPRESSION else nullcontext(file)


@contextmanager
def replacing(path: PathLike, compress: bool = True) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete. A name such as `a.gz` compresses it."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.part")
    try:
        if Path(path).is_char_device() or Path(path).is_fifo():  # these can't be replaced
            with open(path, "wb") as device:
                yield device
            return
        check_writable(path)
        _partial_files.add(partial)
        with open(partial, "xb") as file:
            if target.exists():
                partial.chmod(target.stat().st_mode)
            with _compressing(file, Path(path).suffix.lower() * compress) as stream:
                yield stream
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):
            error.filename = os.fspath(path)
        raise
    finally:
        if os.path.exists(partial):
            partial.unlink()
        _partial_files.discard(partial)


def discard_partial_files() -> None:
    """For a process that is about to end without unwinding."""
    for partial in list(_partial_files):
        partial.unlink(missing_ok=True)
