"""Confidence intervals from resampling sentences (Efron 1979)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ccgnum.jit import Floats

SAMPLES = 2000


class Estimate(NamedTuple):
    """In percent, with the ends of its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.2f} ({self.low:.2f} to {self.high:.2f})"


def _ratios(counts: ArrayLike) -> Floats:
    """On all the sentences, and then on each sample. Sets of the same size get the same samples."""
    table, rng = np.asarray(counts, float), np.random.default_rng(0)
    samples = (np.bincount(rng.integers(len(table), size=len(table)), minlength=len(table)) for _ in range(SAMPLES))
    part, whole = np.array([table.sum(0), *(sample @ table for sample in samples)]).T
    return 100 * part / np.maximum(whole, 1)  # type: ignore[no-any-return]


def estimate(counts: ArrayLike, baseline: ArrayLike | None = None) -> Estimate:
    """A ratio of sums, from each sentence's part and whole. With `baseline`, its lead on the same sentences."""
    ratios = _ratios(counts) - (0 if baseline is None else _ratios(baseline))
    return Estimate(float(ratios[0]), *np.percentile(ratios[1:], (2.5, 97.5)).tolist())
