"""CCGbank's predicate-argument dependencies, read off a derivation by unifying head variables."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ccgnum.grammar import wiring
from ccgnum.grammar.category import Category
from ccgnum.grammar.coindexation import SUBJECT_CONTROL
from ccgnum.grammar.derivation import Step
from ccgnum.grammar.heads import FULL, HEADER, SLOT, WORD_MASK, Mark, run, workspace
from ccgnum.jit import Ints, int64, kernel

_Item = tuple[Category, bool]  # a constituent's category, and its mark
_ROOM = 64  # for the facts and the dependencies of a word, at first


class Dependency(NamedTuple):
    """The word `argument` fills slot `slot` of the category of the word `head`. Words count from 0, slots from 1."""

    head: int
    category: Category
    slot: int
    argument: int


def _encoded(arity: int, program: wiring.Program) -> bytes:
    return np.array([arity, len(program), *program], np.int16).tobytes()


@cache
def _leaf(category: Category, subject_control: bool) -> tuple[bytes, _Item]:
    return _encoded(0, wiring.lexical(category, subject_control)), (category, False)


@cache
def _inner(node: Step, left: _Item, right: _Item | None = None) -> tuple[bytes, _Item]:
    if right is None:
        return _encoded(1, wiring.unary(node.category, left[0])), (node.category, False)
    program = wiring.binary(node, left[0], *right)
    return _encoded(2, program), (node.category, (False, True, left[1], right[1])[Mark(program[4])])


def dependencies(steps: Sequence[Step], words: Sequence[str]) -> list[Dependency]:
    """Sorted."""
    programs, tags = [], []
    stack: list[_Item] = []
    index = len(words)
    for node in reversed(steps):
        if node[2] == 2:
            program, item = _inner(node, stack.pop(), stack.pop())
        elif node[2]:
            program, item = _inner(node, stack.pop())
        else:
            index -= 1
            tags.append(node[0])
            program, item = _leaf(node[0], words[index].lower() in SUBJECT_CONTROL)
        programs.append(program)
        stack.append(item)
    code, room, count = np.frombuffer(bytearray().join(programs), np.int16), _ROOM * (len(words) + 1), FULL
    while count == FULL:
        found = np.empty((room, 3), np.int64)
        count, room = _derive(code, len(words), found), 4 * room
    return [
        Dependency(head, tags[-1 - head], slot, argument) for head, slot, argument in sorted(found[:count].tolist())
    ]


@kernel
def _derive(code: Ints, words: int, found: Ints) -> int:
    """Run the programs of the steps, which are in reverse. Returns how many dependencies it found, or FULL."""
    room = len(found)
    heads = workspace(room, room)
    stack, depth, at, top, count = np.empty(words, np.int64), 0, 0, int64(HEADER), 0
    while at < len(code):
        arity = code[at]
        left, right = stack[depth - 1] if arity else 0, stack[depth - 2] if arity == 2 else 0
        words -= arity == 0
        filled = run(heads, code, at + 2, left, right, words, top)
        if filled == FULL or count + filled > room:
            return FULL
        for k in range(filled):
            fact, argument = heads.filled[k, 0], heads.filled[k, 1]
            found[count, 0], found[count, 1], found[count, 2] = fact & WORD_MASK, fact >> SLOT, argument
            count += 1
        depth += 1 - arity
        stack[depth - 1] = top
        top += HEADER + heads.states[top] + heads.states[top + 1]
        at += 2 + code[at + 1]
    return count
