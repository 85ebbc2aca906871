"""The output formats by name."""

from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from ccgnum.errors import CcgnumError

if TYPE_CHECKING:
    from ccgnum.parse import Parse

FORMATS = ("deriv", "auto", "supertags", "json", "deps")  # each is a module of this package
NEED_DERIVATIONS = ("deriv", "auto", "deps")


def writer(name: str) -> Callable[["Parse"], str]:
    """A function from a parse to its record, with a final line break."""
    if name not in FORMATS:
        raise CcgnumError(f"there is no format '{name}'; choose from {', '.join(FORMATS)}")
    write: Callable[[Parse], str] = import_module(f"ccgnum.formats.{name}").write
    return write


def render(parses: Iterable["Parse"], format: str, width: int | None = None) -> bytes:
    """The records of these parses and their runners-up, in UTF-8 whatever the locale. `width` is for drawings."""
    write = partial(writer(format), width=width) if width and format == "deriv" else writer(format)  # type: ignore[call-arg]
    records: list[str] = []
    for parse in parses:
        if parse.status == "tagged" and format in NEED_DERIVATIONS:
            raise parse.place.error(f"this has only supertags, and the {format} format needs a derivation")
        records += map(write, (parse, *parse.runners_up))
    return "".join(records).encode()
