"""Packed forests, and how one is read out of a chart."""

from typing import NamedTuple

import numpy as np

from ccgnum.chart.cky import NONE, Chart, fill
from ccgnum.chart.scores import MAX_TAGS, Regrets
from ccgnum.chart.viterbi import MAX_EFFORT, SLACK
from ccgnum.grammar.tables import UNARY, Tables
from ccgnum.jit import Floats, Ints, kernel


class Forest(NamedTuple):
    """Items come after their children. Item 0 stands for a missing child, and the last is the goal, over the roots.

    The edges of item `k` are those from `first[k]` up to `first[k + 1]`. The leaves are in the order of their words.
    """

    first: Ints
    start: Ints  # of each item's span
    end: Ints
    left: Ints  # of each edge
    right: Ints
    step: Ints  # a tag's id, or minus a rule's number; under the goal, the root's symbol


class Overflow(Exception):
    """A forest is past its limit."""


@kernel
def grouped(parents: Ints, items: int) -> tuple[Ints, Ints]:
    """A counting sort: each item's first edge, and the edges in the order of their parents."""
    first, order = np.zeros(items + 2, np.int32), np.empty(len(parents), np.int32)
    for parent in parents:
        first[parent + 2] += 1
    for item in range(2, items + 2):
        first[item] += first[item - 1]
    for edge in range(len(parents)):
        order[first[parents[edge] + 1]] = edge
        first[parents[edge] + 1] += 1
    return first[:-1], order


@kernel
def focus(chart: Chart, root: int, size: int) -> None:
    """Take it that the regret outside any span is at least that of the best parse there.

    It is no true bound, but it spares `extract` most of its work where the scores are weak, and it never prunes that
    parse. A step's own regret is charged to the word that starts its last child.
    """
    charged, stack, depth = np.zeros(size + 1), np.empty(2 * size, np.int32), 1
    stack[0], word = root, 0
    waiting = np.zeros(2 * size)  # of each item on the stack: what the steps above it charge to its first word
    while depth:
        depth -= 1
        item, own = stack[depth], chart.regret[stack[depth]]
        left, right, above = chart.left[item], chart.right[item], waiting[depth]
        if left == NONE:
            charged[word + 1] = charged[word] + own + above
            word += 1
            continue
        own -= chart.regret[left]
        if right != NONE:
            stack[depth], waiting[depth] = right, own - chart.regret[right]
            depth, own = depth + 1, 0.0
        stack[depth], waiting[depth] = left, above + own
        depth += 1
    for i in range(size):
        for j in range(i + 1, size + 1):
            chart.outside[i, j] = max(chart.outside[i, j], charged[size] - charged[j] + charged[i])


def extract(
    chart: Chart, tables: Tables, depth: Ints, scores: Regrets, budget: float, edges: Ints, regret: Floats
) -> tuple[Forest, Floats]:
    """Every edge of one sentence that is in some parse within the budget, and its regret. There must be such a parse.

    `depth` ranks the symbols so that each unary rule leads to a deeper one. The last two arrays are working
    space, with four rows and one. Raises Overflow if the edges outnumber their columns.
    """
    size = len(scores.best)
    if fill(chart, tables, scores, 0, size, budget + SLACK, MAX_EFFORT) < 0:
        raise Overflow
    count, start, end = _extract(chart, tables, depth, scores, budget + SLACK, edges, regret)
    if count < 0:
        raise Overflow
    first, order = grouped(edges[0, :count], len(start))
    return Forest(first, start, end, edges[1, order], edges[2, order], edges[3, order]), regret[order].astype(float)


@kernel
def _extract(
    chart: Chart, tables: Tables, depth: Ints, scores: Regrets, budget: float, edges: Ints, costs: Floats
) -> tuple[int, Ints, Ints]:
    """Walk down from the roots with each item's least outside regret. Returns the number of edges, or -1, and spans.

    The rows of `edges` are the parent, the children and the step.
    """
    symbols, regrets, first, end, slot = chart.symbol, chart.regret, chart.first, chart.end, chart.slot
    rule_left, rule_right, rule_result, rule_cost = tables.rules
    size, deepest = len(scores.best), depth.max()
    goal = end[0, size]
    outside, number = np.full(goal + 1, np.inf), np.zeros(goal + 1, np.int32)
    starts, ends = np.zeros(goal + 2, np.int16), np.zeros(goal + 2, np.int16)  # filled from the back
    outside[goal], ends[goal + 1], count, items = 0, size, 0, 1

    def offer(count: int, parent: int, left: int, right: int, step: int, cost: float) -> int:
        """An item's own best edge is kept whatever the rounding, so that no item is left without one."""
        below = (regrets[left] if left != NONE else 0.0) + (regrets[right] if right != NONE else 0.0)
        total = outside[parent] + cost + below if parent != NONE else np.inf
        best = parent != goal and chart.step[parent] == step and chart.left[parent] == left
        if total <= budget or (total < np.inf and best and chart.right[parent] == right):
            if left != NONE:
                outside[left] = min(outside[left], total - regrets[left])
            if right != NONE:
                outside[right] = min(outside[right], total - regrets[right])
            at = min(count, len(costs) - 1)
            edges[0, at], edges[1, at], edges[2, at], edges[3, at], costs[at] = parent, left, right, step, cost
            return count + 1
        return count

    def find(i: int, j: int, symbol: int) -> int:
        item = slot[symbol]
        return item if first[i, j] <= item < end[i, j] and symbols[item] == symbol else NONE

    for root in range(first[0, size], goal):
        count = offer(count, goal, root, NONE, symbols[root], tables.root_cost[symbols[root]])
    for width in range(size, 0, -1):
        for i in range(size - width, -1, -1):
            j, least = i + width, np.inf
            for item in range(first[i, j], end[i, j]):
                slot[symbols[item]], least = item, min(least, outside[item])
            if least == np.inf:
                continue
            for level in range(deepest, -1, -1):
                for child in range(first[i, j], end[i, j]):
                    if depth[symbols[child]] != level:
                        continue
                    rule = tables.unary[symbols[child]] - 1
                    while (
                        0 <= rule < len(rule_left) and rule_left[rule] == symbols[child] and rule_right[rule] == UNARY
                    ):
                        count = offer(count, find(i, j, rule_result[rule]), child, NONE, -rule - 1, rule_cost[rule])
                        rule += 1
                    if outside[child] < np.inf:
                        number[child], starts[goal + 1 - items], ends[goal + 1 - items] = items, i, j
                        items += 1
            for rank in range(MAX_TAGS if width == 1 else 0):
                tag, regret = scores.tags[i, rank], scores.tag_regret[i, rank]
                if regret < np.inf:
                    count = offer(count, find(i, j, tag), NONE, NONE, tag, regret)
            room = budget + SLACK - least
            for k in range(i + 1, j):
                attached = scores.attachment[k, i]
                for left in range(first[i, k], end[i, k]):
                    so_far, left_symbol = attached + regrets[left], symbols[left]
                    if so_far + chart.least[k, j] > room:
                        continue
                    for right in range(first[k, j], end[k, j]):
                        rule = tables.binary[left_symbol, symbols[right]] - 1 if so_far + regrets[right] <= room else -1
                        while 0 <= rule < len(rule_left):
                            if rule_left[rule] != left_symbol or rule_right[rule] != symbols[right]:
                                break
                            count = offer(
                                count, find(i, j, rule_result[rule]), left, right, -rule - 1, attached + rule_cost[rule]
                            )
                            rule += 1
            if count > len(costs):
                return -1, starts, ends
    for edge in range(count):
        for row in range(3):
            edges[row, edge] = 0 if edges[row, edge] == NONE else items - number[edges[row, edge]]
    return count, starts[goal + 1 - items :].copy(), ends[goal + 1 - items :].copy()
