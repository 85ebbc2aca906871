"""`ccgnum embed`."""

import sys
from pathlib import Path

import click

import ccgnum

from . import shared
from .paths import check_inputs

_POSITIVE = click.IntRange(1)


@click.command()
@click.argument("files", nargs=-1, required=True, type=shared.FILE)
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help="The file of vectors to write.")
@shared.input_option("scores")
@click.option("--size", type=_POSITIVE, default=64, help="Size of a vector.")
@click.option("--words", type=_POSITIVE, default=50_000, help="The most words to learn vectors for.")
@click.option("--epochs", type=_POSITIVE, default=3, help="Passes over the text.")
@click.option("--seed", type=click.IntRange(0, 2**32), default=0, help="The same seed and text give the same vectors.")
@shared.restart_option
@shared.jobs_option
@shared.encoding_option
def embed(
    files: tuple[Path, ...], output: Path, input: str, restart: bool, jobs: int | None, encoding: str, **sizes: int
) -> None:
    """Learn word vectors from the text of FILES, with a 7-gram language model.

    They are written in word2vec's text format, for `ccgnum train --vectors`.

    \b
    ccgnum embed books/ -o vectors.txt
    """
    from ccgnum.formats.inputs import read_input

    shared.announce_compiling()
    sentences = read_input(check_inputs(files, output), input, encoding)
    tokens = (sentence.tokens for sentence in sentences)
    ccgnum.embed(
        tokens, output, **sizes, restart=restart, jobs=jobs, report=shared.say, progress_bar=sys.stderr.isatty()
    )
