"""Word vectors from raw text, by training the 7-gram language model."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from functools import cache

import numpy as np

from ccgnum.errors import CcgnumError
from ccgnum.files import PathLike
from ccgnum.formats import vectors
from ccgnum.jit import Ints
from ccgnum.nn.weights import Gradients, Weights, random_arrays
from ccgnum.saving import replacing
from ccgnum.taggers.ngram import NgramModel
from ccgnum.text.features import normalised
from ccgnum.training.descent import Run, Schedule, descend, split

_UNKNOWN, _RESERVED = 1, 2  # rows before the words': the edge of a sentence, and any rare word
_DRAWS, _RATE, _BATCH_WORDS = 128, 0.01, 2000
_DEV_SENTENCES = 1000


class _Prediction:
    """The last sentences are the dev data."""

    def __init__(self, model: NgramModel, words: Ints, lengths: Ints) -> None:
        self.model, self.words, self.all_lengths, self.ends = model, words, lengths, np.cumsum(lengths)
        self.parameters: Mapping[str, Weights] = model.parameters
        self.lengths: Ints = lengths[: len(lengths) - min(len(lengths) // 20, _DEV_SENTENCES)]
        self.cumulative = np.cumsum(model.noise)[:-1]

    def data(self) -> Iterable[Ints]:
        return [self.words]

    def loss(self, sentences: Ints, scale: float, epoch: int, rng: np.random.Generator) -> tuple[float, Gradients]:
        lengths = self.all_lengths[sentences]
        rows = np.arange(lengths.sum()) + np.repeat(self.ends[sentences] - np.cumsum(lengths), lengths)
        draws = np.searchsorted(self.cumulative, rng.random(_DRAWS), "right").astype(np.int32)
        return self.model.loss(self.words[rows], lengths, draws, scale)

    def scores(self, pool: Executor) -> tuple[float, dict[str, float]]:
        dev = np.arange(len(self.lengths) % len(self.all_lengths), len(self.all_lengths))  # all of a tiny text
        scale, rng = 1 / int(self.all_lengths[dev].sum()), np.random.default_rng(0)
        loss = sum(self.loss(batch, scale, 0, rng)[0] for batch in split(self.all_lengths, dev, _BATCH_WORDS))
        return -loss, {"loss": loss}


def embed(
    sentences: Iterable[Sequence[str]],
    output: PathLike,
    *,
    size: int = 64,
    words: int = 50_000,
    epochs: int = 3,
    seed: int = 0,
    restart: bool = False,
    jobs: int | None = None,
    report: Callable[[str], None] = lambda message: None,
    progress_bar: bool = False,
) -> vectors.Vectors:
    """Learn vectors for the commonest `words` that occur twice or more, and write them in word2vec's text format."""
    run = Run(output, restart, jobs, report, progress_bar)
    run.check()
    types: dict[str, int] = {}
    type_of = cache(lambda word: types.setdefault(normalised(word), len(types)))
    text, lengths = array("i"), []
    for tokens in filter(None, sentences):
        text.extend(map(type_of, tokens))
        lengths.append(len(tokens))
    counts = Counter(dict(zip(types, np.bincount(text, minlength=1).tolist(), strict=False)))
    kept = [word for word, count in counts.most_common(words) if count > 1 and word.split() == [word]]
    if not kept:
        raise CcgnumError("no word occurs twice in the text")
    rows = np.full(len(types), _UNKNOWN, np.int32)
    rows[[types[word] for word in kept]] = np.arange(len(kept)) + _RESERVED
    encoded = rows[np.asarray(text)]
    report(f"{len(lengths):,} sentences, {len(encoded):,} words, {len(kept):,} vectors")

    arrays = random_arrays(NgramModel.shapes(len(kept) + _RESERVED, size), np.random.default_rng(seed))
    model = NgramModel(arrays, np.bincount(encoded) / len(encoded))
    schedule = Schedule(epochs, epochs, _RATE, _BATCH_WORDS, seed)
    descend(_Prediction(model, encoded, np.array(lengths)), schedule, schedule, run)
    result = vectors.Vectors(kept, model.inputs.value[_RESERVED:])
    with replacing(output) as file:
        file.writelines(line.encode() for line in vectors.write(result))
    run.checkpoint.unlink(missing_ok=True)
    return result
