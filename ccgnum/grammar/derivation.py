"""A derivation in its two forms: a flat list of steps for speed, and a tree for people."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ccgnum.grammar.category import Category, atom
from ccgnum.grammar.rules import Rule, head_child, identify

FRAGMENTS = atom("FRAGMENTS")  # holds pieces together where a format needs one tree; no rule gives it


class Step(NamedTuple):
    """A node without its children. A list of steps in preorder is a derivation, or several side by side."""

    category: Category
    rule: Rule = Rule.WORD
    arity: int = 0
    head: int = 0


@cache
def step(result: Category, left: Category | None = None, right: Category | None = None) -> Step:
    """The step that gives `result` from its children's categories."""
    if left is None:
        return Step(result)
    rule = identify(result, left, right)
    return Step(result, rule, 1) if right is None else Step(result, rule, 2, head_child(rule, left, right))


@dataclass(slots=True, unsafe_hash=True)  # a frozen one takes four times as long to make
class Tree:
    """A constituent over the tokens from `start` up to `end`. Only a leaf has a `word` and a `pos`."""

    category: Category
    rule: Rule
    start: int
    end: int
    children: tuple[Tree, ...] = ()
    head: int = 0
    word: str = ""
    pos: str = ""

    @classmethod
    def over(cls, category: Category, *children: Tree) -> Tree:
        """A node whose rule and head follow from the categories."""
        _, rule, _, head = step(category, *(child.category for child in children))
        return cls(category, rule, children[0].start, children[-1].end, children, head)

    def __iter__(self) -> Iterator[Tree]:
        """Every node, in preorder."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.children)

    def leaves(self) -> list[Tree]:
        return [node for node in self if not node.children]

    def steps(self) -> list[Step]:
        return [Step(node.category, node.rule, len(node.children), node.head) for node in self]


def build_trees(steps: Sequence[Step], words: Sequence[str], pos: Sequence[str]) -> list[Tree]:
    """The trees that a list of steps spells out, from left to right."""
    stack: list[Tree] = []
    index = len(words)
    for category, rule, arity, head in reversed(steps):
        if arity:
            children = (stack.pop(), stack.pop()) if arity == 2 else (stack.pop(),)
            stack.append(Tree(category, rule, children[0].start, children[-1].end, children, head))
        else:
            index -= 1
            stack.append(Tree(category, rule, index, index + 1, word=words[index], pos=pos[index]))
    return stack[::-1]


def endings(steps: Sequence[Step]) -> list[int]:
    """For each word, the number of inner nodes that end at it: the brackets that a writer closes there."""
    counts, waiting, ending = [], [], 0  # `waiting` holds the count for each right child that has not begun
    for node in steps:
        if node[2] == 2:
            waiting.append(ending + 1)
            ending = 0
        elif node[2]:
            ending += 1
        else:
            counts.append(ending)
            ending = waiting.pop() if waiting else 0
    return counts


def depth(steps: Sequence[Step]) -> int:
    """The most nodes on a path from a root to a word."""
    heights: list[int] = []
    for node in reversed(steps):
        heights.append(1 + max((heights.pop() for _ in range(node.arity)), default=0))
    return max(heights)


def attachments(steps: Sequence[Step]) -> list[int]:
    """For each word that starts a right child, where its left sibling starts; -1 for the first word of a tree.

    These "head-first" dependencies (Yoshikawa et al. 2017) fix a derivation's brackets.
    """
    heads: list[int] = []
    waiting: list[int] = []  # the starts of the binary nodes whose right child has not begun
    head = -1
    for node in steps:
        if node.arity == 2:
            waiting.append(len(heads))
        elif node.arity == 0:
            heads.append(head)
            head = waiting.pop() if waiting else -1
    return heads
