"""The chain tagger and the log-linear parser, each trained by itself (Sutton and McCallum 2005)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ccgnum.batching import BATCH_WORDS
from ccgnum.chart.log_linear import LogLinear
from ccgnum.decoders.decoder import Decoder
from ccgnum.decoders.oracle import Marking
from ccgnum.errors import CcgnumError
from ccgnum.jit import Ints
from ccgnum.model import Model
from ccgnum.options import BEAMS, Options
from ccgnum.parse import Parse
from ccgnum.taggers.chain import Chain
from ccgnum.taggers.sparse import Sparse, context_keys
from ccgnum.tagging import Scored
from ccgnum.tensors import checksum
from ccgnum.text.sentence import MAX_TOKENS
from ccgnum.threads import ordered_map
from ccgnum.training.balance import Trial, tune
from ccgnum.training.chain import ChainTraining, Emit, Tagged
from ccgnum.training.descent import Run, Schedule, descend, split
from ccgnum.training.forests import Lesson, lessons
from ccgnum.training.parsing import ParserTraining
from ccgnum.training.realistic import calibrate, noisy_scores
from ccgnum.training.settings import Settings

Made = TypeVar("Made")
Tagger = tuple[Chain, Sparse | None]
FOLDS, _BLOCK = 3, 50  # a fold takes sentences in blocks, so that a document's words tend to be new to its tagger
STAGES = ["chain", "parser", *(f"fold{fold}" for fold in range(FOLDS))]
_TRAIN, _DEV = range(2)
_CHAIN_RATE, _PARSER_RATE, _BATCH_WORDS, _EPSILON = 0.1, 0.1, 2000, 0.3
_WEIGHTS_PER_WORD, _LEAST_WEIGHTS, _MOST_WEIGHTS = 6, 4096, 1 << 22  # each step passes over them all
_MOST_TRIALS = 3000


class Piecewise:
    """Each stage runs when it is first needed, so several parsers can learn from the same forests."""

    def __init__(
        self, model: Model, parses: Sequence[Parse], dev: Sequence[Parse], settings: Settings, run: Run
    ) -> None:
        self.model, self.sides, self.settings, self.run = model, (parses, dev), settings, run
        self.is_sparse = model.network.tagger == "sparse"
        self.neural = settings.neural_features or ("none" if self.is_sparse else "attachments")

    @cached_property
    def _network(self) -> int:
        """What tells a checkpoint that its scores came from this network."""
        return checksum(self.model.network.arrays())

    def _schedule(self, rate: float) -> Schedule:
        passes = self.settings.passes
        return Schedule(passes, passes, rate, _BATCH_WORDS, self.settings.seed, 0.0, _EPSILON)

    @cached_property
    def noise(self) -> float:
        rate = calibrate(self.model, *self.sides, self.settings.seed)
        self.run.report(f"with dropout at {rate:.2f}, the network does as well on the training data as on the dev data")
        return rate

    def _scored(self, side: int, sentences: Ints, rng: np.random.Generator | None = None) -> Scored:
        rng = None if side == _DEV else rng or np.random.default_rng((self.settings.seed, int(sentences[0])))
        return noisy_scores(self.model, [self.sides[side][at] for at in sentences], self.noise, rng)

    @cached_property
    def tagged(self) -> list[Tagged]:
        result, ids = [], self.model.grammar.tag_ids
        for side, parses in enumerate(self.sides):
            lengths = np.array([len(parse.tokens) for parse in parses])
            tags = np.array([ids.get(tag, -1) for parse in parses for tag in parse.supertags])
            keys = None
            if self.is_sparse:
                scores = (self._scored(side, batch) for batch in split(lengths, np.arange(len(parses)), BATCH_WORDS))
                keys = np.concatenate([context_keys(scored.facts, scored.lengths) for scored in scores])
            result.append(Tagged(lengths, tags, keys))
        return result

    def tagger(self, tau: float, stage: str = "chain", sentences: Ints | None = None) -> Tagger:
        """With a Hamming margin of `tau`, from these sentences or all."""

        def emit(side: int) -> Emit:
            return lambda batch, rng: self._scored(side, batch, rng).supertags

        corpus, dev = self.tagged
        corpus = corpus if sentences is None else corpus.subset(sentences)
        supertags, strength = self.model.grammar.lexical, self.settings.regularisation
        objective = ChainTraining(corpus, dev, supertags, tau, strength, [emit(_TRAIN), emit(_DEV)])
        self.run.report(f"training the chain tagger{'' if sentences is None else ' for cross-validation'}")
        descend(objective, self._schedule(_CHAIN_RATE), (self.settings, tau, self._network), self.run.at(stage))
        return objective.chain if self.is_sparse else objective.shrunk(), objective.sparse

    @cached_property
    def whole(self) -> Tagger:
        return self.tagger(self.settings.hamming)

    @cached_property
    def lessons(self) -> list[Lesson]:
        """The training forests. Sparse scores are cross-validated."""
        everything = np.arange(len(self.sides[_TRAIN]))
        shares = [(everything, self.whole)]
        if self.is_sparse and len(everything) >= FOLDS:
            folds, tau = everything // min(_BLOCK, len(everything) // FOLDS) % FOLDS, self.settings.hamming
            shares = [
                (everything[folds == k], self.tagger(tau, f"fold{k}", everything[folds != k])) for k in range(FOLDS)
            ]

        def make(scored: Scored, chain: Chain, parses: list[Parse]) -> Iterator[Lesson]:
            return lessons(self.model.grammar, scored, chain, self.neural, parses)

        found = [lesson for sentences, tagger in shares for lesson in self._each(_TRAIN, sentences, tagger, make)]
        if not found:
            raise CcgnumError("no training sentence has a forest for the log-linear parser to learn from")
        self.run.report(f"{len(found):,} forests, with {sum(len(lesson.gold) for lesson in found):,} edges")
        return found

    @cached_property
    def trials(self) -> dict[str, list[Trial]]:
        """The dev forests, by beam."""
        grammar, count = self.model.grammar, len(self.sides[_DEV])
        model = replace(self.model, chain=self.whole[0], parser=LogLinear.untrained(_LEAST_WEIGHTS, self.neural))

        def make(beam: str, scored: Scored, _: Chain, parses: list[Parse]) -> Iterator[Trial]:
            forests = Decoder(model, Options(decoder=beam)).forests(grammar.tables(), scored)
            for (evidence, found), parse in zip(forests, parses, strict=True):
                if found:
                    yield Trial.of(found, evidence.emissions, Marking.of(found.parts, parse, grammar))

        sentences = np.arange(0, count, count // _MOST_TRIALS + 1)
        return {beam: self._each(_DEV, sentences, self.whole, partial(make, beam)) for beam in BEAMS}

    def _each(
        self, side: int, sentences: Ints, tagger: Tagger, make: Callable[[Scored, Chain, list[Parse]], Iterator[Made]]
    ) -> list[Made]:
        (chain, sparse), parses = tagger, self.sides[side]

        def work(batch: Ints) -> list[Made]:
            scored = self._scored(side, batch)
            return list(make(scored.by_sparse(sparse) if sparse else scored, chain, [parses[at] for at in batch]))

        sentences = sentences[np.array([bool(parses[at].steps) for at in sentences], bool)]
        batches = split(self.tagged[side].lengths, sentences, BATCH_WORDS) if len(sentences) else []
        with threadpool_limits(1, "blas"):
            done = ordered_map(work, batches, self.run.jobs)
            shown = tqdm(done, "forests", len(batches), leave=False, disable=not self.run.progress_bar)
            return [each for batch in shown for each in batch]

    def parser(self, loss: str, tau: float, stage: str = "parser", longest: int = MAX_TOKENS) -> LogLinear:
        """From the forests of the sentences that have up to `longest` words."""
        found, names = [lesson for lesson in self.lessons if len(lesson.found.facts) <= longest], self.model.names
        size = max(_WEIGHTS_PER_WORD * sum(len(lesson.found.facts) for lesson in found), _LEAST_WEIGHTS)
        weights = LogLinear.untrained(self.settings.parser_features or min(size, _MOST_WEIGHTS), self.neural).stored
        objective = ParserTraining(weights, names, (found, self.trials["ast"]), loss, tau, self.settings.regularisation)
        self.run.report(f"training the log-linear parser, by {loss}")
        descend(objective, self._schedule(_PARSER_RATE), (self.settings, loss, tau, self._network), self.run.at(stage))
        return LogLinear(
            weights, self.neural, tune(self.trials["ast"], self.trials["reverse"], names, weights, self.whole[0])
        )

    def complete(self, parser: LogLinear | None = None) -> Model:
        """The model with the tagger, and with this parser or else the one that the settings ask for."""
        chain, sparse = self.whole
        return replace(self.model, chain=chain, sparse=sparse, parser=parser or self.parser(*self.settings.parser_loss))
