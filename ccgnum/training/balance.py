"""Scoring a parser on dev forests, and choosing there how sharp it is and how it weighs against the tagger.

Neither follows from training. The two models are trained apart, so they count some evidence twice, and a margin makes
a parser too sure of itself for minimum risk.
"""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ccgnum.chart.passes import inside_outside, viterbi
from ccgnum.decoders.beams import Hypotheses
from ccgnum.decoders.belief import propagate
from ccgnum.decoders.integrated import Integrated
from ccgnum.decoders.log_linear import Balance, Names
from ccgnum.decoders.oracle import Marking
from ccgnum.decoders.risk import gains
from ccgnum.jit import Floats
from ccgnum.taggers.chain import Chain

_SHARPNESS, _PARSER_WEIGHTS = (1.0, 0.7, 0.5), (1.0, 2.0, 0.5, 4.0, 8.0)  # a tie goes to the first


class Trial(NamedTuple):
    found: Hypotheses
    emissions: Floats
    counts: Floats  # each edge's right and wrong dependencies
    wanted: int

    @classmethod
    def of(cls, found: Hypotheses, emissions: Floats, marking: Marking) -> "Trial":
        return cls(found, emissions, marking.counts(found.parts).astype(np.float32), marking.wanted)


def _f1(trials: Sequence[Trial], marginals: Iterable[Floats]) -> float:
    """Labelled, of the parses of least risk."""
    part = whole = 0
    for (found, _, counts, wanted), each in zip(trials, marginals, strict=True):
        right, wrong = counts[viterbi(found.forest, gains(found.parts, each))[1]].sum(0).tolist()
        part, whole = part + 2 * right, whole + right + wrong + wanted
    return round(100 * part / max(whole, 1), 2)


def edge_weights(trials: Sequence[Trial], names: Names, weights: Floats) -> list[Floats]:
    return [trial.found.weights(names, weights) for trial in trials]


def parser_f1(trials: Sequence[Trial], weights: Sequence[Floats], sharpness: float = 1.0) -> float:
    pairs = zip(trials, weights, strict=True)
    return _f1(trials, (inside_outside(trial.found.forest, sharpness * weight)[1] for trial, weight in pairs))


def tune(ast: Sequence[Trial], reverse: Sequence[Trial], names: Names, weights: Floats, chain: Chain) -> Balance:
    """The parser alone is tuned under the first beam, and belief propagation under the second."""
    scored = edge_weights(ast, names, weights)
    alone = max(_SHARPNESS, key=lambda sharpness: parser_f1(ast, scored, sharpness))
    pairs = zip(reverse, edge_weights(reverse, names, weights), strict=True)
    models = [Integrated.of(trial.found.forest, weight, trial.emissions, chain) for trial, weight in pairs]

    def together(choice: tuple[float, float]) -> float:
        sharpness, parser_weight = choice
        return _f1(reverse, (propagate(m.scaled(sharpness, sharpness / parser_weight), 1).marginals for m in models))

    return Balance(alone, *max(product(_SHARPNESS, _PARSER_WEIGHTS), key=together))
