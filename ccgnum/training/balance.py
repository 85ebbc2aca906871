"""Scoring a parser on dev forests, and choosing there how sharp it is and how it weighs against the tagger.

Neither follows from training. The two models are trained apart, so they count some evidence twice, and a margin makes
a parser too sure of itself for minimum risk.
"""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ccgnum.chart.log_linear import Balance, Names
from ccgnum.chart.passes import inside_outside
from ccgnum.decoders.beams import Hypotheses
from ccgnum.decoders.belief import propagate
from ccgnum.decoders.dual import decompose
from ccgnum.decoders.integrated import Integrated
from ccgnum.decoders.oracle import Marking
from ccgnum.decoders.risk import least_risk
from ccgnum.jit import Floats, Ints
from ccgnum.taggers.chain import Chain

_SHARPNESS, _PARSER_WEIGHTS = (1.0, 0.7, 0.5, 0.35), (1.0, 2.0, 0.5, 4.0, 8.0)  # a tie goes to the first
_DUAL_ITERATIONS = 25


class Trial(NamedTuple):
    found: Hypotheses
    emissions: Floats
    counts: Floats  # each edge's right and wrong dependencies
    wanted: int

    @classmethod
    def of(cls, found: Hypotheses, emissions: Floats, marking: Marking) -> "Trial":
        return cls(found, emissions, marking.counts(found.parts).astype(np.float32), marking.wanted)


def _f1(trials: Sequence[Trial], derivations: Iterable[Ints]) -> float:
    part = whole = 0
    for trial, edges in zip(trials, derivations, strict=True):
        right, wrong = trial.counts[edges].sum(0).tolist()
        part, whole = part + 2 * right, whole + right + wrong + trial.wanted
    return round(100 * part / max(whole, 1), 2)


def _risk_f1(trials: Sequence[Trial], marginals: Iterable[Floats]) -> float:
    pairs = zip(trials, marginals, strict=True)
    return _f1(trials, (least_risk(trial.found.forest, trial.found.parts, each) for trial, each in pairs))


def edge_weights(trials: Sequence[Trial], names: Names, weights: Floats) -> list[Floats]:
    return [trial.found.weights(names, weights) for trial in trials]


def parser_f1(trials: Sequence[Trial], weights: Sequence[Floats], sharpness: float = 1.0) -> float:
    pairs = zip(trials, weights, strict=True)
    return _risk_f1(trials, (inside_outside(trial.found.forest, sharpness * weight)[1] for trial, weight in pairs))


def tune(ast: Sequence[Trial], reverse: Sequence[Trial], names: Names, weights: Floats, chain: Chain) -> Balance:
    """The parser alone is tuned under the first beam, and the integrated model under the second."""
    scored = edge_weights(ast, names, weights)
    alone = max(_SHARPNESS, key=lambda sharpness: parser_f1(ast, scored, sharpness))
    pairs = zip(reverse, edge_weights(reverse, names, weights), strict=True)
    models = [Integrated.of(trial.found.forest, weight, trial.emissions, chain) for trial, weight in pairs]

    def together(choice: tuple[float, float]) -> float:
        sharpness, parser_weight = choice
        return _risk_f1(
            reverse, (propagate(m.scaled(sharpness, sharpness / parser_weight), 1).marginals for m in models)
        )

    def dual(weight: float) -> float:
        return _f1(reverse, (decompose(model.scaled(weight, 1), _DUAL_ITERATIONS).edges for model in models))

    return Balance(alone, *max(product(_SHARPNESS, _PARSER_WEIGHTS), key=together), max(_PARSER_WEIGHTS, key=dual))
