"""A* parsing (Klein and Manning 2003; Lewis and Steedman 2014), with the bracket bound as its heuristic."""

import heapq
from collections.abc import Iterator

import numpy as np

from ccgnum.chart import viterbi
from ccgnum.chart.brackets import bracket_bounds
from ccgnum.chart.cky import NONE, Chart
from ccgnum.chart.scores import MAX_TAGS, Regrets
from ccgnum.chart.viterbi import MAX_EFFORT, Decoded, write_steps
from ccgnum.grammar.tables import UNARY, Tables
from ccgnum.jit import Ints, int64, kernel


def decode(tables: Tables, scores: Regrets, lengths: Ints) -> Iterator[Decoded]:
    """As `viterbi.decode`, which takes over where the agenda runs out or passes a limit."""
    chart = Chart.empty(viterbi.MAX_ITEMS, int(lengths.max()), len(tables.unary))
    for end, size in zip(np.cumsum(lengths).tolist(), lengths.tolist(), strict=True):
        own = scores.words(slice(end - size, end))
        regret, steps = _astar(chart, tables, own)
        if len(steps):
            yield Decoded(steps.tolist(), True, float(own.best.sum() - regret))
        else:
            yield from viterbi.decode(tables, own, np.array([size]))


@kernel
def _astar(chart: Chart, tables: Tables, scores: Regrets) -> tuple[float, Ints]:
    """An entry of the agenda is a priority, an item, and its span. An empty span marks a finished parse."""
    symbols, regrets, latest = chart.symbol, chart.regret, chart.first
    rule_left, rule_right, rule_result, rule_cost = tables.rules
    size = len(scores.best)
    bracket_bounds(scores.attachment, size, chart.inside, chart.outside)
    earlier = np.empty(len(symbols), np.int32)  # with `latest`, a list of the finished items of each span
    agenda: list[tuple[float, int, int, int]] = [(np.inf, 0, 0, 0)]
    count, effort = 0, MAX_EFFORT

    def push(count: int, i: int, j: int, symbol: int, regret: float, step: int, left: int, right: int) -> int:
        if count == len(symbols):
            return count
        symbols[count], regrets[count], chart.step[count] = symbol, regret, step
        chart.left[count], chart.right[count] = left, right
        heapq.heappush(agenda, (np.float64(regret) + chart.outside[i, j], count, int64(i), int64(j)))
        return count + 1

    for i in range(size):
        for j in range(size + 1):
            latest[i, j] = NONE
        for rank in range(MAX_TAGS):
            if scores.tag_regret[i, rank] < np.inf:
                tag = scores.tags[i, rank]
                count = push(count, i, i + 1, tag, scores.tag_regret[i, rank], tag, NONE, NONE)
    while agenda[0][0] < np.inf and count < len(symbols) and effort > 0:
        priority, item, i, j = heapq.heappop(agenda)
        if i == j:
            stack, steps = np.empty(2 * size, np.int32), np.empty(count, np.int32)
            stack[0] = item
            return priority, steps[: write_steps(chart, stack, int64(1), steps, int64(0))]
        symbol, twin = symbols[item], latest[i, j]
        while twin != NONE and symbols[twin] != symbol:
            twin = earlier[twin]
        if twin != NONE:
            continue
        earlier[item], latest[i, j] = latest[i, j], item
        if j - i == size:
            heapq.heappush(agenda, (np.float64(regrets[item]) + tables.root_cost[symbol], item, 0, 0))
        rule = tables.unary[symbol] - 1
        while 0 <= rule < len(rule_left) and rule_left[rule] == symbol and rule_right[rule] == UNARY:
            count = push(count, i, j, rule_result[rule], regrets[item] + rule_cost[rule], -rule - 1, item, NONE)
            rule += 1
        for far in range(size + 1):
            other = latest[far, i] if far < i else latest[j, far] if far > j else NONE
            while other != NONE:
                left, right = (int64(other), item) if far < i else (item, int64(other))
                start, middle, end = (far, i, j) if far < i else (i, j, far)
                both = regrets[left] + regrets[right] + scores.attachment[middle, start]
                rule = tables.binary[symbols[left], symbols[right]] - 1
                while 0 <= rule < len(rule_left):
                    if rule_left[rule] != symbols[left] or rule_right[rule] != symbols[right]:
                        break
                    count = push(count, start, end, rule_result[rule], both + rule_cost[rule], -rule - 1, left, right)
                    rule += 1
                other, effort = earlier[other], effort - 1
    return np.inf, np.empty(0, np.int32)
