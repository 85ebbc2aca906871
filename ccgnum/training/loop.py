"""From a treebank to a model file."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from ccgnum.errors import CcgnumError
from ccgnum.files import PathLike
from ccgnum.formats.vectors import Vectors
from ccgnum.model import Model
from ccgnum.parse import Parse
from ccgnum.taggers.pairs import checksums
from ccgnum.text.sentence import MAX_TOKENS
from ccgnum.training.descent import Run, Schedule, descend
from ccgnum.training.examples import Examples
from ccgnum.training.piecewise import STAGES, Piecewise
from ccgnum.training.settings import Settings
from ccgnum.training.setup import new_model
from ccgnum.training.tagging import Tagging

_RATE, _FINE_TUNING_RATE = 0.004, 0.001
_HELD_OUT, _MOST_HELD_OUT, _TOO_FEW_TO_SPLIT = 20, 1000, 200  # one sentence in 20, and the limits on that


def train(
    parses: Sequence[Parse],
    output: PathLike,
    dev: Sequence[Parse] | None = None,
    settings: Settings | None = None,
    *,
    init: Model | None = None,
    vectors: Vectors | None = None,
    about: dict[str, Any] | None = None,
    restart: bool = False,
    jobs: int | None = None,
    report: Callable[[str], None] = lambda message: None,
    progress_bar: bool = False,
) -> Model:
    """Train, and write the weights of the best epoch to `output`. It goes on from `output`.checkpoint, if any.

    Without `dev`, a twentieth of the sentences is held out. `about` is stored in the model.
    """
    settings, run = settings or Settings(), Run(output, restart, jobs, report, progress_bar)
    run.check()
    usable = _usable(parses, "training", report)
    dev = dev if dev is None else _usable(dev, "dev", report)
    settings = settings.for_corpus(sum(len(parse.tokens) for parse in usable), init is not None)
    piecewise = settings.log_linear or bool(settings.loss) or (init.network if init else settings).tagger == "sparse"
    if settings.epochs:
        model, usable = new_model(usable, settings, init, report, vectors)
    elif init and piecewise:
        model = replace(init, about={**init.about})
    else:
        raise CcgnumError("--epochs 0 keeps a network as it is, so it needs --init and --log-linear")
    if dev is None:
        usable, dev = _hold_out(usable, settings.seed)
    if piecewise and not any(parse.steps for parse in usable):
        raise CcgnumError("the log-linear parser needs derivations to learn from, and no training sentence has one")
    if settings.epochs:
        model.about = {**(about or {}), **_train_network(model, usable, dev, settings, init, run)}
    if piecewise:
        model = Piecewise(model, usable, dev, settings, run).complete()
        model.about["log_linear"] = {**(about or {}), "sentences": len(usable), **settings.of_log_linear()}
    model.save(output)
    for each in (run, *map(run.at, STAGES)):
        each.checkpoint.unlink(missing_ok=True)
    report(f"wrote {output}")
    return Model.load(Path(output))


def _train_network(
    model: Model, parses: Sequence[Parse], dev: Sequence[Parse], settings: Settings, init: Model | None, run: Run
) -> dict[str, Any]:
    """In place. Returns what the model should say of its training."""
    examples = Examples(parses, model)
    run.report(
        f"{len(parses):,} sentences, {len(examples.rows):,} words, {model.grammar.lexical:,} supertags, "
        f"{len(model.grammar.rules.left):,} rules; {len(dev):,} dev sentences"
    )
    rate = settings.learning_rate or (_FINE_TUNING_RATE if init else _RATE)
    assert settings.epochs and settings.patience is not None
    schedule = Schedule(settings.epochs, settings.patience, rate, settings.batch_words, settings.seed)
    chosen = {name: value for name, value in asdict(settings).items() if name not in settings.of_log_linear()}
    objective = Tagging(model.network, examples, Examples(dev, model), settings)
    progress = descend(objective, schedule, chosen | {"log_linear": None}, run)  # what follows has no bearing on it
    run.report(f"keeping epoch {progress.best_epoch}")
    if init is None or init.pairs.size:  # pairs that are only partly known would mislead
        pairs = {pair for parse in parses for pair in zip(parse.tokens, parse.supertags, strict=True)}
        model.pairs = np.union1d(checksums(pairs), (init or model).pairs)
    facts = {"sentences": len(parses), "words": len(examples.rows), "settings": chosen}
    facts |= {"best_epoch": progress.best_epoch, "dev": progress.scores[progress.best_epoch - 1]}
    facts |= {"dev_perplexity_by_epoch": [scores["perplexity"] for scores in progress.scores]}
    return facts | ({"fine_tuned_from": init.about} if init else {})


def _usable(parses: Sequence[Parse], kind: str, report: Callable[[str], None]) -> list[Parse]:
    usable = [parse for parse in parses if 0 < len(parse.tokens) <= MAX_TOKENS]
    if not usable:
        raise CcgnumError(f"the {kind} data has no sentence of 1 to {MAX_TOKENS} words")
    if len(usable) < len(parses):
        report(f"left out {len(parses) - len(usable):,} {kind} sentences with no words, or more than {MAX_TOKENS}")
    return usable


def _hold_out(parses: list[Parse], seed: int) -> tuple[list[Parse], list[Parse]]:
    if len(parses) < _TOO_FEW_TO_SPLIT:
        return parses, parses
    shuffled = [parses[at] for at in np.random.default_rng(seed).permutation(len(parses))]
    size = min(len(parses) // _HELD_OUT, _MOST_HELD_OUT)
    return shuffled[size:], shuffled[:size]
