"""The chain tagger's objective: regularised conditional likelihood, with a Hamming margin if it is asked for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from ccgnum.chart.scores import regrets
from ccgnum.jit import Floats, Ints
from ccgnum.nn.weights import Gradients, Weights
from ccgnum.taggers import sparse
from ccgnum.taggers.chain import Chain, Lattice
from ccgnum.training.descent import penalty, split

_SHRINKAGE = (1.0, 0.5, 0.25, 0.125, 0.0625)
Emit = Callable[[Ints, np.random.Generator | None], Floats]


class Tagged(NamedTuple):
    """A corpus's gold supertags, negative where the model lacks one, and the sparse tagger's keys if it has one."""

    lengths: Ints
    tags: Ints
    keys: Ints | None = None

    def rows(self, sentences: Ints) -> Ints:
        ends, sizes = np.cumsum(self.lengths)[sentences], self.lengths[sentences]
        return np.arange(sizes.sum()) + np.repeat(ends - np.cumsum(sizes), sizes)

    def subset(self, sentences: Ints) -> "Tagged":
        rows = self.rows(sentences)
        return Tagged(self.lengths[sentences], self.tags[rows], None if self.keys is None else self.keys[rows])


def chain_loss(chain: Chain, logits: Floats, gold: Ints, lengths: Ints, tau: float) -> tuple[float, Floats, Floats]:
    """log sum over t of exp(score(t) + tau Hamming(t, gold)), less the gold score; and its gradients by the logits and
    by the transitions. The sum is over each word's candidates, to which its gold supertag is added."""
    known = np.flatnonzero(gold >= 0)
    boosted = logits.astype(np.float32)
    boosted[known, gold[known]] = boosted[known].max(1) + 1
    ranked = regrets(boosted, np.empty((len(logits), 0), np.float32))
    kept, wrong = ranked.tag_regret < np.inf, (ranked.tags != gold[:, None]) & (gold >= 0)[:, None]
    emissions = np.take_along_axis(logits, ranked.tags, 1) + tau * wrong
    loss, d_logits, d_transitions = 0.0, np.zeros_like(logits), np.zeros_like(chain.transitions)
    for sign, mask in ((-1, kept & ~wrong), (1, kept)):
        partition, marginals = chain.marginals(
            Lattice.of(ranked.tags, mask), emissions[mask].astype(float), lengths, d_transitions
        )
        d_transitions *= sign
        d_logits[np.nonzero(mask)[0], ranked.tags[mask]] += sign * marginals
        loss += sign * partition
    return loss, d_logits, d_transitions


class _Side(NamedTuple):
    corpus: Tagged
    emit: Emit | None
    contexts: Ints | None


class ChainTraining:
    """Emissions come from the sparse features if the corpus has their keys, and else from a pair of `emit`s."""

    def __init__(
        self, corpus: Tagged, dev: Tagged, supertags: int, tau: float, strength: float, emit: Sequence[Emit] = ()
    ) -> None:
        self.supertags, self.tau, self.strength, self.lengths = supertags, tau, strength, corpus.lengths
        self.transitions = Weights(np.zeros((supertags + 1,) * 2, np.float32))
        self.parameters: Mapping[str, Weights] = {"transitions": self.transitions}
        self.sparse = None if corpus.keys is None else sparse.Sparse.seen_in(corpus.keys, corpus.tags)
        if self.sparse:
            self.parameters = {**self.parameters, "features": Weights(self.sparse.weights[None])}
        self.corpus, self.dev = (
            _Side(each, None, self.sparse.contexts(each.keys))
            if self.sparse and each.keys is not None
            else _Side(each, emit[at], None)
            for at, each in enumerate((corpus, dev))
        )

    @property
    def chain(self) -> Chain:
        return Chain(self.transitions.value)

    def data(self) -> Iterable[Ints]:
        return [self.corpus.corpus.tags, self.dev.corpus.tags]

    def _logits(self, side: _Side, sentences: Ints, rng: np.random.Generator | None) -> Floats:
        if side.emit:
            return side.emit(sentences, rng)
        assert self.sparse and side.contexts is not None
        return sparse.emissions(self.sparse, side.contexts[side.corpus.rows(sentences)], self.supertags, sparse.CUTOFF)

    def loss(self, sentences: Ints, scale: float, epoch: int, rng: np.random.Generator) -> tuple[float, Gradients]:
        corpus, _, contexts = self.corpus
        rows, logits = corpus.rows(sentences), self._logits(self.corpus, sentences, rng)
        loss, d_logits, d_transitions = chain_loss(
            self.chain, logits, corpus.tags[rows], self.lengths[sentences], self.tau
        )
        cost, slopes = penalty(self.parameters, scale * self.strength * len(rows) / len(corpus.tags))
        slopes[self.transitions] += scale * d_transitions
        if self.sparse and contexts is not None:
            sparse.add_gradient(self.sparse, contexts[rows], scale * d_logits, slopes[self.parameters["features"]][0])
        return scale * loss + cost, {**slopes}

    def scores(self, pool: Executor) -> tuple[float, dict[str, float]]:
        corpus, chain = self.dev.corpus, self.chain

        def right(sentences: Ints) -> int:
            logits = self._logits(self.dev, sentences, None)
            none = np.empty((len(logits), 0), np.float32)
            ranked = chain.multitag(regrets(logits, none), logits, none, corpus.lengths[sentences])
            return int((ranked.tags[:, 0] == corpus.tags[corpus.rows(sentences)]).sum())

        batches = split(corpus.lengths, np.arange(len(corpus.lengths)), 1500)
        accuracy = round(100 * sum(pool.map(right, batches)) / len(corpus.tags), 2)
        return accuracy, {"supertags": accuracy}

    def shrunk(self) -> Chain:
        """The chain at the strength that makes the dev data likeliest.

        A network's real errors agree with their neighbours more than those from dropout do, so transitions that were
        learned from the latter are too strong.
        """
        corpus, chains = self.dev.corpus, [Chain(scale * self.transitions.value) for scale in _SHRINKAGE]
        losses = np.zeros(len(chains))
        for sentences in split(corpus.lengths, np.arange(len(corpus.lengths)), 1500):
            batch = (
                self._logits(self.dev, sentences, None),
                corpus.tags[corpus.rows(sentences)],
                corpus.lengths[sentences],
            )
            losses += [chain_loss(chain, *batch, 0.0)[0] for chain in chains]
        return chains[int(losses.argmin())]
