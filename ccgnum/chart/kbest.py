"""The k best derivations of a forest, exactly: each item keeps its own k best (Huang and Chiang 2005)."""

import heapq
from typing import NamedTuple

import numpy as np

from ccgnum.chart.forest import Forest
from ccgnum.jit import Floats, Ints, int64, kernel


class _Ranked(NamedTuple):
    """The derivations of item `k` are those from `first[k]` up to `end[k]`, the best first."""

    first: Ints
    end: Ints
    score: Floats
    key: Floats
    parts: Ints  # (derivations, 3): the edge, and the derivations of its children


def kbest(forest: Forest, weight: Floats, k: int, keys: Floats) -> list[tuple[float, Ints]]:
    """Scores, and edges in preorder, from the best down. There may be fewer than k.

    Of the derivations whose edges' `keys` have the same sum, only the best is listed.
    """
    first = _room(forest, k)
    ranked = _Ranked(
        first, first[1:].copy(), np.zeros(first[-1]), np.zeros(first[-1]), np.empty((first[-1], 3), np.int32)
    )
    _rank(forest, weight, keys, ranked)
    return [(float(ranked.score[at]), _edges(ranked, at)) for at in range(first[-2], ranked.end[-1])]


@kernel
def _room(forest: Forest, k: int) -> Ints:
    first = np.zeros(len(forest.first), np.int64)
    first[1] = 1
    for item in range(1, len(forest.start)):
        count = 0
        for edge in range(forest.first[item], forest.first[item + 1]):
            left, right = forest.left[edge], forest.right[edge]
            count += (first[left + 1] - first[left]) * (first[right + 1] - first[right])
        first[item + 1] = first[item] + min(count, k)
    return first


@kernel
def _rank(forest: Forest, weight: Floats, keys: Floats, ranked: _Ranked) -> None:
    """The frontier starts at each edge's best pair. A pair is reached in one way only, so none is pushed twice."""
    first, end, score, key, parts = ranked

    def entry(edge: int, left: int, right: int) -> tuple[float, int, int, int]:
        return -(weight[edge] + score[left] + score[right]), edge, left, right

    for item in range(1, len(forest.start)):
        edges = range(int64(forest.first[item]), int64(forest.first[item + 1]))
        frontier = [entry(edge, first[forest.left[edge]], first[forest.right[edge]]) for edge in edges]
        heapq.heapify(frontier)
        at = first[item]
        while len(frontier) and at < first[item + 1]:
            cost, edge, left, right = heapq.heappop(frontier)
            key[at], twin = keys[edge] + key[left] + key[right], first[item]
            while key[twin] != key[at]:
                twin += 1
            if twin == at:
                score[at], parts[at, 0], parts[at, 1], parts[at, 2] = -cost, edge, left, right
                at += 1
            if right + 1 < end[forest.right[edge]]:
                heapq.heappush(frontier, entry(edge, left, right + 1))
            if right == first[forest.right[edge]] and left + 1 < end[forest.left[edge]]:
                heapq.heappush(frontier, entry(edge, left + 1, right))
        end[item] = at


@kernel
def _edges(ranked: _Ranked, at: int) -> Ints:
    edges, stack, count, depth = np.empty(len(ranked.first), np.int32), np.empty_like(ranked.first), 0, 1
    stack[0] = at
    while depth:
        depth -= 1
        parts = ranked.parts[stack[depth]]
        edges[count] = parts[0]
        count += 1
        for child in (parts[2], parts[1]):
            if child:
                stack[depth] = child
                depth += 1
    return edges[:count].copy()
