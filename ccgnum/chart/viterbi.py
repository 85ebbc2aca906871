"""The best derivation of each sentence, by CKY with iterative deepening.

A round keeps only the items that could be in a parse within a budget of regret. A parse that a round finds is
therefore the best of all, for the reason that A*'s is. The budget widens until there is one.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ccgnum.chart.brackets import bracket_bounds
from ccgnum.chart.cky import NONE, Chart, fill
from ccgnum.chart.scores import Regrets
from ccgnum.grammar.tables import Tables
from ccgnum.jit import Floats, Ints, Mask, int64, kernel

MAX_ITEMS = 1 << 20
MAX_EFFORT = 60_000_000  # pairs of items tried for one sentence; a count, so that no result depends on timing
FRAGMENT_COST = 4.0  # of each fragment, against regret
FRAGMENT_BUDGET = 9.0  # the most regret within one fragment
SLACK = 1e-3  # on a budget, for rounding
_FIRST_MARGIN, _WIDENING, _LAST_MARGIN = 1.5, 1.35, 80.0  # after the last margin comes a round with no budget


class Decoded(NamedTuple):
    steps: list[int]  # in preorder, as `Grammar.steps` reads them
    complete: bool
    score: float
    cut_short: bool = False  # whether the search for a complete derivation met a limit


class _Output(NamedTuple):
    steps: Ints
    ends: Ints  # of each sentence's steps
    complete: Mask
    score: Floats
    cut_short: Mask
    stack: Ints


def decode(tables: Tables, scores: Regrets, lengths: Ints) -> Iterator[Decoded]:
    """Each sentence's best derivation, or else its best fragments. Every length is at least 1."""
    symbols, longest, count = len(tables.unary), int(lengths.max()), len(lengths)
    chart = Chart.empty(MAX_ITEMS, longest, symbols)
    chain = int(np.count_nonzero(tables.unary)) + 1  # no span repeats a symbol, which bounds its unary rules
    steps = np.empty(4 * len(scores.best) + 2 * longest * chain, np.int32)
    columns = (np.empty(count, kind) for kind in (np.int64, bool, float, bool))
    out = _Output._make([steps, *columns, np.empty(2 * longest, np.int32)])
    starts = np.cumsum(lengths) - lengths
    done = 0
    while done < count:
        made = _decode(chart, tables, scores, starts[done:], lengths[done:], out, 2 * longest * chain)
        flat, begin = steps[: out.ends[made - 1]].tolist(), 0
        for end, complete, score, cut_short in zip(*(column[:made].tolist() for column in out[1:5]), strict=True):
            yield Decoded(flat[begin:end], complete, score, cut_short)
            begin = end
        done += made


def span_items(tables: Tables, scores: Regrets) -> list[int]:
    """The symbols that span all these words within the first of a few budgets that has any, the best first."""
    size = len(scores.best)
    chart = Chart.empty(MAX_ITEMS, size, len(tables.unary))
    chart.inside[:] = chart.outside[:] = 0
    for budget in (FRAGMENT_BUDGET, 2 * FRAGMENT_BUDGET, 4 * FRAGMENT_BUDGET):
        fill(chart, tables, scores, 0, size, budget, MAX_EFFORT)
        if items := range(chart.first[0, size], chart.end[0, size]):
            break
    return [int(chart.symbol[item]) for item in sorted(items, key=chart.regret.__getitem__)]


@kernel
def _decode(
    chart: Chart, tables: Tables, scores: Regrets, starts: Ints, lengths: Ints, out: _Output, reserve: int
) -> int:
    """Returns how many sentences it did before the room left for steps fell below `reserve`."""
    written = int64(0)
    for sentence in range(len(starts)):
        if written + reserve > len(out.steps):
            return sentence
        start, size = starts[sentence], lengths[sentence]
        root, regret, out.cut_short[sentence] = search(chart, tables, scores, start, size)
        if root != NONE:
            out.stack[0], trees = root, 1
        else:
            trees, regret = _fragments(chart, tables, scores, start, size, out.stack)
        written = write_steps(chart, out.stack, trees, out.steps, written)
        score = -regret
        for word in range(start, start + size):
            score += scores.best[word]
        out.ends[sentence], out.complete[sentence], out.score[sentence] = written, root != NONE, score
    return len(starts)


@kernel
def write_steps(chart: Chart, stack: Ints, trees: int, steps: Ints, written: int) -> int:
    """Write out the derivations of so many items on the stack, from the top one down. Returns where they end."""
    while trees:
        trees -= 1
        item = stack[trees]
        steps[written] = chart.step[item]
        written += 1
        for child in (chart.right[item], chart.left[item]):
            if child != NONE:
                stack[trees] = child
                trees += 1
    return written


@kernel
def search(chart: Chart, tables: Tables, scores: Regrets, start: int, size: int) -> tuple[int, float, bool]:
    """The best root item or NONE, its regret, and whether the search met a limit."""
    bracket_bounds(scores.attachment[start : start + size], size, chart.inside, chart.outside)
    floor, margin, known = float(chart.inside[0, size]), _FIRST_MARGIN, np.inf
    effort = int64(MAX_EFFORT)
    while floor < np.inf:
        budget = min(floor + margin if margin < _LAST_MARGIN else 1e30, known + SLACK)
        effort = fill(chart, tables, scores, start, size, budget, effort)
        root, best = NONE, np.inf
        for item in range(chart.first[0, size], chart.end[0, size]):
            regret = chart.regret[item] + tables.root_cost[chart.symbol[item]]
            if regret < best:
                root, best = item, regret
        if best <= budget or effort < 0 or margin >= _LAST_MARGIN:
            return root, best, effort < 0
        margin, known = margin * _WIDENING + 1, best
    return NONE, np.inf, False


@kernel
def _fragments(chart: Chart, tables: Tables, scores: Regrets, start: int, size: int, stack: Ints) -> tuple[int, float]:
    """Cover the sentence with items at the least cost, and put them on the stack with the first on top."""
    for i in range(size):
        for j in range(i + 1, size + 1):
            chart.outside[i, j] = 0
    fill(chart, tables, scores, start, size, np.float64(FRAGMENT_BUDGET), int64(MAX_EFFORT))
    # Of the best cover of each prefix: its cost, and where its last piece starts.
    cost, source = chart.outside[0], chart.outside[1]
    cost[0] = 0
    for j in range(1, size + 1):
        cost[j] = np.inf
        for i in range(j):
            if cost[i] + chart.least[i, j] + FRAGMENT_COST < cost[j]:
                cost[j], source[j] = cost[i] + chart.least[i, j] + FRAGMENT_COST, i
    trees, j = 0, size
    while j:
        i = int(source[j])
        item = chart.first[i, j]
        while chart.regret[item] > chart.least[i, j]:
            item += 1
        stack[trees] = item
        trees, j = trees + 1, i
    return trees, float(cost[size])
