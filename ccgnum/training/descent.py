"""Minibatch descent on any objective.

Each step draws its own random numbers from the seed, so a run can stop anywhere and go on.
"""

import hashlib
import math
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ccgnum.errors import CcgnumError
from ccgnum.files import PathLike
from ccgnum.jit import Floats, Ints
from ccgnum.nn.adam import EPSILON, Adam, total
from ccgnum.nn.weights import Gradients, Weights
from ccgnum.saving import check_writable
from ccgnum.threads import workers
from ccgnum.training.checkpoint import Checkpoint, Progress

_SHARDS = 2  # of a batch, one to a thread; fixed, so that the model doesn't depend on the number of cores
_CHECKPOINT_SECONDS = 60


class Objective(Protocol):
    parameters: Mapping[str, Weights]
    lengths: Ints  # of the training sentences

    def data(self) -> Iterable[NDArray[Any]]:
        """Arrays that tell this run's data from another's."""

    def loss(self, sentences: Ints, scale: float, epoch: int, rng: np.random.Generator) -> tuple[float, Gradients]: ...

    def scores(self, pool: Executor) -> tuple[float, dict[str, float]]:
        """On the dev data: the figure by which the best epoch is chosen, and the figures to report."""


class Schedule(NamedTuple):
    epochs: int
    patience: int
    rate: float
    batch_words: int
    seed: int
    decay: float = 0.02
    epsilon: float | None = None  # Adam's, in occurrences a batch. With a large one, a rare feature moves as under SGD

    def batch_size(self, lengths: Ints) -> int:
        return min(self.batch_words, max(int(lengths.sum()) // 30, 16))  # a tiny corpus still needs many steps


class Run(NamedTuple):
    """What a run needs that has no effect on its outcome."""

    output: PathLike
    restart: bool = False
    jobs: int | None = None
    report: Callable[[str], None] = lambda message: None
    progress_bar: bool = False
    is_later_stage: bool = False

    @property
    def checkpoint(self) -> Path:
        return Path(f"{self.output}.checkpoint")

    def at(self, stage: str) -> "Run":
        """For a later stage, which has a checkpoint of its own."""
        return self._replace(output=f"{self.output}.{stage}", is_later_stage=True)

    def check(self) -> None:
        for path in (self.output, self.checkpoint):
            check_writable(path)


def split(lengths: Ints, order: Ints, words: int) -> list[Ints]:
    """Consecutive runs of `order`, of about this many words each."""
    ends = np.cumsum(lengths[order])
    return [run for run in np.split(order, np.searchsorted(ends, np.arange(words, ends[-1], words))) if len(run)]


def penalty(parameters: Mapping[str, Weights], strength: float) -> tuple[float, dict[Weights, Floats]]:
    """Half the sum of the squared weights, times `strength`, and its gradients."""
    slopes: dict[Weights, Floats] = {weights: float(strength) * weights.value for weights in parameters.values()}
    return sum(float(np.vdot(slope, weights.value)) for weights, slope in slopes.items()) / 2, slopes


def descend(objective: Objective, schedule: Schedule, settings: object, run: Run) -> Progress:
    """Leave the parameters at their best epoch's values. The caller removes the checkpoint once it has saved them."""
    fingerprint = hashlib.sha256(repr(settings).encode())
    for array in (objective.lengths, *objective.data(), *(weights.value for weights in objective.parameters.values())):
        fingerprint.update(array.tobytes())
    best = {name: weights.value.copy() for name, weights in objective.parameters.items()}
    epsilon = schedule.epsilon / schedule.batch_size(objective.lengths) if schedule.epsilon else float(EPSILON)
    optimiser = Adam(objective.parameters.values(), schedule.decay, epsilon)
    checkpoint = Checkpoint(run.checkpoint, fingerprint.hexdigest(), objective.parameters, optimiser, best)
    progress = Progress()
    if checkpoint.path.exists() and not run.restart:
        try:
            progress = checkpoint.restore()
            run.report(f"resuming from {checkpoint.path} in epoch {min(progress.epoch + 1, schedule.epochs)}")
        except CcgnumError:
            if not run.is_later_stage:  # --restart would cost the earlier stages too
                raise
            run.report(f"{checkpoint.path} is no use to this run, so its stage starts afresh")

    quiet = partial(np.seterr, all="ignore")  # a run that diverges says so once, and stops
    with (
        threadpool_limits(1, "blas"),
        np.errstate(all="ignore"),
        ThreadPoolExecutor(min(workers(run.jobs), _SHARDS), initializer=quiet) as pool,
    ):
        while progress.epoch < schedule.epochs and progress.epoch - progress.best_epoch < schedule.patience:
            began = time.monotonic()
            _epoch(objective, checkpoint, progress, schedule, pool, run.progress_bar)
            merit, scores = objective.scores(pool)
            _check_finite(sum(scores.values()), progress)
            shown = ", ".join(f"{name} {score:.2f}" for name, score in scores.items())
            loss = progress.loss / progress.batch
            progress.epoch, progress.batch, progress.loss = progress.epoch + 1, 0, 0.0
            progress.scores.append(scores)
            run.report(f"epoch {progress.epoch}: loss {loss:.3f}; dev {shown}; {time.monotonic() - began:.0f} s")
            if not progress.best_epoch or merit > progress.best_merit:
                progress.best_epoch, progress.best_merit = progress.epoch, merit
                for name, weights in objective.parameters.items():
                    best[name][:] = weights.value
            checkpoint.save(progress)

    for name, weights in objective.parameters.items():
        weights.value[:] = best[name]
        weights.changed()
    return progress


def _check_finite(value: float, progress: Progress) -> None:
    if not math.isfinite(value):
        advice = "lower --learning-rate and add --restart"
        raise CcgnumError(f"the loss is no longer a number (NaN), in epoch {progress.epoch + 1}; {advice}")


def _epoch(
    objective: Objective, checkpoint: Checkpoint, progress: Progress, schedule: Schedule, pool: Executor, show: bool
) -> None:
    lengths = objective.lengths
    order = np.random.default_rng((schedule.seed, progress.epoch)).permutation(len(lengths))
    size = schedule.batch_size(lengths)
    batches = split(lengths, order, size)
    warm_up = min(200, len(batches) * schedule.epochs // 20 + 1)

    def work(shard: int, sentences: Ints) -> tuple[float, Gradients]:
        rng = np.random.default_rng((schedule.seed, progress.steps, shard + 1))
        return objective.loss(sentences, 1 / size, progress.epoch, rng)

    saved = time.monotonic()
    title, done = f"epoch {progress.epoch + 1}", progress.batch
    for sentences in tqdm(batches[done:], title, len(batches), leave=False, initial=done, disable=not show):
        sentences = sentences[np.argsort(lengths[sentences], kind="stable")]  # like lengths keep an LSTM's steps full
        shards = split(lengths, sentences, math.ceil(lengths[sentences].sum() / _SHARDS))
        losses, gradients = zip(*pool.map(work, range(len(shards)), shards), strict=True)
        left = 1 - (progress.epoch + progress.batch / len(batches)) / schedule.epochs
        progress.steps += 1
        rate = schedule.rate * min(progress.steps / warm_up, left)
        norm = checkpoint.optimiser.step(total(gradients), rate, progress.steps)
        _check_finite(norm + sum(losses), progress)
        progress.batch += 1
        progress.loss += sum(losses)
        if time.monotonic() - saved > _CHECKPOINT_SECONDS:
            checkpoint.save(progress)
            saved = time.monotonic()
