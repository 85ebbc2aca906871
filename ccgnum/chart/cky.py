"""Viterbi CKY over flat arrays, within a budget of regret."""

from typing import NamedTuple

import numpy as np

from ccgnum.chart.scores import MAX_TAGS, Regrets
from ccgnum.grammar.tables import UNARY, Tables
from ccgnum.jit import Floats, Ints, kernel

NONE = -1


class Chart(NamedTuple):
    """Items are numbered as they are made, and those of one span are consecutive. A span has one item a symbol."""

    symbol: Ints
    regret: Floats
    step: Ints  # a tag's id, or minus a rule's number
    left: Ints  # child items, or NONE
    right: Ints
    first: Ints  # [i, j]: the span's first item
    end: Ints  # [i, j]: one past its last
    least: Floats  # [i, j]: its least regret
    inside: Floats  # [i, j]: lower bounds on the regret within and around the span
    outside: Floats
    slot: Ints  # symbol -> its latest item

    @classmethod
    def empty(cls, items: int, words: int, symbols: int) -> "Chart":
        """Room for this many items, and then for one more span and for every word's tags."""
        items, spans = items + symbols + MAX_TAGS * words, (words + 1, words + 1)
        return cls(
            symbol=np.empty(items, np.int16),
            regret=np.empty(items, np.float32),
            step=np.empty(items, np.int32),
            left=np.empty(items, np.int32),
            right=np.empty(items, np.int32),
            first=np.empty(spans, np.int32),
            end=np.empty(spans, np.int32),
            least=np.empty(spans, np.float32),
            inside=np.empty(spans, np.float32),
            outside=np.empty(spans, np.float32),
            slot=np.zeros(symbols, np.int32),
        )


@kernel
def fill(chart: Chart, tables: Tables, scores: Regrets, start: int, size: int, budget: float, effort: int) -> int:
    """Build every item that could be part of a parse whose regret is within the budget.

    Returns what is left of `effort`, a number of pairs of items to try. If that is negative, or the chart ran out of
    room, the wider spans were left empty.
    """
    symbols, regrets, steps, lefts, rights = chart.symbol, chart.regret, chart.step, chart.left, chart.right
    first, end, least, slot = chart.first, chart.end, chart.least, chart.slot
    rule_left, rule_right, rule_result, rule_cost = tables.rules
    binary, unary = tables.binary, tables.unary
    count = 0

    def offer(base: int, count: int, symbol: int, regret: float, step: int, left: int, right: int) -> tuple[int, bool]:
        """Keep an item if it is the best of its symbol in the span that starts at item `base`."""
        item = slot[symbol]
        if not (base <= item < count and symbols[item] == symbol):
            item = slot[symbol] = count
            count += 1
        elif regrets[item] <= regret:
            return count, False
        symbols[item], regrets[item], steps[item], lefts[item], rights[item] = symbol, regret, step, left, right
        return count, True

    for width in range(1, size + 1):
        for i in range(size - width + 1):
            j = i + width
            base, room = count, np.float32(budget) - chart.outside[i, j]
            if count + len(slot) + MAX_TAGS * size > len(symbols):
                effort = min(effort, -1)
            if width == 1:
                for rank in range(MAX_TAGS):
                    tag, regret = scores.tags[start + i, rank], scores.tag_regret[start + i, rank]
                    if regret > room or regret == np.inf:
                        break
                    count, _ = offer(base, count, tag, regret, tag, NONE, NONE)
            elif chart.inside[i, j] <= room and effort >= 0:
                for k in range(i + 1, j):
                    attached = scores.attachment[start + k, i]
                    if attached + least[i, k] + least[k, j] > room:
                        continue
                    for left in range(first[i, k], end[i, k]):
                        so_far, left_symbol = attached + regrets[left], symbols[left]
                        if so_far + least[k, j] > room:
                            continue
                        effort -= end[k, j] - first[k, j]
                        for right in range(first[k, j], end[k, j]):
                            both = so_far + regrets[right]
                            if both > room:
                                continue
                            right_symbol = symbols[right]
                            rule = binary[left_symbol, right_symbol] - 1
                            while 0 <= rule < len(rule_left):
                                if rule_left[rule] != left_symbol or rule_right[rule] != right_symbol:
                                    break
                                regret = both + rule_cost[rule]
                                if regret <= room:
                                    count, _ = offer(base, count, rule_result[rule], regret, -rule - 1, left, right)
                                rule += 1
            child = base
            while child < count and effort >= 0:  # unary rules, until no item improves
                rule, following = unary[symbols[child]] - 1, child + 1
                while 0 <= rule < len(rule_left) and rule_left[rule] == symbols[child] and rule_right[rule] == UNARY:
                    regret = regrets[child] + rule_cost[rule]
                    if regret <= room:
                        count, kept = offer(base, count, rule_result[rule], regret, -rule - 1, child, NONE)
                        if kept:
                            following = min(following, slot[rule_result[rule]])
                    rule += 1
                child = following
            lowest = np.float32(np.inf)
            for item in range(base, count):
                lowest = min(lowest, regrets[item])
            first[i, j], end[i, j], least[i, j] = base, count, lowest
    return effort
