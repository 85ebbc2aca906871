"""`ccgnum train`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

import ccgnum
from ccgnum.training.settings import Settings

from . import shared

Command = TypeVar("Command", bound=Callable[..., Any])
_POSITIVE, _SHARE = click.IntRange(1), click.FloatRange(0, 0.9)


def _setting(name: str, kind: Any, text: str) -> Callable[[Command], Command]:
    return click.option(f"--{name.replace('_', '-')}", type=kind, default=getattr(Settings, name), help=text)


@click.command()
@click.argument("treebanks", nargs=-1, required=True, type=shared.FILE)
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help="The model file to write.")
@click.option("--dev", multiple=True, type=shared.FILE, help="Data for early stopping.  [default: 5% of TREEBANKS]")
@click.option("--init", metavar="MODEL", help="Fine-tune this model, which keeps its sizes.")
@click.option("--restart", is_flag=True, help="Start afresh, even if OUTPUT.checkpoint exists.")
@_setting("epochs", _POSITIVE, "The most passes over the data.")
@_setting("patience", _POSITIVE, "Stop after this many epochs without a better dev score.")
@_setting("seed", click.IntRange(0, 2**32), "The same seed, data and options give the same model.")
@_setting("learning_rate", click.FloatRange(0, min_open=True), "At its peak.  [default: 0.004; 0.001 with --init]")
@_setting("batch_words", _POSITIVE, "Words in each step.")
@_setting("dropout", _SHARE, "Share of units dropped.")
@_setting("variation", _SHARE, "Share of sentences shown in another case, or without their last stop.")
@_setting("min_tag_count", _POSITIVE, "Ignore rarer supertags.  [default: 1, plus 1 for each 250,000 words]")
@_setting("max_features", _POSITIVE, "The most words, affixes and shapes to learn vectors for.")
@_setting("embedding", _POSITIVE, "Size of a word's vector.")
@_setting("states", _POSITIVE, "Size of each LSTM, a multiple of 4.")
@_setting("layers", _POSITIVE, "Number of bi-LSTMs.")
@shared.treebank_format_option
@shared.jobs_option
@shared.encoding_option
def train(
    treebanks: tuple[Path, ...],
    output: Path,
    dev: tuple[Path, ...],
    init: str | None,
    restart: bool,
    treebank_format: str | None,
    jobs: int | None,
    encoding: str,
    **settings: Any,
) -> None:
    """Train a model on TREEBANKS of derivations, supertags, Penn-style trees or UD.

    An interrupted run goes on where it stopped when the same command is given again.

    \b
    ccgnum train train.auto --dev dev.auto -o my.ccgnum
    ccgnum train legal.conllu --init english -o legal.ccgnum
    """
    from ccgnum.treebank.corpus import Tally, read_treebank

    files, dev_files = shared.check_files(treebanks, output), shared.check_files(dev, output)
    start = ccgnum.Model.load(init) if init else None
    shared.announce_compiling()
    tally = Tally()
    parses, dev_parses = (list(read_treebank(paths, treebank_format, encoding, tally)) for paths in (files, dev_files))
    shared.report_conversion(tally)
    ccgnum.train(
        parses,
        output,
        dev_parses if dev else None,
        Settings(**settings),
        init=start,
        about={"treebanks": [path.name for path in files]},
        restart=restart,
        jobs=jobs,
        report=shared.say,
        progress_bar=sys.stderr.isatty(),
    )
