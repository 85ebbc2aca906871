"""The k best derivations of a forest, exactly and lazily (Huang and Chiang 2005, algorithm 3).

A derivation is an edge and a derivation of each child. Those of an item form a linked list, from the best down: first
the ones that are settled, then the candidates. Derivation `i` is the best of item `i`, and 0 also ends a list.
"""

import numpy as np

from ccgnum.chart.forest import Forest
from ccgnum.chart.passes import best_inside
from ccgnum.jit import Floats, Ints, int64, kernel

_SETTLED = -1


def kbest(forest: Forest, weight: Floats, k: int, keys: Floats) -> list[tuple[float, Ints]]:
    """Scores, and edges in preorder, from the best down. There may be fewer than k.

    Of the derivations whose edges' `keys` have the same sum, only the best is listed.
    """
    scores, parts, after = _rank(forest, weight, keys, k)
    found: list[tuple[float, Ints]] = []
    at = len(forest.start) - 1
    while at and len(found) < k:
        found.append((float(scores[at]), _edges(parts, at, len(forest.start))))
        at = int(after[at])
    return found


@kernel
def _rank(forest: Forest, weight: Floats, keys: Floats, k: int) -> tuple[Floats, Ints, Ints]:
    """Settle the goal's first k. Returns each derivation's score, its edge and children, and the one after it."""
    items, choice = len(forest.start), best_inside(forest, weight)[1]
    score, key, parts, after = [0.0], [0.0], [(0, 0, 0)], [0]
    waiting = [_SETTLED]  # for each, the derivation whose neighbours have to be offered before the next is known

    def make(edge: int, left: int, right: int) -> int:
        score.append(weight[edge] + score[left] + score[right])
        key.append(keys[edge] + key[left] + key[right])
        parts.append((edge, left, right))
        after.append(0)
        waiting.append(len(waiting))
        return len(waiting) - 1

    for item in range(1, items):
        make(int64(choice[item]), int64(forest.left[choice[item]]), int64(forest.right[choice[item]]))
    last = items - 1
    for _ in range(k - 1):
        stack = [(last, items - 1)]
        while len(stack):
            at, item = stack[-1]
            edge, left, right = parts[waiting[at]]
            moves_left = right < items  # so that a pair is reached in one way only
            if waiting[right] != _SETTLED:
                stack.append((right, int64(forest.right[edge])))
                continue
            if moves_left and waiting[left] != _SETTLED:
                stack.append((left, int64(forest.left[edge])))
                continue
            offers = [(edge, left, after[right])] if after[right] else parts[:0]
            if moves_left and after[left]:
                offers.append((edge, after[left], right))
            if waiting[at] == item:
                for other in range(int64(forest.first[item]), int64(forest.first[item + 1])):
                    if other != edge:
                        offers.append((other, int64(forest.left[other]), int64(forest.right[other])))
            for edge, left, right in offers:
                new, before = make(edge, left, right), at
                while after[before] and score[after[before]] >= score[new]:
                    before = after[before]
                after[new], after[before] = after[before], new
            following, twin = after[at], item
            while following and key[twin] != key[following]:
                twin = after[twin]
            if following and twin != following:
                after[at], waiting[at] = after[following], following
            else:
                waiting[at] = _SETTLED
                stack.pop()
        last = after[last]
        if not last:
            break
    return np.array(score), np.array(parts), np.array(after)


@kernel
def _edges(parts: Ints, at: int, items: int) -> Ints:
    edges, stack, count, depth = np.empty(items, np.int32), np.empty(items, np.int64), 0, 1
    stack[0] = at
    while depth:
        depth -= 1
        edges[count], left, right = parts[stack[depth]]
        count += 1
        for child in (right, left):
            if child:
                stack[depth] = child
                depth += 1
    return edges[:count].copy()
