"""The log-linear parser's objective."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor

import numpy as np

from ccgnum.chart.lexicalised import by_part
from ccgnum.chart.log_linear import Names, add_gradient
from ccgnum.jit import Floats, Ints
from ccgnum.nn.weights import Gradients, Weights
from ccgnum.training.balance import Trial, edge_weights, parser_f1
from ccgnum.training.descent import penalty
from ccgnum.training.forests import Lesson
from ccgnum.training.losses import softmax_margin


class ParserTraining:
    """It trains `weights` in place."""

    def __init__(
        self,
        weights: Floats,
        names: Names,
        data: tuple[Sequence[Lesson], Sequence[Trial]],
        loss: str,
        tau: float,
        strength: float,
    ) -> None:
        self.weights, self.names, (self.lessons, self.dev) = weights, names, data
        self.kind, self.tau, self.strength = loss, tau, strength
        self.parameters: Mapping[str, Weights] = {"features": Weights(weights[None])}
        self.lengths: Ints = np.array([len(lesson.found.facts) for lesson in self.lessons])

    def data(self) -> Iterable[Ints]:
        forests = [lesson.found for lesson in self.lessons] + [trial.found for trial in self.dev]
        return [np.array([(len(found.values), found.facts.sum()) for found in forests])]

    def loss(self, sentences: Ints, scale: float, epoch: int, rng: np.random.Generator) -> tuple[float, Gradients]:
        share = float(self.lengths[sentences].sum() / self.lengths.sum())
        total, slopes = penalty(self.parameters, scale * self.strength * share)
        ((gradient,),) = slopes.values()
        for found, marking, gold in (self.lessons[at] for at in sentences):
            features = found.features(self.names, self.weights)
            weight = found.weights(self.names, self.weights, features)
            loss, d_weight = softmax_margin(found.forest, found.parts, marking, gold, weight, self.kind, self.tau)
            add_gradient(found.parts.table, found.values, features, scale * by_part(found.parts, d_weight), gradient)
            total += scale * loss
        return total, {**slopes}

    def scores(self, pool: Executor) -> tuple[float, dict[str, float]]:
        """Labelled F1 over the dev forests, by the parser alone."""
        f1 = parser_f1(self.dev, edge_weights(self.dev, self.names, self.weights))
        return f1, {"labelled F1": f1}
