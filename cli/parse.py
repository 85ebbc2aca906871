"""`ccgnum parse` and `ccgnum tag`."""

import gc
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import ccgnum
from ccgnum.options import LIMITS

from . import options, shared

if TYPE_CHECKING:
    from ccgnum.parser import Parser


def _prepare(
    model: str, search: dict[str, Any], files: Sequence[Path], output: Path | None
) -> tuple["Parser", list[Path]]:
    paths = shared.check_files(files or [Path("-")], output)
    shared.check_files([Path(model)] if Path(model).is_file() else [], output)
    gc.set_threshold(100_000)  # parsing makes many small objects, and next to no cycles
    shared.announce_compiling()
    parser = ccgnum.load(model, **search)
    gc.freeze()  # the collector need not walk Numba and the model again, nor at exit
    return parser, paths


@click.command()
@click.argument("files", nargs=-1, type=shared.FILE)
@click.option(
    "-i",
    "--input",
    type=click.Choice([*shared.INPUTS, "scores"]),
    default="text",
    help=f"{shared.INPUT_HELP}; scores: another tagger's scores, as JSON lines.",
)
@shared.format_option
@shared.model_option
@click.option("--root", metavar="CATEGORY|any", help="The category to demand at the root.  [default: any seen there]")
@click.option(
    "-n", "--nbest", type=click.IntRange(1, LIMITS["nbest"]), help="Give the N best parses, with probabilities."
)
@options.decoding
@shared.jobs_option
@shared.encoding_option
@shared.output_option
def parse(
    files: tuple[Path, ...],
    input: str,
    format: str | None,
    model: str,
    root: str | None,
    jobs: int | None,
    encoding: str,
    output: Path | None,
    **search: Any,
) -> None:
    """Parse the sentences of FILES, or of standard input.

    \b
    ccgnum parse story.txt
    ccgnum parse --input lines --format json sentences.txt -o parses.json
    ccgnum parse --nbest 5 story.txt
    ccgnum parse --decoder bp --beam reverse story.txt
    """
    parser, paths = _prepare(model, search, files, output)
    from ccgnum.formats import inputs, scores

    if input == "scores":
        parses = parser.parse_scores(shared.read_files(scores.read, paths, encoding), root, jobs)
    else:
        parses = parser.parse_many(shared.read_files(inputs.READERS[input], paths, encoding), root, jobs)
    shared.write_records(parses, format, output)


@click.command()
@click.argument("files", nargs=-1, type=shared.FILE)
@shared.input_option
@click.option("-f", "--format", type=click.Choice(["supertags", "json"]), default="supertags", help="Output format.")
@click.option(
    "--beta",
    type=click.FloatRange(0, 1, min_open=True),
    help="List every supertag at least this many times as likely as the word's best.",
)
@shared.model_option
@options.tagging
@shared.jobs_option
@shared.encoding_option
@shared.output_option
def tag(
    files: tuple[Path, ...],
    input: str,
    format: str,
    beta: float | None,
    model: str,
    jobs: int | None,
    encoding: str,
    output: Path | None,
    **search: Any,
) -> None:
    """Give each word its POS tag and supertag, without parsing.

    \b
    ccgnum tag story.txt
    ccgnum tag --beta 0.01 story.txt
    """
    from ccgnum.formats.inputs import READERS

    parser, paths = _prepare(model, search, files, output)
    shared.write_records(
        parser.tag_many(shared.read_files(READERS[input], paths, encoding), beta, jobs), format, output
    )
