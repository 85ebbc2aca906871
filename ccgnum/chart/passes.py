"""Viterbi and inside-outside over a forest. A derivation's score is the sum of its edges' weights."""

import numpy as np

from ccgnum.chart.forest import Forest
from ccgnum.jit import Floats, Ints, Mask, kernel

_NEGLIGIBLE = -300.0  # keeps products of probabilities clear of the subnormal numbers, which are slow
_TINY = 1e-150


@kernel
def best_inside(forest: Forest, weight: Floats) -> tuple[Floats, Ints]:
    """Each item's highest score, and the edge that gives it."""
    score, choice = np.zeros(len(forest.start)), np.zeros(len(forest.start), np.int32)
    for item in range(1, len(score)):
        best, chosen = -np.inf, forest.first[item]
        for edge in range(forest.first[item], forest.first[item + 1]):
            derivation = weight[edge] + score[forest.left[edge]] + score[forest.right[edge]]
            if derivation > best:
                best, chosen = derivation, edge
        score[item], choice[item] = best, chosen
    return score, choice


@kernel
def best_outside(forest: Forest, weight: Floats) -> Floats:
    """For each item, the highest score of the rest of a derivation that has it."""
    below, _ = best_inside(forest, weight)
    above = np.full(len(below), -np.inf)
    above[-1] = 0
    for item in range(len(below) - 1, 0, -1):
        for edge in range(forest.first[item], forest.first[item + 1]):
            left, right, around = forest.left[edge], forest.right[edge], above[item] + weight[edge]
            above[left], above[right] = max(above[left], around + below[right]), max(above[right], around + below[left])
    return above


@kernel
def viterbi(forest: Forest, weight: Floats) -> tuple[float, Ints]:
    """The best derivation's score, and its edges in preorder, from the goal's."""
    score, choice = best_inside(forest, weight)
    edges, stack, count, depth = np.empty_like(choice), np.empty_like(choice), 0, 1
    stack[0] = len(score) - 1
    while depth:
        depth -= 1
        edge = edges[count] = choice[stack[depth]]
        count += 1
        for child in (forest.right[edge], forest.left[edge]):
            if child:
                stack[depth] = child
                depth += 1
    return score[-1], edges[:count]


@kernel
def inside(forest: Forest, weight: Floats) -> tuple[float, Floats]:
    """The log partition function, and each edge's share of its parent's inside score."""
    score, share = np.zeros(len(forest.start)), np.empty(len(weight))
    for item in range(1, len(score)):
        begin, end, best, mass = forest.first[item], forest.first[item + 1], -np.inf, 0.0
        for edge in range(begin, end):
            share[edge] = weight[edge] + score[forest.left[edge]] + score[forest.right[edge]]
            best = max(best, share[edge])
        if end - begin == 1 or best == -np.inf:
            for edge in range(begin, end):
                share[edge] = best > -np.inf
            score[item] = best
            continue
        for edge in range(begin, end):
            share[edge] = np.exp(share[edge] - best) if share[edge] - best > _NEGLIGIBLE else 0.0
            mass += share[edge]
        for edge in range(begin, end):
            share[edge] /= mass
        score[item] = best + np.log(mass)
    return score[-1], share


@kernel
def outside(forest: Forest, share: Floats) -> Floats:
    """Each edge's marginal probability: its parent's, times its share."""
    reached, marginal = np.zeros(len(forest.start)), np.zeros(len(share))
    reached[-1] = 1
    for item in range(len(reached) - 1, 0, -1):
        if reached[item] > _TINY:
            for edge in range(forest.first[item], forest.first[item + 1]):
                marginal[edge] = reached[item] * share[edge]
                reached[forest.left[edge]] += marginal[edge]
                reached[forest.right[edge]] += marginal[edge]
    return marginal


def inside_outside(forest: Forest, weight: Floats) -> tuple[float, Floats]:
    """The log partition function, and each edge's marginal probability."""
    partition, share = inside(forest, weight)
    return partition, outside(forest, share)


def on_best(forest: Forest, weight: Floats) -> Mask:
    """Which edges to keep so that just the best derivations remain. Weights are whole numbers, so ties are exact."""
    score, _ = best_inside(forest, weight)
    kept: Mask = weight + score[forest.left] + score[forest.right] == np.repeat(score, np.diff(forest.first))
    return kept
