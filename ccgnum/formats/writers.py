"""The output formats by name."""

from collections.abc import Callable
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
