"""Adam (Kingma and Ba 2015), with gradient clipping and decoupled weight decay."""

from collections.abc import Iterable, Sequence

import numpy as np

from ccgnum.jit import Floats, Ints, kernel
from ccgnum.nn.weights import Gradients, Rows, Weights

BETA1, BETA2, EPSILON = np.float32(0.9), np.float32(0.98), np.float32(1e-8)
MAX_NORM = 3.0
_ONE = np.float32(1)


class Adam:
    """A row of an embedding table moves only on the steps that use it."""

    def __init__(self, parameters: Iterable[Weights], decay: float = 0.0, epsilon: float = float(EPSILON)) -> None:
        self.moments = {weights: np.zeros((2, *weights.value.shape), weights.value.dtype) for weights in parameters}
        self.decay, self.epsilon = decay, epsilon

    def step(self, gradients: Gradients, rate: float, number: int) -> float:
        """Take the step of this number, counted from 1, and return the gradient's norm before clipping."""
        sparse = {w: g if isinstance(g, Rows) else Rows(np.arange(len(g)), g) for w, g in gradients.items()}
        norm = float(np.sqrt(sum(float(np.vdot(rows.values, rows.values)) for rows in sparse.values())))
        size = rate * np.sqrt(1 - float(BETA2) ** number) / (1 - float(BETA1) ** number)
        factors = np.array([MAX_NORM / max(norm, MAX_NORM), size, 1 - rate * self.decay, self.epsilon], np.float32)
        for weights, (indices, values) in sparse.items():
            _update(weights.value, self.moments[weights], indices.astype(np.int64), values, factors)
            weights.changed()
        return norm


def total(parts: Sequence[Gradients]) -> Gradients:
    """The sum of the gradients from the parts of a batch. It takes over the first part's arrays."""
    result = parts[0]
    for part in parts[1:]:
        for weights, gradient in part.items():
            mine = result[weights]
            if isinstance(mine, Rows):
                assert isinstance(gradient, Rows)
                indices = np.union1d(mine.indices, gradient.indices)
                values = np.zeros((len(indices), mine.values.shape[1]), mine.values.dtype)
                for rows in (mine, gradient):
                    values[np.searchsorted(indices, rows.indices)] += rows.values
                result[weights] = Rows(indices, values)
            else:
                mine += gradient
    return result


@kernel
def _update(value: Floats, moments: Floats, rows: Ints, gradient: Floats, factors: Floats) -> None:
    scale, size, shrink, epsilon = factors[0], factors[1], factors[2], factors[3]
    for at, row in enumerate(rows):
        weights, mean, square, slope = value[row], moments[0, row], moments[1, row], gradient[at]
        for k in range(len(weights)):
            g = scale * slope[k]
            mean[k] = BETA1 * mean[k] + (_ONE - BETA1) * (g + EPSILON * EPSILON)  # never decays to a subnormal
            square[k] = BETA2 * square[k] + (_ONE - BETA2) * (g * g + EPSILON * EPSILON)
            weights[k] = shrink * weights[k] - size * mean[k] / (np.sqrt(square[k]) + epsilon)
