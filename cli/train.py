"""`ccgnum train`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import ccgnum
from ccgnum.files import name_of
from ccgnum.options import NEURAL_FEATURES
from ccgnum.taggers.kinds import KINDS
from ccgnum.training.settings import FEATURES, LOSSES, Settings

from . import shared
from .paths import check_inputs, check_model
from .shared import Command

_POSITIVE, _SHARE = click.IntRange(1), click.FloatRange(0, 0.9)
_SPELLINGS = 3  # vectors to read for each feature there is room for, as a file may have a word in several cases


def _setting(name: str, kind: Any, text: str) -> Callable[[Command], Command]:
    return click.option(f"--{name.replace('_', '-')}", type=kind, default=getattr(Settings, name), help=text)


@click.command()
@click.argument("treebanks", nargs=-1, required=True, type=shared.FILE)
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help="The model file to write.")
@click.option("--dev", multiple=True, type=shared.FILE, help="Data for early stopping.  [default: 5% of TREEBANKS]")
@_setting("tagger", click.Choice(list(KINDS)), "The network.")
@click.option("--preset", type=click.Choice(["laptop", "paper"]), default="laptop", help="paper: as in Vaswani et al.")
@click.option("--init", metavar="MODEL", help="Fine-tune this model, which keeps its tagger and sizes.")
@click.option("--vectors", type=shared.FILE, help="Start from these word2vec or GloVe text vectors, of their size.")
@shared.restart_option
@_setting(
    "epochs",
    click.IntRange(0),
    "The network's most passes over the data; 0 keeps that of --init.  [default: 20; 30 if small]",
)
@_setting("patience", _POSITIVE, "Stop after this many epochs without a better dev score.  [default: 6; 30 if small]")
@_setting("seed", click.IntRange(0, 2**32), "The same seed, data and options give the same model.")
@_setting("learning_rate", click.FloatRange(0, min_open=True), "At its peak.  [default: 0.004; 0.001 with --init]")
@_setting("batch_words", _POSITIVE, "Words in each step.")
@_setting("dropout", _SHARE, "Share of units dropped.  [default: 0.3; 0.5 if small]")
@_setting("variation", _SHARE, "Share of sentences shown in another case, or without their last stop.")
@_setting("min_tag_count", _POSITIVE, "Ignore rarer supertags.  [default: 1, plus 1 for each 250,000 words]")
@_setting("max_features", _POSITIVE, "The most words, affixes and shapes to learn vectors for.")
@_setting("embedding", _POSITIVE, "Size of a word's vector.")
@_setting("states", _POSITIVE, "Size of each LSTM, a multiple of 4.")
@_setting("layers", _POSITIVE, "Number of LSTM layers.")
@_setting("hidden", _POSITIVE, "Size of the layer under the heads.")
@_setting("units", _POSITIVE, "Size of a feed-forward tagger's first layer.")
@_setting("features", click.Choice(FEATURES), "What an LSTM sees of a word: also its affixes and shape, or it alone.")
@click.option(
    "--joint/--no-joint", default=Settings.joint, help="Let every head shape the network, or only its target."
)
@_setting("schedule", click.FloatRange(1), "The k of scheduled sampling.  [default: a quarter of the epochs]")
@click.option("--log-linear", is_flag=True, help="Also train a chain tagger and a log-linear parser, for --decoder.")
@click.option(
    "--loss",
    multiple=True,
    type=click.Choice(LOSSES, case_sensitive=False),
    help="Train them with this loss: hamming for the chain, any other for the parser. Give it twice for both.",
)
@_setting("tau", click.FloatRange(0, 100, min_open=True), "The loss's weight.  [default: 0.5; 8 for an exact loss]")
@_setting(
    "neural_features",
    click.Choice(NEURAL_FEATURES),
    "Network scores in the parser.  [default: attachments; none if sparse]",
)
@_setting("passes", _POSITIVE, "The chain's and the parser's passes over the data.")
@_setting("regularisation", click.FloatRange(0), "The strength of their L2 penalty.")
@_setting(
    "parser_features",
    click.IntRange(64, 1 << 28),
    "The parser's number of weights.  [default: 6 a word, up to 4 million]",
)
@shared.treebank_format_option
@shared.jobs_option
@shared.encoding_option
def train(
    treebanks: tuple[Path, ...],
    output: Path,
    dev: tuple[Path, ...],
    preset: str,
    init: str | None,
    vectors: Path | None,
    restart: bool,
    treebank_format: str | None,
    jobs: int | None,
    encoding: str,
    **settings: Any,
) -> None:
    """Train a model on TREEBANKS of derivations, supertags, Penn-style trees or UD.

    An interrupted run goes on where it stopped when the same command is given again. A corpus is small if it has
    fewer than 100,000 words, and there is no --init.

    \b
    ccgnum train train.auto --dev dev.auto -o my.ccgnum
    ccgnum train train.auto --tagger ss-train-1 --preset paper --vectors vectors.txt -o lm.ccgnum
    ccgnum train train.auto --tagger sparse --loss decf1 --loss hamming -o sparse.ccgnum
    ccgnum train legal.conllu --init english -o legal.ccgnum
    """
    from ccgnum.treebank.conversion import Tally
    from ccgnum.treebank.corpus import read_treebank, treebank_files

    check_inputs([*treebanks, *dev, vectors], output)
    check_model(init, output)
    source = click.get_current_context().get_parameter_source
    given = {name: value for name, value in settings.items() if source(name) is not click.core.ParameterSource.DEFAULT}
    chosen = Settings.paper(**given) if preset == "paper" else Settings(**given)
    start = ccgnum.Model.load(init) if init else None
    if start and given.get("tagger", start.network.tagger) != start.network.tagger:
        raise click.UsageError(f"--init keeps its model's tagger, which is {start.network.tagger}")
    table = ccgnum.read_vectors(vectors, _SPELLINGS * chosen.max_features, encoding) if vectors else None
    shared.announce_compiling()
    tally = Tally()
    files = treebank_files(treebanks, treebank_format, tally)
    parses, dev_parses = (list(read_treebank(paths, treebank_format, encoding, tally)) for paths in (files, dev))
    shared.report(tally)
    ccgnum.train(
        parses,
        output,
        dev_parses if dev else None,
        chosen,
        init=start,
        vectors=table,
        about={"treebanks": [name_of(Path(path.name)) for path in files]},
        restart=restart,
        jobs=jobs,
        report=shared.say,
        progress_bar=sys.stderr.isatty(),
    )
