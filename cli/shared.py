"""The options and the messages that several commands have in common."""

from __future__ import annotations

import io
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ccgnum.formats.names import INPUTS, OUTPUTS, TREEBANKS

if TYPE_CHECKING:
    from ccgnum.treebank.conversion import Tally

Command = TypeVar("Command", bound=Callable[..., Any])
FILE = click.Path(path_type=Path, allow_dash=True)


def input_option(*without: str) -> Callable[[Command], Command]:
    kinds = {name: text for name, text in INPUTS.items() if name not in without}
    text = "; ".join(map(": ".join, kinds.items()))
    return click.option("-i", "--input", type=click.Choice(list(kinds)), default="text", help=f"{text}.")


def _text_encoding(_: click.Context, __: click.Parameter, name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise click.BadParameter(f"there is no text encoding called '{name}'") from None
    return name


encoding_option = click.option("--encoding", default="utf-8", callback=_text_encoding, help="Encoding of the input.")
jobs_option = click.option("-j", "--jobs", type=click.IntRange(1), help="Cores to use.  [default: the usable cores]")
model_option = click.option("-m", "--model", default="english", help="A shipped model's name, or a model file.")
output_option = click.option("-o", "--output", type=FILE, default="-", help="The file to write; - is standard output.")
restart_option = click.option("--restart", is_flag=True, help="Start afresh, even if OUTPUT.checkpoint exists.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
format_option = click.option(
    "-f", "--format", type=click.Choice(OUTPUTS), help="Output format.  [default: deriv on a terminal, or else auto]"
)
lexicon_option = click.option("--lexicon", type=FILE, help="Word meanings that override those of the lambda format.")
treebank_format_option = click.option(
    "--treebank-format", type=click.Choice(TREEBANKS), help="Format of the treebanks, whatever their extensions."
)


def printable(text: str) -> str:
    """What comes from a file may have any characters, and a terminal would act on some."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(message: object) -> None:
    click.echo(message, err=True)


def announce_compiling() -> None:
    """Say why the first run is slow, if and when Numba has something to compile."""
    from numba.core import event

    class Notice(event.Listener):  # type: ignore[misc]
        said = False

        def on_start(self, _: Any) -> None:
            if not self.said:
                self.said = True
                say("Compiling kernels for this machine. Later runs reuse them.")

        def on_end(self, _: Any) -> None:
            pass

    click.get_current_context().with_resource(event.install_listener("numba:compile", Notice()))


def report(tally: Tally) -> None:
    if text := str(tally):
        say(text)
