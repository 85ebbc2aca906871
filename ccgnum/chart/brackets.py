"""A lower bound on the regret outside each span, from the attachment scores alone.

Dropping the categories leaves a small CKY over unlabelled binary trees. No derivation can do better outside a span
than the best of those trees does, so the bound never prunes the best parse.
"""

import numpy as np

from ccgnum.jit import Floats, kernel


@kernel
def bracket_bounds(attachment: Floats, size: int, inside: Floats, outside: Floats) -> None:
    """Fill `inside[i, j]` and `outside[i, j]` with the least regret within and around the span from i up to j."""
    for width in range(1, size + 1):
        for i in range(size - width + 1):
            j = i + width
            best = np.float32(0 if width == 1 else np.inf)
            for k in range(i + 1, j):
                best = min(best, inside[i, k] + inside[k, j] + attachment[k, i])
            inside[i, j], outside[i, j] = best, np.inf
    outside[0, size] = 0
    for width in range(size, 1, -1):
        for i in range(size - width + 1):
            j = i + width
            for k in range(i + 1, j):
                around = outside[i, j] + attachment[k, i]
                outside[i, k] = min(outside[i, k], around + inside[k, j])
                outside[k, j] = min(outside[k, j], around + inside[i, k])
