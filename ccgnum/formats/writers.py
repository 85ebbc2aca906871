"""The output formats by name.

A format's module has `write`, from a parse to its record; or `write_all`, if that record holds the runners-up too. The
records of a document stand between the module's `HEAD` and `TAIL`, or else go through its `document`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ccgnum.errors import CcgnumError
from ccgnum.formats.names import OUTPUTS

if TYPE_CHECKING:
    from ccgnum.parse import Parse

_MODULES = {"ptb": "brackets", "lambda": "logic"}
_NEED_NO_DERIVATION = ("supertags", "json")


def _module(format: str) -> ModuleType:
    if format not in OUTPUTS:
        raise CcgnumError(f"there is no format '{format}'; choose from {', '.join(OUTPUTS)}")
    return import_module(f"ccgnum.formats.{_MODULES.get(format, format.replace('-', '_'))}")


def render(parses: Iterable["Parse"], format: str, **style: Any) -> bytes:
    """The records of these parses and their runners-up, in UTF-8 whatever the locale. `style` is for the writer."""
    module = _module(format)
    together = hasattr(module, "write_all")
    write = partial(module.write_all if together else module.write, **style)
    records: list[str] = []
    for parse in parses:
        if parse.status == "tagged" and format not in _NEED_NO_DERIVATION:
            raise parse.place.error(f"this has only supertags, and the {format} format needs a derivation")
        records += map(write, [parse] if together else (parse, *parse.runners_up))
    return "".join(records).encode()


@contextmanager
def document(format: str, write: Callable[[bytes], object]) -> Iterator[Callable[[bytes], object]]:
    """Takes records, and gives `write` the whole document."""
    module = _module(format)
    if hasattr(module, "document"):
        with module.document(write) as add:
            yield add
    else:
        write(getattr(module, "HEAD", "").encode())
        yield write
        write(getattr(module, "TAIL", "").encode())


def as_document(format: str, records: bytes) -> bytes:
    pieces: list[bytes] = []
    with document(format, pieces.append) as write:
        write(records)
    return b"".join(pieces)
