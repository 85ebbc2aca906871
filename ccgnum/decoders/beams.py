"""A sentence's forest under adaptive supertagging (Clark and Curran 2004), or under its reverse."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ccgnum.chart.cky import NONE, Chart
from ccgnum.chart.forest import Forest, Overflow, extract, focus
from ccgnum.chart.lexicalised import Parts, by_edge, lexicalise
from ccgnum.chart.log_linear import Names, features, part_scores, part_values
from ccgnum.chart.scores import Regrets
from ccgnum.chart.viterbi import MAX_ITEMS, search
from ccgnum.decoders.evidence import Evidence
from ccgnum.grammar.coindexation import SUBJECT_CONTROL
from ccgnum.grammar.tables import Grammar, Tables
from ccgnum.jit import Floats, Ints
from ccgnum.options import BETAS
from ccgnum.text.facts import FORM, checksum

MAX_EDGES = 300_000
_NARROWEST = 0.001  # of the margin
_RULES_ALONE = 5  # how much more the rules' costs count in pruning where there are no attachment scores
_CONTROL_VERBS = frozenset(map(checksum, SUBJECT_CONTROL))
_UNUSED = np.empty((0, 0), np.float32)


class Hypotheses(NamedTuple):
    """A lexicalised forest, with all that its parts' scores depend on."""

    forest: Forest
    parts: Parts
    values: Floats
    facts: Ints

    def features(self, names: Names, weights: Floats) -> Ints:
        return features(self.parts.table, self.facts, names, len(weights))

    def weights(self, names: Names, weights: Floats, found: Ints | None = None) -> Floats:
        """Of each edge. `found` spares finding the features again."""
        found = self.features(names, weights) if found is None else found
        return by_edge(self.parts, part_scores(self.parts.table, self.values, found, weights))


class Forester:
    """Builds forests of the parses whose regret is within `margin` of the least. It is for one thread."""

    def __init__(
        self, grammar: Grammar, tables: Tables, longest: int, neural: str, margin: float, limit: int = MAX_EDGES
    ) -> None:
        rules, self.depth = grammar.acyclic
        scale = np.float32(_RULES_ALONE if neural == "none" else 1)
        self.grammar, self.costs = grammar, (rules.cost, tables.root_cost)
        self.tables = tables._replace(rules=rules._replace(cost=scale * rules.cost), root_cost=scale * tables.root_cost)
        self.neural, self.margin, self.limit = neural, margin, limit
        self.chart = Chart.empty(MAX_ITEMS, longest, len(grammar.symbols))
        self._room = np.empty((4, limit), np.int32), np.empty(limit, np.float32)

    def least_regret(self, scores: Regrets, exact: bool = False) -> float | None:
        """Unless `exact`, forests then leave out what is far worse than the best parse over the same words."""
        root, regret, _ = search(self.chart, self.tables, scores, 0, len(scores.best))
        if root != NONE and not exact:
            focus(self.chart, root, len(scores.best))
        return None if root == NONE else regret

    def categories(self, scores: Regrets, budget: float) -> tuple[Forest, Floats]:
        """The forest of categories, and its edges' regrets, for the scores that `least_regret` last had."""
        return extract(self.chart, self.tables, self.depth, scores, budget, *self._room)

    def lexicalised(self, evidence: Evidence, scores: Regrets, budget: float) -> Hypotheses:
        controls = np.array([form in _CONTROL_VERBS for form in evidence.facts[:, FORM].tolist()], np.uint8)
        forest, parts = lexicalise(
            *self.categories(scores, budget), budget, self.grammar.programs, controls, self.limit
        )
        tags = evidence.emissions - evidence.emissions.max(1, keepdims=True) if self.neural == "all" else _UNUSED
        attachments = _UNUSED if self.neural == "none" else evidence.attachments
        values = part_values(parts.table, tags, attachments, *self.costs)
        return Hypotheses(forest, parts, values, evidence.facts)

    def narrowing(self, evidence: Evidence, scores: Regrets, margin: float) -> Hypotheses | None:
        """With as much of the margin as fits, or None if there is no parse. Raises Overflow if nothing fits."""
        least = self.least_regret(scores)
        while least is not None:
            try:
                return self.lexicalised(evidence, scores, least + margin)
            except Overflow:
                if margin <= _NARROWEST:
                    raise
            margin = _narrower(margin)
        return None

    def ast(self, evidence: Evidence, first: float = BETAS[0]) -> Hypotheses | None:
        """Loosen the beam until there is a parse. After the last beta comes a round with every candidate."""
        betas = [first, *(beta for beta in (*BETAS, 0) if beta < first)]
        rounds = (self.narrowing(evidence, _beam(evidence, beta), self.margin) for beta in betas)
        return next(filter(None, rounds), None)

    def reverse(self, evidence: Evidence) -> Hypotheses | None:
        """Tighten the beam and the margin while the forest is too large, so long as there is a parse."""
        last, margin = 0.0, self.margin
        for beta in reversed(BETAS):
            scores = _beam(evidence, beta)
            if (least := self.least_regret(scores)) is None:
                break
            with suppress(Overflow):
                return self.lexicalised(evidence, scores, least + margin)
            last, margin = beta, _narrower(margin)
        return self.narrowing(evidence, _beam(evidence, last), margin)


def _narrower(margin: float) -> float:
    """Below 1, a margin parts little but attachments that tie, so it falls quickly."""
    return 0.7 * min(margin, 50) if margin > 1 else margin / 10


def _beam(evidence: Evidence, beta: float) -> Regrets:
    scores = evidence.loose if beta <= BETAS[-1] else evidence.ranked
    if not beta:
        return scores
    return scores._replace(tag_regret=np.where(scores.tag_regret <= -math.log(beta), scores.tag_regret, np.inf))
