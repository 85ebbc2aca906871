"""Each decoder that works on a forest, from one sentence's evidence to its answers."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ccgnum.chart.forest import Forest, Overflow
from ccgnum.chart.kbest import kbest
from ccgnum.chart.passes import inside, inside_outside, viterbi
from ccgnum.chart.viterbi import SLACK
from ccgnum.decoders.beams import Forester, Hypotheses
from ccgnum.decoders.belief import propagate
from ccgnum.decoders.dual import decompose
from ccgnum.decoders.evidence import Evidence, gather
from ccgnum.decoders.integrated import Integrated
from ccgnum.decoders.log_linear import KINDS, LogLinear
from ccgnum.decoders.oracle import Marking, oracle
from ccgnum.decoders.risk import gains
from ccgnum.grammar.tables import Tables
from ccgnum.jit import Floats, Ints
from ccgnum.model import Model
from ccgnum.options import DEFAULT_ITERATIONS, INTEGRATED, NEURAL_DECODERS, Options
from ccgnum.parse import Parse
from ccgnum.taggers.chain import Chain
from ccgnum.tagging import Scored

PARSER_WEIGHTS = {"bp": 0.5, "dd": 0.4}  # Auli and Lopez's, for a parser without neural features; or else it is 1
_WIDEST = 100.0  # past this margin, n-best takes the whole forest


class Answer(NamedTuple):
    steps: list[int]
    score: float | None
    probability: float | None = None
    certified: bool | None = None


class Distribution(NamedTuple):
    """Over the derivations of a forest: the edges' weights and marginals, and the log partition function."""

    weight: Floats
    partition: float
    marginals: Floats


class Decoder:
    """For one batch, on one thread. A model with no log-linear parser or chain gets those that its network implies."""

    def __init__(self, model: Model, options: Options, tables: Tables, scored: Scored) -> None:
        self.model, self.options, name = model, options, options.decoder
        if name in NEURAL_DECODERS:
            scored, chain, parser = replace(scored, supertags=scored.distributions(model.chain), loose=None), None, None
        else:
            chain, parser = model.chain, model.parser
        self.parser = parser or LogLinear.untrained(KINDS + 1, "attachments" if name in INTEGRATED else "all")
        self.evidence = gather(scored, chain, self.parser.neural)
        self.forester = Forester(model.grammar, tables, int(scored.lengths.max()), self.parser.neural, options.margin)

    def hypotheses(self, evidence: Evidence) -> Hypotheses | None:
        """None if there is no parse, or no forest within the limit."""
        name = self.options.beam if self.options.decoder in INTEGRATED else self.options.decoder
        with suppress(Overflow):
            if name in NEURAL_DECODERS:
                return self.forester.ast(evidence, ())
            return self.forester.ast(evidence) if name == "ast" else self.forester.reverse(evidence)
        return None

    def _weights(self, found: Hypotheses) -> Floats:
        weights = self.parser.weights
        return found.weights(found.features(self.model.names, weights), weights)

    def integrated(self, evidence: Evidence, found: Hypotheses) -> Integrated:
        scale = self.options.parser_weight or (
            PARSER_WEIGHTS[self.options.decoder] if self.parser.neural == "none" else 1
        )
        chain = self.model.chain or Chain.flat(self.model.grammar.lexical)
        return Integrated.of(found.forest, scale * self._weights(found), evidence.emissions, chain)

    def distribution(self, evidence: Evidence, found: Hypotheses) -> Distribution:
        if self.options.decoder in INTEGRATED:
            iterations = self.options.iterations or DEFAULT_ITERATIONS[self.options.decoder]
            return Distribution(*propagate(self.integrated(evidence, found), iterations)[:3])
        weight = self._weights(found)
        return Distribution(weight, *inside_outside(found.forest, weight))

    def answers(self, evidence: Evidence) -> list[Answer]:
        """The best first. There are none where `hypotheses` has none."""
        if self.options.decoder in NEURAL_DECODERS:
            return self._exact_nbest(evidence)
        found = self.hypotheses(evidence)
        return self.choose(evidence, found) if found else []

    def choose(self, evidence: Evidence, found: Hypotheses) -> list[Answer]:
        """The parse of least risk, and after it the others by their probability; or dual decomposition's."""
        forest, count = found.forest, self.options.nbest or 1
        if self.options.decoder == "dd":
            solution = decompose(self.integrated(evidence, found), self.options.iterations or DEFAULT_ITERATIONS["dd"])
            return [Answer(steps_of(forest, solution.edges), solution.score, certified=solution.certified)]
        weight, partition, marginals = self.distribution(evidence, found)
        chosen = [viterbi(forest, gains(found.parts, marginals))[1]]
        if count > 1:
            chosen += [edges for _, edges in kbest(forest, weight, count) if not np.array_equal(edges, chosen[0])]
        scores = [min(float(weight[edges].sum() - partition), 0.0) for edges in chosen[:count]]
        return [Answer(steps_of(forest, edges), s, math.exp(s)) for edges, s in zip(chosen, scores, strict=False)]

    def oracle(self, evidence: Evidence, gold: Parse) -> list[Answer]:
        if not (found := self.hypotheses(evidence)):
            return []
        edges = oracle(found.forest, found.parts, Marking.of(found.parts, gold, self.model.grammar))
        return [Answer(steps_of(found.forest, edges), None)]

    def _exact_nbest(self, evidence: Evidence) -> list[Answer]:
        """A forest holds every parse within its margin, so that widens until the last of the best is within it."""
        scores, count, margin = evidence.ranked, self.options.nbest or 1, self.options.margin
        least, ceiling = self.forester.least_regret(scores), float(scores.best.sum())
        answers: list[Answer] = []
        narrowed = False
        while least is not None and len(answers) < count and margin > SLACK:
            budget = least + margin if margin <= _WIDEST else 1e30
            try:
                forest, regret = self.forester.categories(scores, budget)
            except Overflow:
                if answers:
                    break
                margin, narrowed = min(margin, _WIDEST) / 2, True
                continue
            partition, _ = inside(forest, -regret)
            within = [(score, edges) for score, edges in kbest(forest, -regret, count) if -score <= budget + SLACK]
            answers = [Answer(steps_of(forest, e), ceiling + s, min(math.exp(s - partition), 1.0)) for s, e in within]
            if narrowed or margin > _WIDEST:
                break
            margin *= 2
        return answers


def steps_of(forest: Forest, edges: Ints) -> list[int]:
    steps: list[int] = forest.step[edges[1:]].tolist()
    return steps
