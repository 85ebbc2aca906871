"""The training loop. Each step draws its own random numbers from the seed, so a run can stop anywhere and go on."""

import hashlib
import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ccgnum.errors import CcgnumError
from ccgnum.files import PathLike
from ccgnum.jit import Ints
from ccgnum.model import Model
from ccgnum.nn.adam import Adam, total
from ccgnum.nn.softmax import UNLABELLED, cross_entropy
from ccgnum.nn.weights import Gradients
from ccgnum.parse import Parse
from ccgnum.taggers.lstm import Logits, Network
from ccgnum.text.sentence import MAX_TOKENS
from ccgnum.threads import usable_cores
from ccgnum.training.checkpoint import Checkpoint, Progress
from ccgnum.training.examples import Batch, Examples
from ccgnum.training.settings import Settings
from ccgnum.training.setup import new_model

LOSS_WEIGHTS = (1.0, 0.3, 1.0)  # supertags, POS tags, attachments
_SHARDS = 2  # of a batch, one to a thread; fixed, so that the model doesn't depend on the number of cores
_RATE, _FINE_TUNING_RATE, _DECAY = 0.004, 0.001, 0.02
_CHECKPOINT_SECONDS = 60
_HELD_OUT, _MOST_HELD_OUT, _TOO_FEW_TO_SPLIT = 20, 1000, 200  # one sentence in 20, and the limits on that


def loss_and_gradients(
    network: Network, batch: Batch, scale: float, dropout: float = 0.0, rng: np.random.Generator | None = None
) -> tuple[float, Gradients]:
    logits, backward = network(batch.features, batch.lengths, dropout, rng)
    parts = zip(logits, batch[2:], LOSS_WEIGHTS, strict=True)
    losses, slopes = zip(*(cross_entropy(head, gold, scale * weight) for head, gold, weight in parts), strict=True)
    return sum(losses), backward(Logits(*slopes))


def train(
    parses: Sequence[Parse],
    output: PathLike,
    dev: Sequence[Parse] | None = None,
    settings: Settings | None = None,
    *,
    init: Model | None = None,
    about: dict[str, Any] | None = None,
    restart: bool = False,
    jobs: int | None = None,
    report: Callable[[str], None] = lambda message: None,
    progress_bar: bool = False,
) -> Model:
    """Train, and write the weights of the best epoch to `output`. It goes on from `output`.checkpoint, if any.

    Without `dev`, a twentieth of the sentences is held out. `about` is stored in the model.
    """
    settings = settings or Settings()
    if Path(output).is_dir() or not Path(output).resolve().parent.is_dir():
        raise CcgnumError(f"{output}: name a file in a folder that exists")
    usable = _usable(parses, "training", report)
    dev = dev if dev is None else _usable(dev, "dev", report)
    model, usable = new_model(usable, settings, init, report)
    if dev is None:
        usable, dev = _hold_out(usable, settings.seed)
    examples, dev_examples = Examples(usable, model), Examples(dev, model)
    report(
        f"{len(usable):,} sentences, {len(examples.rows):,} words, {model.grammar.lexical:,} supertags, "
        f"{len(model.grammar.rules.left):,} rules; {len(dev):,} dev sentences"
    )

    fingerprint = hashlib.sha256(repr(settings).encode())
    for array in (examples.rows, examples.lengths, dev_examples.rows, *model.network.arrays().values()):
        fingerprint.update(array.tobytes())
    best = {name: array.copy() for name, array in model.network.arrays().items()}
    optimiser = Adam(model.network.parameters.values(), _DECAY)
    checkpoint = Checkpoint(Path(f"{output}.checkpoint"), fingerprint.hexdigest(), model.network, optimiser, best)
    progress = Progress()
    if checkpoint.path.exists() and not restart:
        progress = checkpoint.restore()
        report(f"resuming from {checkpoint.path} in epoch {progress.epoch + 1}")

    rate = settings.learning_rate or (_FINE_TUNING_RATE if init else _RATE)
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(min(jobs or usable_cores(), _SHARDS)) as pool:
        while progress.epoch < settings.epochs and progress.epoch - progress.best_epoch < settings.patience:
            began = time.monotonic()
            _epoch(examples, checkpoint, progress, settings, rate, pool, progress_bar)
            scores = _accuracies(model.network, dev_examples, pool)
            shown = ", ".join(f"{name} {score:.2f}" for name, score in scores.items())
            loss = progress.loss / progress.batch
            progress.epoch, progress.batch, progress.loss = progress.epoch + 1, 0, 0.0
            report(f"epoch {progress.epoch}: loss {loss:.3f}; dev {shown}; {time.monotonic() - began:.0f} s")
            if not progress.best_epoch or _merit(scores) > _merit(progress.best_scores):
                progress.best_epoch, progress.best_scores = progress.epoch, scores
                for name, array in model.network.arrays().items():
                    best[name][:] = array
            checkpoint.save(progress)

    model.network = Network(best)
    run = {"sentences": len(usable), "words": len(examples.rows), "settings": asdict(settings)}
    run |= {"best_epoch": progress.best_epoch, "dev": progress.best_scores}
    model.about = {**(about or {}), **run, **({"fine_tuned_from": init.about} if init else {})}
    model.save(output)
    checkpoint.path.unlink(missing_ok=True)
    report(f"wrote {output}, from epoch {progress.best_epoch}")
    return Model.load(Path(output))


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


def _merit(scores: dict[str, float]) -> float:
    return scores.get("supertags", 0) + scores.get("attachments", 0)


def _epoch(
    examples: Examples, run: Checkpoint, progress: Progress, settings: Settings, rate: float, pool: Executor, show: bool
) -> None:
    order = np.random.default_rng((settings.seed, progress.epoch)).permutation(len(examples.lengths))
    size = min(settings.batch_words, max(len(examples.rows) // 30, 16))  # a tiny corpus still needs many steps
    batches = examples.split(order, size)
    warm_up = min(200, len(batches) * settings.epochs // 20 + 1)

    def work(shard: int, sentences: Ints) -> tuple[float, Gradients]:
        rng = np.random.default_rng((settings.seed, progress.steps, shard + 1))
        batch = examples.batch(sentences, settings.variation, rng)
        return loss_and_gradients(run.network, batch, 1 / size, settings.dropout, rng)

    saved = time.monotonic()
    title, done = f"epoch {progress.epoch + 1}", progress.batch
    for sentences in tqdm(batches[done:], title, len(batches), leave=False, initial=done, disable=not show):
        shards = examples.split(sentences, math.ceil(examples.lengths[sentences].sum() / _SHARDS))
        losses, gradients = zip(*pool.map(work, range(len(shards)), shards), strict=True)
        left = 1 - (progress.epoch + progress.batch / len(batches)) / settings.epochs
        progress.steps += 1
        norm = run.optimiser.step(total(gradients), rate * min(progress.steps / warm_up, left), progress.steps)
        if not math.isfinite(norm + sum(losses)):
            raise CcgnumError(f"the loss is no longer a number, in {title}; lower --learning-rate and add --restart")
        progress.batch += 1
        progress.loss += sum(losses)
        if time.monotonic() - saved > _CHECKPOINT_SECONDS:
            run.save(progress)
            saved = time.monotonic()


def _accuracies(network: Network, examples: Examples, pool: Executor) -> dict[str, float]:
    """In percent, for each head that has gold labels. A supertag that the model lacks counts as an error."""

    def correct(sentences: Ints) -> list[int]:
        batch = examples.batch(sentences)
        logits, _ = network(batch.features, batch.lengths)
        return [int((head.argmax(1) == gold).sum()) for head, gold in zip(logits, batch[2:], strict=True)]

    right = np.sum(list(pool.map(correct, examples.split(np.arange(len(examples.lengths)), 1500))), 0)
    labelled = [len(examples.rows), *(examples.rows[:, 2:] != UNLABELLED).sum(0)]
    scores = zip(Logits._fields, right, labelled, strict=True)
    return {name: round(float(100 * hits / count), 2) for name, hits, count in scores if count}
