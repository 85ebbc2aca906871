"""Forests whose items also know their heads and their unfilled dependencies (Clark and Curran 2007)."""

from typing import NamedTuple

import numpy as np

from ccgnum.chart.forest import Forest, Overflow, grouped
from ccgnum.chart.passes import best_outside
from ccgnum.chart.viterbi import SLACK
from ccgnum.grammar.heads import FULL, HEADER, SLOT, TAG, TAG_MASK, VALUE, WORD_MASK, Heads, run, workspace
from ccgnum.grammar.tables import Programs
from ccgnum.jit import MIX, Floats, Ints, int64, kernel

# The kinds of part, and the columns that describe one. A rule's and a root's word is its head, or HEADLESS.
LEAF, RULE, ROOT, ATTACHMENT, DEPENDENCY = range(5)
KIND, LABEL, WORD, PLACE, OTHER = range(5)  # LABEL is a tag, a rule or a symbol; PLACE a slot; OTHER a second word
HEADLESS = 255  # beyond any sentence's last word
_FACTS = 4096  # in one step


class Parts(NamedTuple):
    """What a model scores. Edge `e` has the parts `members[first[e] : first[e + 1]]`, which are rows of `table`."""

    first: Ints
    members: Ints
    table: Ints


class _Growing(NamedTuple):
    edges: Ints  # (5, room): the parent, the children, the step, and the end of its members
    members: Ints
    items: Ints  # (3, room): the start, the end, the state
    item_slots: Ints  # a hash table
    keys: Ints  # of the parts
    part_slots: Ints


def lexicalise(
    forest: Forest, regret: Floats, budget: float, programs: Programs, controls: Ints, limit: int
) -> tuple[Forest, Parts]:
    """Split the items of a forest of categories by their states. `controls` marks the subject-control verbs.

    As in the given forest, each edge that is kept is in some parse within the budget. Raises Overflow past `limit`.
    """
    room, allowed = 0, budget + SLACK + best_outside(forest, -regret)
    while room < limit:
        room = min(4 * (room or len(forest.left) + 64), limit)
        slots = 2 << room.bit_length()
        arrays = np.empty((5, room), np.int32), np.empty(4 * room, np.int32), np.empty((3, room + 1), np.int32)
        new = _Growing(*arrays, np.zeros(slots, np.int32), np.empty(slots // 2, np.int64), np.zeros(slots, np.int32))
        edges, items, parts = _split(forest, regret, allowed, programs, controls, workspace(16 * room, _FACTS), new)
        if edges != FULL:
            first, order = grouped(new.edges[0, :edges], items)
            start, end = new.items[:2, :items].astype(np.int16)
            split = Forest(first, start, end, new.edges[1, order], new.edges[2, order], new.edges[3, order])
            return split, _parts(new, order, parts)
    raise Overflow


@kernel
def _split(
    forest: Forest, regret: Floats, allowed: Floats, programs: Programs, controls: Ints, heads: Heads, new: _Growing
) -> tuple[int, int, int]:
    """Returns the numbers of edges, items and parts; or FULL. `allowed` is the most regret within each old item."""
    edges, members, items, item_slots, keys, part_slots = new
    states, mask, goal = heads.states, len(item_slots) - 1, len(forest.start) - 1
    begin = np.zeros(goal + 2, np.int64)  # of each old item's new ones
    begin[1], items[0, 0], items[1, 0], items[2, 0] = 1, 0, 0, 0
    least = np.empty(items.shape[1])  # regret within each new item
    least[0] = 0
    count, item_count, used, part_count, top = 0, 1, 0, 0, int64(HEADER)

    def add(used: int, parts: int, kind: int, label: int, word: int, place: int, other: int) -> tuple[int, int]:
        key = (((int64(label) << 8 | word) << 8 | place) << 8 | other) << 8 | kind
        at = (key * MIX >> 32) & mask
        while part_slots[at] and keys[part_slots[at] - 1] != key:
            at = (at + 1) & mask
        known = part_slots[at] > 0
        if not known:
            keys[parts], part_slots[at] = key, parts + 1
        members[used] = part_slots[at] - 1
        return used + 1, parts + (not known)

    for old in range(1, goal + 1):
        start = forest.start[old]
        for edge in range(forest.first[old], forest.first[old + 1]):
            old_left, old_right, step = forest.left[edge], forest.right[edge], forest.step[edge]
            for left in range(begin[old_left], begin[old_left + 1]):
                for right in range(begin[old_right], begin[old_right + 1]):
                    within = regret[edge] + least[left] + least[right]
                    if within > allowed[old]:
                        continue
                    state, filled = int64(items[2, left]), 0
                    if old != goal:
                        other = int64(items[2, right])
                        if old_left:
                            program, word = programs.rules[-step - 1, states[other + 2]], int64(0)
                        else:
                            program, word = programs.tags[step, controls[start]], int64(step) << TAG | start
                        filled, state = run(heads, programs.code, int64(program), state, other, word, top), top
                    short = used + filled + 2 > len(members) or part_count + filled + 2 > len(keys)
                    if filled == FULL or short or count == edges.shape[1]:
                        return FULL, 0, 0

                    facts = state + HEADER + states[state]
                    length = facts + states[state + 1] - state if old != goal else 0  # the roots share one goal
                    at = int64(old)
                    for k in range(length):
                        at = (at ^ (at >> 29) ^ states[state + k]) * MIX
                    at = ((at ^ (at >> 29)) * MIX >> 32) & mask
                    parent = item_slots[at]
                    while parent and not (
                        parent >= begin[old] and _equal(states, int64(items[2, parent]), state, length)
                    ):
                        at = (at + 1) & mask
                        parent = item_slots[at]
                    if not parent:
                        parent = item_slots[at] = item_count
                        items[0, parent], items[1, parent], items[2, parent] = start, forest.end[old], state
                        item_count, top = item_count + 1, top + length
                        least[parent] = within
                    least[parent] = min(least[parent], within)

                    has_head = states[state + 1] and states[facts] >> SLOT == VALUE  # the root's values sort first
                    head = states[facts] & WORD_MASK if has_head else HEADLESS
                    kind = ROOT if old == goal else RULE if old_left else LEAF
                    label = -step - 1 if kind == RULE else step
                    used, part_count = add(used, part_count, kind, label, head if old_left else start, 0, 0)
                    if old_right:
                        used, part_count = add(used, part_count, ATTACHMENT, 0, forest.start[old_right], 0, start)
                    for k in range(filled):
                        fact, argument = heads.filled[k, 0], heads.filled[k, 1]
                        tag, slot = (fact >> TAG) & TAG_MASK, fact >> SLOT
                        used, part_count = add(used, part_count, DEPENDENCY, tag, fact & WORD_MASK, slot, argument)
                    edges[0, count], edges[1, count], edges[2, count] = parent, left, right
                    edges[3, count], edges[4, count] = step, used
                    count += 1
        begin[old + 1] = item_count
    return count if item_count > begin[goal] else FULL, item_count, part_count  # rounding may have lost every root


@kernel
def _equal(states: Ints, one: int, other: int, length: int) -> bool:
    while length and states[one] == states[other]:
        one, other, length = one + 1, other + 1, length - 1
    return not length


@kernel
def _parts(new: _Growing, order: Ints, count: int) -> Parts:
    ends = new.edges[4]
    first, members = np.zeros(len(order) + 1, np.int32), np.empty(ends[len(order) - 1], np.int32)
    for at, edge in enumerate(order):
        begin = ends[edge - 1] if edge else 0
        first[at + 1] = first[at] + ends[edge] - begin
        for k in range(ends[edge] - begin):
            members[first[at] + k] = new.members[begin + k]
    table = np.empty((count, 5), np.int32)
    for part in range(count):
        key, row = new.keys[part], table[part]
        row[KIND], row[OTHER], row[PLACE], row[WORD] = key & 255, key >> 8 & 255, key >> 16 & 255, key >> 24 & 255
        row[LABEL] = key >> 32
    return Parts(first, members, table)


@kernel
def by_edge(parts: Parts, values: Floats) -> Floats:
    """For each edge, the sum of its parts' values."""
    sums = np.zeros(len(parts.first) - 1)
    for edge in range(len(sums)):
        for at in range(parts.first[edge], parts.first[edge + 1]):
            sums[edge] += values[parts.members[at]]
    return sums


@kernel
def by_part(parts: Parts, values: Floats) -> Floats:
    """For each part, the sum of its edges' values."""
    sums = np.zeros(len(parts.table))
    for edge in range(len(values)):
        for at in range(parts.first[edge], parts.first[edge + 1]):
            sums[parts.members[at]] += values[edge]
    return sums
