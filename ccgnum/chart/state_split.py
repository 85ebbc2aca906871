"""Inside-outside under a loss that doesn't decompose (Auli and Lopez 2011).

Each item is split by how many right and wrong dependencies it holds, and the loss applies at the goal. An item's table
is a distribution over those two counts, given the item, so no logarithms are needed.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ccgnum.chart.forest import Forest
from ccgnum.chart.passes import inside
from ccgnum.jit import Floats, Ints, kernel


class _Grids(NamedTuple):
    first: Ints  # of each item's table, which is flat
    low: Ints  # (items, 2): the least counts
    size: Ints  # (items, 2): how many values each takes


def split_inside_outside(
    forest: Forest, weight: Floats, counts: Ints, bonus: Callable[[Ints, Ints], Floats]
) -> tuple[float, Floats]:
    """As `inside_outside`, with `bonus(right, wrong)` added to each derivation's score. `counts` is (edges, 2)."""
    partition, share = inside(forest, weight)
    grids = _grids(forest, counts)
    below, above, marginal = np.zeros(grids.first[-1]), np.zeros(grids.first[-1]), np.zeros(len(weight))
    below[0] = 1
    _convolve(forest, share, counts, grids, below, above, marginal, False)
    right, wrong = np.indices(tuple(grids.size[-1])).reshape(2, -1) + grids.low[-1, :, None]
    goal, extra = slice(grids.first[-2], None), bonus(right, wrong)
    factor = np.exp(extra - extra.max())
    mass = below[goal] @ factor
    above[goal] = factor / mass
    _convolve(forest, share, counts, grids, below, above, marginal, True)
    return float(partition + extra.max() + np.log(mass)), marginal


@kernel
def _grids(forest: Forest, counts: Ints) -> _Grids:
    items = len(forest.start)
    first, low, size = np.zeros(items + 1, np.int64), np.zeros((items, 2), np.int64), np.ones((items, 2), np.int64)
    first[1] = 1
    for item in range(1, items):
        for axis in range(2):
            least, end = 1 << 30, 0
            for edge in range(forest.first[item], forest.first[item + 1]):
                left, right = forest.left[edge], forest.right[edge]
                own = counts[edge, axis] + low[left, axis] + low[right, axis]
                least, end = min(least, own), max(end, own + size[left, axis] + size[right, axis] - 1)
            low[item, axis], size[item, axis] = least, end - least
        first[item + 1] = first[item] + size[item, 0] * size[item, 1]
    return _Grids(first, low, size)


@kernel
def _convolve(
    forest: Forest, share: Floats, counts: Ints, grids: _Grids, below: Floats, above: Floats, out: Floats, down: bool
) -> None:
    """Going up, fill the inside tables. Going down, fill the outside tables and the edges' marginals."""
    first, low, size = grids
    items = len(forest.start)
    for turn in range(1, items):
        item = items - turn if down else turn
        width = size[item, 1]
        for edge in range(forest.first[item], forest.first[item + 1]):
            left, right = forest.left[edge], forest.right[edge]
            corner = first[item]
            for axis in range(2):
                shift = counts[edge, axis] + low[left, axis] + low[right, axis] - low[item, axis]
                corner += shift if axis else shift * width
            for a in range(first[left], first[left + 1]):
                mass = share[edge] * below[a]
                if mass < 1e-100:
                    continue
                row, column = divmod(a - first[left], size[left, 1])
                total = 0.0
                for other in range(size[right, 0]):
                    b, target = first[right] + other * size[right, 1], corner + (row + other) * width + column
                    for k in range(size[right, 1]):
                        if down:
                            total += above[target + k] * below[b + k]
                            above[b + k] += mass * above[target + k]
                        else:
                            below[target + k] += mass * below[b + k]
                above[a] += share[edge] * total
                out[edge] += mass * total
