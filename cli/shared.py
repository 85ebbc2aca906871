"""The options and the output that several commands have in common."""

from __future__ import annotations

import io
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ccgnum.errors import CcgnumError
from ccgnum.files import expand, name_of, read_lines, replacing
from ccgnum.formats.writers import FORMATS, NEED_DERIVATIONS, writer

if TYPE_CHECKING:
    from ccgnum.parse import Parse
    from ccgnum.treebank.corpus import Tally

FILE = click.Path(path_type=Path, allow_dash=True)
Item = TypeVar("Item")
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
jobs_option = click.option("-j", "--jobs", type=click.IntRange(1), help="Threads.  [default: the usable cores]")
model_option = click.option("-m", "--model", default="english", help="A shipped model's name, or a model file.")
output_option = click.option("-o", "--output", type=FILE, help="Write here instead of to standard output.")
input_option = click.option("-i", "--input", type=click.Choice(INPUTS), default="text", help=f"{INPUT_HELP}.")
restart_option = click.option("--restart", is_flag=True, help="Start afresh, even if OUTPUT.checkpoint exists.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
format_option = click.option(
    "-f", "--format", type=click.Choice(FORMATS), help="Output format.  [default: deriv on a terminal, or else auto]"
)
treebank_format_option = click.option(
    "--treebank-format",
    type=click.Choice(["auto", "stagged", "conll", "conllu", "ptb"]),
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

    if sys.stderr.isatty():
        event.register("numba:compile", Notice())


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


def read_files(
    reader: Callable[[Iterable[str], str], Iterator[Item]], paths: list[Path], encoding: str
) -> Iterator[Item]:
    for path in paths:
        yield from reader(read_lines(path, encoding), name_of(path))


def write_records(parses: Iterable[Parse], format: str | None, output: Path | None) -> None:
    """Output is UTF-8, whatever the locale."""
    to_stdout = output is None or str(output) == "-"
    on_terminal = to_stdout and sys.stdout.isatty()
    format = format or ("deriv" if on_terminal else "auto")
    write = writer(format)
    if format == "deriv" and on_terminal:
        write = partial(write, width=shutil.get_terminal_size().columns)  # type: ignore[call-arg]
    if sys.stderr.isatty() and not on_terminal:
        from tqdm import tqdm

        parses = tqdm(parses, unit=" sentences", delay=2, leave=False)
    statuses: Counter[str] = Counter()
    with nullcontext(sys.stdout.buffer) if to_stdout or output is None else replacing(output) as file:
        for parse in parses:
            if parse.status == "tagged" and format in NEED_DERIVATIONS:
                raise parse.place.error(f"this has only supertags, and the {format} format needs a derivation")
            file.write(write(parse).encode())
            for other in parse.runners_up:
                file.write(write(other).encode())
            statuses[parse.status] += 1
            if on_terminal:
                file.flush()
        file.flush()
    fragments, skipped = statuses["fragments"], statuses["skipped"]
    if fragments or skipped:
        say(f"sentences: {statuses.total():,}; in fragments: {fragments:,}; skipped: {skipped:,}")
