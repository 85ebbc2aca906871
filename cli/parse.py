"""`ccgnum parse` and `ccgnum tag`."""

import gc
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ccgnum.options import LIMITS, Options

from . import options, shared
from .output import counting, styled, writing
from .paths import DASH, check_inputs, check_model, is_kept, is_stdout

if TYPE_CHECKING:
    from ccgnum.job import Job

_SHOWN = 0.01  # the beta of the alternative supertags on a page


def _job(model: str, output: Path, search: dict[str, Any], *task: Any) -> "Job":
    """With its model loaded, so that a bad one fails before any input is read."""
    gc.set_threshold(1_000_000)  # importing Numba and parsing make many small objects, and next to no cycles
    from ccgnum import job

    check_model(model, output)
    shared.announce_compiling()
    job.forget_model()
    result = job.Job(model, Options(**search), *task)
    result.run(0, [])
    gc.freeze()  # the collector need not walk Numba and the model again, nor at exit
    return result


def _run(job: "Job", paths: list[Path], kind: str, encoding: str, jobs: int | None, output: Path) -> None:
    from ccgnum.formats.inputs import check_input, read_input
    from ccgnum.pipeline import Pipeline

    if is_kept(output):
        check_input(paths, kind, encoding)
    with writing(job.format, output) as write, closing(Pipeline(job, write, shared.say, jobs)) as pipeline:
        for item in read_input(paths, kind, encoding, pipeline.flush if is_stdout(output) else None):
            pipeline.add(item)
        pipeline.flush()


@click.command()
@click.argument("files", nargs=-1, type=shared.FILE)
@shared.input_option()
@shared.format_option
@shared.lexicon_option
@shared.model_option
@click.option(
    "--root",
    multiple=True,
    metavar="CATEGORY|any",
    help="Demand this category at the root, or one of those given.  [default: any seen there]",
)
@click.option(
    "-n", "--nbest", type=click.IntRange(1, LIMITS["nbest"]), help="Give the N best parses, with probabilities."
)
@options.decoding
@shared.jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Parse on this Dask cluster, into shards in the folder OUTPUT.")
@click.option("--shard-size", type=click.IntRange(1), default=2000, help="Sentences in each of those shards.")
@shared.encoding_option
@shared.output_option
def parse(
    files: tuple[Path, ...],
    input: str,
    format: str | None,
    lexicon: Path | None,
    model: str,
    root: tuple[str, ...],
    jobs: int | None,
    scheduler: str | None,
    shard_size: int,
    encoding: str,
    output: Path,
    **search: Any,
) -> None:
    """Parse the sentences of FILES, or of standard input.

    \b
    ccgnum parse story.txt
    ccgnum parse --input lines --format json sentences.txt -o parses.json
    ccgnum parse --nbest 5 story.txt
    ccgnum parse --decoder bp --beam reverse story.txt
    """
    paths = check_inputs(files or [DASH], output)
    if scheduler and (output == DASH or not all(path.is_file() for path in paths)):
        raise click.UsageError("--scheduler needs files to read, and -o with a folder to write to")
    format, style = styled(format, lexicon, output)
    search["alternatives"] = _SHOWN if format == "html" else None
    method = "parse_scores" if input == "scores" else "parse_many"
    job = _job(model, output, search, method, root or None, format, style)
    if not scheduler:
        _run(job, paths, input, encoding, jobs, output)
        return
    from ccgnum.formats.inputs import check_input, read_input
    from ccgnum.integrations import cluster

    check_input(paths, input, encoding)
    with counting(output) as count:
        items = read_input(paths, input, encoding)
        if found := cluster.run(job, items, (paths, input, encoding), scheduler, output, shard_size, count):
            shared.say(f"shards that were done already: {found:,}")


@click.command()
@click.argument("files", nargs=-1, type=shared.FILE)
@shared.input_option("scores")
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
    output: Path,
    **search: Any,
) -> None:
    """Give each word its POS tag and supertag, without parsing.

    \b
    ccgnum tag story.txt
    ccgnum tag --beta 0.01 story.txt
    """
    paths = check_inputs(files or [DASH], output)
    _run(_job(model, output, search, "tag_many", beta, format, {}), paths, input, encoding, jobs, output)
