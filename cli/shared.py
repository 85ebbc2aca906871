"""The options and the output that several commands have in common."""

from __future__ import annotations

import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ccgnum.errors import CcgnumError
from ccgnum.files import expand
from ccgnum.formats.writers import FORMATS

if TYPE_CHECKING:
    from ccgnum.treebank.corpus import Tally

FILE = click.Path(path_type=Path, allow_dash=True)
INPUTS = ["text", "lines", "tokens", "tagged", "conllu"]
INPUT_HELP = (
    "text: running text; lines: a sentence a line; tokens: a tokenised sentence a line; "
    "tagged: word|POS or word|POS|category; conllu: the words of CoNLL-U"
)


def _text_encoding(_: click.Context, __: click.Parameter, name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise click.BadParameter(f"there is no text encoding called '{name}'") from None
    return name


encoding_option = click.option("--encoding", default="utf-8", callback=_text_encoding, help="Encoding of the input.")
jobs_option = click.option("-j", "--jobs", type=click.IntRange(1), help="Cores to use.  [default: the usable cores]")
model_option = click.option("-m", "--model", default="english", help="A shipped model's name, or a model file.")
output_option = click.option("-o", "--output", type=FILE, help="Write here instead of to standard output.")
input_option = click.option("-i", "--input", type=click.Choice(INPUTS), default="text", help=f"{INPUT_HELP}.")
restart_option = click.option("--restart", is_flag=True, help="Start afresh, even if OUTPUT.checkpoint exists.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
format_option = click.option(
    "-f", "--format", type=click.Choice(FORMATS), help="Output format.  [default: deriv on a terminal, or else auto]"
)
lexicon_option = click.option("--lexicon", type=FILE, help="Word meanings that override those of the lambda format.")
treebank_format_option = click.option(
    "--treebank-format",
    type=click.Choice(["auto", "stagged", "conll", "conllu", "ptb", "json", "xml", "prolog"]),
    help="Format of the treebanks, whatever their extensions.",
)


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


def report_conversion(tally: Tally) -> None:
    if tally.total:
        say(tally)


def check_files(inputs: Sequence[Path], output: Path | None) -> list[Path]:
    """The input files. Fails before any work if one is missing, or would be overwritten."""
    files = expand(inputs)
    for path in files:
        if str(path) != "-":
            path.stat()
            if output and output.is_file() and output.samefile(path):
                raise CcgnumError(f"{output} is also an input; name another output file")
    return files
