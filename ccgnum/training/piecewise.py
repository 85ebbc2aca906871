"""The chain tagger and the log-linear parser, each trained by itself (Sutton and McCallum 2005)."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ccgnum.batching import BATCH_WORDS
from ccgnum.decoders.log_linear import LogLinear
from ccgnum.errors import CcgnumError
from ccgnum.jit import Ints
from ccgnum.model import Model
from ccgnum.parse import Parse
from ccgnum.taggers.chain import Chain
from ccgnum.taggers.sparse import Sparse, context_keys
from ccgnum.tagging import Scored
from ccgnum.threads import ordered_map
from ccgnum.training.chain import ChainTraining, Emit, Tagged
from ccgnum.training.descent import Run, Schedule, descend, split
from ccgnum.training.forests import Lesson, lessons
from ccgnum.training.parsing import ParserTraining
from ccgnum.training.realistic import calibrate, noisy_scores
from ccgnum.training.settings import Settings

Tagger = tuple[Chain, Sparse | None]
FOLDS, _BLOCK = 3, 50  # a fold takes sentences in blocks, so that a document's words tend to be new to its tagger
STAGES = ["chain", "parser", *(f"fold{fold}" for fold in range(FOLDS))]
_TRAIN, _DEV = range(2)
_CHAIN_RATE, _PARSER_RATE, _BATCH_WORDS, _EPSILON = 0.3, 0.1, 2000, 0.3
_WEIGHTS_PER_WORD = 6


class Piecewise:
    """Each stage runs when it is first needed, so several parsers can learn from the same forests."""

    def __init__(
        self, model: Model, parses: Sequence[Parse], dev: Sequence[Parse], settings: Settings, run: Run
    ) -> None:
        self.model, self.sides, self.settings, self.run = model, (parses, dev), settings, run
        self.is_sparse = model.network.tagger == "sparse"
        self.neural = settings.neural_features or ("none" if self.is_sparse else "attachments")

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
        descend(objective, self._schedule(_CHAIN_RATE), (self.settings, tau), self.run.at(stage))
        return objective.chain, objective.sparse

    @cached_property
    def whole(self) -> Tagger:
        return self.tagger(self.settings.hamming)

    @cached_property
    def forests(self) -> tuple[list[Lesson], list[Lesson]]:
        """Of the training data and the dev data. Sparse scores are cross-validated."""
        everything = np.arange(len(self.sides[_TRAIN]))
        shares = [(everything, self.whole)]
        if self.is_sparse and len(everything) >= FOLDS:
            folds = everything // min(_BLOCK, len(everything) // FOLDS) % FOLDS
            hamming = self.settings.hamming
            shares = [
                (everything[folds == k], self.tagger(hamming, f"fold{k}", everything[folds != k])) for k in range(FOLDS)
            ]
        found = [lesson for sentences, tagger in shares for lesson in self._lessons(_TRAIN, sentences, tagger)]
        if not found:
            raise CcgnumError("the log-linear parser needs derivations to learn from, and no training sentence has one")
        self.run.report(f"{len(found):,} forests, with {sum(len(lesson.gold) for lesson in found):,} edges")
        return found, self._lessons(_DEV, np.arange(len(self.sides[_DEV])), self.whole)

    def _lessons(self, side: int, sentences: Ints, tagger: Tagger) -> list[Lesson]:
        (chain, sparse), parses = tagger, self.sides[side]

        def work(batch: Ints) -> list[Lesson]:
            scored = self._scored(side, batch)
            scored = scored.by_sparse(sparse) if sparse else scored
            return list(
                lessons(self.model.grammar, scored, chain, self.neural, [parses[at] for at in batch], side == _TRAIN)
            )

        sentences = sentences[[bool(parses[at].steps) for at in sentences]]
        batches = split(self.tagged[side].lengths, sentences, BATCH_WORDS) if len(sentences) else []
        with threadpool_limits(1, "blas"):
            done = tqdm(
                ordered_map(work, batches, self.run.jobs),
                "forests",
                len(batches),
                False,
                disable=not self.run.progress_bar,
            )
            return [lesson for batch in done for lesson in batch]

    def parser(self, loss: str, tau: float, stage: str = "parser", longest: int | None = None) -> LogLinear:
        """From the forests of the sentences that have up to `longest` words, or of all."""
        found, dev = ([each for each in side if len(each.found.facts) <= (longest or np.inf)] for side in self.forests)
        words = sum(len(lesson.found.facts) for lesson in found)
        parser = LogLinear.untrained(self.settings.parser_features or max(_WEIGHTS_PER_WORD * words, 4096), self.neural)
        objective = ParserTraining(
            parser.stored, self.model.names, (found, dev), loss, tau, self.settings.regularisation
        )
        self.run.report(f"training the log-linear parser, by {loss}")
        descend(objective, self._schedule(_PARSER_RATE), (self.settings, loss, tau), self.run.at(stage))
        return parser

    def complete(self) -> Model:
        """The model with both, as the settings ask."""
        chain, sparse = self.whole
        return replace(self.model, chain=chain, sparse=sparse, parser=self.parser(*self.settings.parser_loss))
