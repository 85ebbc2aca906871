"""Training beside PyTorch: the same network, batches, losses and cores, on EWT."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import ccgnum
from ccgnum.nn.adam import BETA1, BETA2, MAX_NORM, Adam
from ccgnum.nn.attachment import DISTANCES
from ccgnum.training import descent
from ccgnum.training.checkpoint import Progress
from ccgnum.training.examples import Examples
from ccgnum.training.setup import new_model
from ccgnum.training.tagging import LOSS_WEIGHTS, Tagging

SETTINGS = ccgnum.Settings(variation=0, dropout=0.3)


@pytest.fixture(scope="module")
def objective(data, lines):
    parses = list(islice(ccgnum.read_treebank([data / "treebanks" / "ewt-train.conllu.xz"]), len(lines)))
    model, _ = new_model(parses, SETTINGS, None, print)
    examples = Examples(parses, model)
    return Tagging(model.network, examples, examples, SETTINGS)


def ours(objective, cores):
    checkpoint = SimpleNamespace(optimiser=Adam(objective.parameters.values()), save=lambda progress: None)
    schedule = descent.Schedule(1, 1, 0.001, SETTINGS.batch_words, 0)

    def epoch():
        progress = Progress()
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(cores) as pool:
            descent._epoch(objective, checkpoint, progress, schedule, pool, False)
        return progress.loss / progress.batch

    return epoch


def pytorch(objective, cores, padded=False):
    """Packed sequences give the same function as ours. Padding is faster only if sentences are grouped by length."""
    torch = pytest.importorskip("torch")
    nn, rnn = torch.nn, torch.nn.utils.rnn
    torch.set_num_threads(cores)
    sizes, rows = objective.network.sizes, len(objective.network.embeddings.value)
    table = nn.EmbeddingBag(rows + 1, sizes.embedding, mode="sum", sparse=True, padding_idx=rows)
    widths = [sizes.embedding] + [2 * sizes.states] * (sizes.layers - 1)
    lstms = nn.ModuleList(nn.LSTM(width, sizes.states, bidirectional=True) for width in widths)
    hidden, drop = nn.Linear(2 * sizes.states, sizes.hidden), nn.Dropout(SETTINGS.dropout)
    heads = nn.ModuleList(nn.Linear(*head.weights.value.shape) for head in objective.network.heads)
    dense = list(nn.ModuleList([lstms, hidden, heads]).parameters())
    betas = float(BETA1), float(BETA2)
    optimisers = torch.optim.AdamW(dense, betas=betas, fused=True), torch.optim.SparseAdam([table.weight], betas=betas)
    rng = np.random.default_rng(0)
    order = np.argsort(objective.lengths) if padded else rng.permutation(len(objective.lengths))

    def step(sentences):
        batch = objective.examples.batch(sentences, 0, rng)
        lengths = torch.from_numpy(batch.lengths)
        positions = torch.arange(lengths.max())
        real = positions < lengths[:, None]

        def pad(words):
            return words.new_zeros(*real.shape, words.shape[1]).index_put((real,), words)

        x = pad(table(torch.from_numpy(batch.features % (rows + 1)))).transpose(0, 1)
        packed = None if padded else rnn.pack_padded_sequence(x, lengths, enforce_sorted=False)
        x = x if padded else packed.data
        for depth, lstm in enumerate(lstms):
            h = lstm(drop(x))[0] if padded else lstm(packed._replace(data=drop(x)))[0].data
            x = x + h if depth else h
        x = x if padded else rnn.pad_packed_sequence(packed._replace(data=x))[0]
        x = hidden(drop(x.transpose(0, 1)[real])).relu()
        supertags, pos, links = (head(x) for head in heads)
        query, key, preference = pad(links).split([sizes.attachment, sizes.attachment, DISTANCES], 2)
        gaps = positions[:, None] - positions
        by_distance = preference.gather(2, (gaps.clamp(1, DISTANCES) - 1).expand(len(lengths), -1, -1))
        attachments = (query @ key.mT / 4 + by_distance).masked_fill(gaps < 1, -1e9)[real]
        loss = sum(
            weight * nn.functional.cross_entropy(logits, torch.tensor(gold).long(), ignore_index=-1, reduction="sum")
            for logits, gold, weight in zip(
                (supertags, pos, attachments), batch[2:], LOSS_WEIGHTS["supertags"], strict=True
            )
        )
        (loss / SETTINGS.batch_words).backward()
        nn.utils.clip_grad_norm_(dense, MAX_NORM)
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()
        return loss.item() / SETTINGS.batch_words

    return lambda: np.mean([*map(step, descent.split(objective.lengths, order, SETTINGS.batch_words))])


def pytorch_padded(objective, cores):
    return pytorch(objective, cores, padded=True)


@pytest.mark.parametrize("trainer", [ours, pytorch, pytorch_padded])
@pytest.mark.parametrize("cores", [1, 2])
def test_training(measure, objective, trainer, cores):
    assert 0 < measure(trainer(objective, cores), int(objective.lengths.sum()), "words", rounds=3) < 20
