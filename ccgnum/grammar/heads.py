"""The kernel that unifies head variables, for single derivations and for forests alike.

A constituent's *state* is a run of integers: its number of nodes, its number of facts, its mark, a variable for each
node of its category, and its facts in order. A *fact* says that a word is a value of a variable, or that a slot of
that word waits for the variable's values. Constituents with equal states behave alike in every derivation.

A *program* is also a run of integers: its number of variables, the lengths of its three lists, the `Mark` of its
result, and the lists. They are of operations (two variables, and LINK or a third that coordinates them), of a word's
facts (a variable, and a slot or VALUE), and of the variables of the result's nodes.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ccgnum.jit import Ints, int64, kernel

LINK, VALUE = -1, 0
HEADER = 3  # of a state. The state at 0 is empty, and stands for a missing child
FULL = -1
# A fact's fields, from its lowest bit: the word, its supertag, the slot, the variable.
TAG, SLOT, VARIABLE = 24, 40, 48
WORD_MASK, TAG_MASK, SLOT_MASK, REST_MASK = (1 << TAG) - 1, 0xFFFF, 0xFF, (1 << VARIABLE) - 1
_MAX_VARIABLES = 4096  # three times the nodes of the longest category, and more


class Mark(IntEnum):
    r"""Whether a result is a conjunct in the form `X\X`: no, yes, or if that child is."""

    NO, YES, LEFT, RIGHT = range(4)


class Heads(NamedTuple):
    states: Ints
    filled: Ints  # (room, 2): the dependencies of the last step, each as a fact without its variable, and a word
    facts: Ints  # the rest is working space
    parent: Ints
    number: Ints


@kernel
def workspace(states: int, facts: int) -> Heads:
    """With room for this many integers of states, and for this many facts in one step."""
    parent, number = np.empty(_MAX_VARIABLES, np.int64), np.empty(_MAX_VARIABLES, np.int64)
    arena = np.empty(HEADER + states, np.int64)
    arena[0] = arena[1] = arena[2] = 0
    return Heads(arena, np.empty((facts, 2), np.int64), np.empty(facts, np.int64), parent, number)


@kernel
def _find(parent: Ints, variable: int) -> int:
    while parent[variable] != variable:
        variable = parent[variable]
    return variable


@kernel
def run(heads: Heads, code: Ints, at: int, left: int, right: int, word: int, top: int) -> int:
    """Run the program at `at` on two states, and write the result at `top`. `word` also holds its supertag.

    Returns the number of dependencies that were filled, or FULL if there is too little room.
    """
    states, filled, facts, parent, number = heads
    variables, operations, added, nodes, mark = code[at], code[at + 1], code[at + 2], code[at + 3], code[at + 4]
    at += 5
    count, base = 0, 0
    if states[left + 1] + states[right + 1] + added > len(facts):
        return FULL
    for variable in range(variables):
        parent[variable], number[variable] = variable, -1
    for child in (left, right):  # a state names a variable by the first node that has it
        size = states[child]
        for node in range(size):
            parent[base + node] = base + states[child + HEADER + node]
        for k in range(states[child + 1]):
            facts[count] = states[child + HEADER + size + k] + (base << VARIABLE)
            count += 1
        base += size
    for k in range(at + operations, at + operations + added, 2):
        facts[count] = (
            (int64(code[k]) << VARIABLE) | (int64(code[k + 1]) << SLOT) | (word if code[k + 1] else word & WORD_MASK)
        )
        count += 1

    for k in range(at, at + operations, 3):
        one, other, pooled = (
            _find(parent, int64(code[k])),
            _find(parent, int64(code[k + 1])),
            int64(code[k + 2]),
        )
        if pooled != LINK:
            end, sides = count, 0
            for fact in facts[:count]:
                owner = _find(parent, fact >> VARIABLE)
                if (fact >> SLOT) & SLOT_MASK == VALUE and owner in (one, other):
                    if end == len(facts):
                        return FULL
                    facts[end] = (pooled << VARIABLE) | (fact & REST_MASK)
                    end, sides = end + 1, sides | (1 if owner == one else 2)
            if sides == 3:
                count = end
                continue
            parent[pooled] = one
        parent[other] = one

    if top + HEADER + nodes + count > len(states):
        return FULL
    for node in range(nodes):
        variable = _find(parent, int64(code[at + operations + added + node]))
        if number[variable] < 0:
            number[variable] = node
        states[top + HEADER + node] = number[variable]
    for k in range(count):
        facts[k] = (_find(parent, facts[k] >> VARIABLE) << VARIABLE) | (facts[k] & REST_MASK)
    found, first = 0, top + HEADER + nodes
    end = first
    for k in range(count):
        fact = facts[k]
        variable, waiting = fact >> VARIABLE, True
        if (fact >> SLOT) & SLOT_MASK != VALUE:
            earlier = found
            for other in range(count):
                if facts[other] >> SLOT == variable << (VARIABLE - SLOT):
                    argument, waiting = facts[other] & WORD_MASK, False
                    new = argument != fact & WORD_MASK
                    for known in range(earlier, found):
                        new &= filled[known, 1] != argument
                    if new:
                        if found == len(filled):
                            return FULL
                        filled[found, 0], filled[found, 1] = fact & REST_MASK, argument
                        found += 1
        if waiting and number[variable] >= 0:
            fact, place = (number[variable] << VARIABLE) | (fact & REST_MASK), end
            while place > first and states[place - 1] > fact:
                place -= 1
            if place == first or states[place - 1] != fact:
                for moved in range(end, place, -1):
                    states[moved] = states[moved - 1]
                states[place] = fact
                end += 1
    states[top], states[top + 1] = nodes, end - first
    states[top + 2] = mark if mark <= Mark.YES else states[(left if mark == Mark.LEFT else right) + 2]
    return found
