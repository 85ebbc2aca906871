"""Each decoder that works on a forest, from one sentence's evidence to its answers."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ccgnum.chart.forest import Forest, Overflow
from ccgnum.chart.log_linear import KINDS, LogLinear
from ccgnum.chart.passes import inside, inside_outside
from ccgnum.chart.viterbi import SLACK
from ccgnum.decoders.beams import Forester, Hypotheses
from ccgnum.decoders.belief import propagate
from ccgnum.decoders.dual import decompose
from ccgnum.decoders.evidence import Evidence, gather
from ccgnum.decoders.integrated import Integrated
from ccgnum.decoders.oracle import Marking, oracle
from ccgnum.decoders.readings import Readings
from ccgnum.decoders.risk import least_risk
from ccgnum.grammar.tables import Tables
from ccgnum.jit import Floats, Ints
from ccgnum.model import Model
from ccgnum.options import DEFAULT_ITERATIONS, INTEGRATED, NEURAL_DECODERS, Options
from ccgnum.parse import Parse
from ccgnum.taggers.chain import Chain
from ccgnum.tagging import Scored

_WIDENING, _WIDEST = 1.4, 100.0  # past that margin, n-best takes the whole forest


class Answer(NamedTuple):
    steps: list[int]
    score: float | None
    probability: float | None = None
    certified: bool | None = None
    cut_short: bool = False  # its n-best list would be longer but for the limit on a forest


class Distribution(NamedTuple):
    """Over the derivations of a forest: the edges' weights and marginals, and the log partition function."""

    weight: Floats
    partition: float
    marginals: Floats


class Decoder:
    """A model with no log-linear parser or chain gets those that its network implies."""

    def __init__(self, model: Model, options: Options) -> None:
        self.model, self.options, self.is_neural = model, options, options.decoder in NEURAL_DECODERS
        implied = LogLinear.untrained(KINDS + 1, "attachments" if options.decoder in INTEGRATED else "all")
        self.parser = implied if self.is_neural else model.parser or implied

    def _prepare(self, tables: Tables, scored: Scored) -> tuple[Forester, list[Evidence]]:
        chain, neural = self.model.chain, self.parser.neural
        if self.is_neural:
            scored, chain = replace(scored, supertags=scored.distributions(chain), loose=None), None
        forester = Forester(self.model.grammar, tables, int(scored.lengths.max()), neural, self.options.margin)
        return forester, gather(scored, chain, neural)

    def forests(self, tables: Tables, scored: Scored) -> Iterator[tuple[Evidence, Hypotheses | None]]:
        """A sentence has None if it has no parse, or no forest within the limit."""
        forester, batch = self._prepare(tables, scored)
        beam = self.options.beam if self.options.decoder in INTEGRATED else self.options.decoder
        first = 0 if self.is_neural else self.options.first_beta
        search = forester.reverse if beam == "reverse" else partial(forester.ast, first=first)
        for evidence in batch:
            found = None
            with suppress(Overflow):
                found = search(evidence)
            yield evidence, found

    def integrated(self, evidence: Evidence, found: Hypotheses) -> Integrated:
        weight = found.weights(self.model.names, self.parser.weights)
        chain = self.model.chain or Chain.flat(self.model.grammar.lexical)
        model, balance = Integrated.of(found.forest, weight, evidence.emissions, chain), self.parser.balance
        if self.options.decoder == "dd":  # a maximum depends on the ratio alone
            return model.scaled(self.options.parser_weight or balance.dual_weight, 1)
        return model.scaled(balance.together, balance.together / (self.options.parser_weight or balance.parser_weight))

    def distribution(self, evidence: Evidence, found: Hypotheses) -> Distribution:
        if self.options.decoder in INTEGRATED:
            iterations = self.options.iterations or DEFAULT_ITERATIONS["bp"]
            return Distribution(*propagate(self.integrated(evidence, found), iterations)[:3])
        weight = self.parser.balance.alone * found.weights(self.model.names, self.parser.weights)
        return Distribution(weight, *inside_outside(found.forest, weight))

    def answers(self, tables: Tables, scored: Scored) -> Iterable[list[Answer]]:
        """For each sentence, the best first. There are none where there is no forest."""
        if self.is_neural:
            forester, batch = self._prepare(tables, scored)
            return (self._exact_nbest(forester, evidence) for evidence in batch)
        return (self.choose(evidence, found) if found else [] for evidence, found in self.forests(tables, scored))

    def choose(self, evidence: Evidence, found: Hypotheses) -> list[Answer]:
        """The parse of least risk, and after it the best of the other readings; or dual decomposition's."""
        forest, count = found.forest, self.options.nbest or 1
        if self.options.decoder == "dd":
            solution = decompose(self.integrated(evidence, found), self.options.iterations or DEFAULT_ITERATIONS["dd"])
            return [Answer(steps_of(forest, solution.edges), solution.score, certified=solution.certified)]
        weight, partition, marginals = self.distribution(evidence, found)
        readings = Readings(forest, found.parts, weight, partition)
        return listed(readings, readings.best(count, least_risk(forest, found.parts, marginals)), -partition)

    def oracle(self, found: Hypotheses | None, gold: Parse) -> list[Answer]:
        if not found:
            return []
        edges = oracle(found.forest, found.parts, Marking.of(found.parts, gold, self.model.grammar))
        return [Answer(steps_of(found.forest, edges), None)]

    def _exact_nbest(self, forester: Forester, evidence: Evidence) -> list[Answer]:
        """A forest holds every parse within its margin, so that widens until the last of the best is within it."""
        scores, count, margin = evidence.ranked, self.options.nbest or 1, self.options.margin
        least = forester.least_regret(scores, exact=True)
        answers: list[Answer] = []
        narrowed = False
        while least is not None and len(answers) < count and margin > SLACK:
            budget = least + margin if margin <= _WIDEST else 1e30
            try:
                found = forester.lexicalised(evidence, scores, budget)
            except Overflow:
                margin, narrowed = min(margin, _WIDEST) / _WIDENING, True
                if answers:
                    break
                continue
            weight = found.weights(self.model.names, self.parser.weights)
            readings = Readings(found.forest, found.parts, weight, inside(found.forest, weight)[0])
            within = [edges for edges in readings.best(count) if -weight[edges].sum() <= budget + SLACK]
            answers = listed(readings, within, float(scores.best.sum()))
            if narrowed or margin > _WIDEST:
                break
            margin *= _WIDENING
        return [answer._replace(cut_short=True) for answer in answers] if narrowed and len(answers) < count else answers


def listed(readings: Readings, derivations: Iterable[Ints], offset: float) -> list[Answer]:
    """`offset` turns a derivation's weight into its score."""
    forest, weight = readings.forest, readings.weight
    return [
        Answer(steps_of(forest, e), min(float(weight[e].sum()) + offset, 0.0), readings.probability(e))
        for e in derivations
    ]


def steps_of(forest: Forest, edges: Ints) -> list[int]:
    steps: list[int] = forest.step[edges[1:]].tolist()
    return steps
