"""Where punctuation goes in a derivation. One policy serves every treebank, so that a network can learn it."""

from collections.abc import Sequence

from ccgnum.grammar.category import Category, atom
from ccgnum.grammar.derivation import Tree
from ccgnum.grammar.rules import Rule
from ccgnum.treebank.phrase import Token

PUNCTUATION_TAGS = frozenset({",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"})
_BY_TAG = {"``": "LQU", "''": "RQU", "-LRB-": "LRB", "-RRB-": "RRB", ".": "."}
_CLOSERS = {"RRB": "LRB", "RQU": "LQU"}


class Marks:
    """The tokens of a sentence that no phrase holds."""

    def __init__(self, tokens: Sequence[Token], held: Sequence[int]) -> None:
        self.tokens = tokens
        self.free = set(range(len(tokens))) - set(held)
        self.partner: dict[int, int] = {}  # from an opening bracket or quote to the one that closes it
        opened: dict[str, list[int]] = {opener: [] for opener in _CLOSERS.values()}
        for index in sorted(self.free):
            mark = self.category(index)
            if mark in opened:
                opened[mark].append(index)
            elif mark in _CLOSERS and opened[_CLOSERS[mark]]:
                self.partner[opened[_CLOSERS[mark]].pop()] = index

    def category(self, index: int) -> Category:
        word, pos = self.tokens[index]
        return atom(word if word in (",", ";") else _BY_TAG.get(pos, ":"))

    def leaf(self, index: int, category: Category) -> Tree:
        word, pos = self.tokens[index]
        return Tree(category, Rule.WORD, index, index + 1, word=word, pos=pos)

    def separator(self, start: int, end: int) -> int | None:
        """The last comma, semicolon, colon or dash between two phrases."""
        return next((at for at in reversed(range(start, end)) if self.category(at) in (",", ";", ":")), None)

    def _opener_around(self, start: int, end: int, limit: int) -> list[int]:
        """The opening marks, from `limit` on, of the pairs that enclose just this span and other punctuation."""
        return [
            at
            for at in range(limit, start)
            if self.partner.get(at, -1) >= end and self.free.issuperset(range(end, self.partner[at]))
        ]

    def bracket_around(self, start: int, end: int, limit: int) -> int | None:
        return next((at for at in self._opener_around(start, end, limit) if self.category(at) == "LRB"), None)

    def extend(self, tree: Tree, start: int, end: int) -> Tree:
        """Absorb the punctuation on both sides of a tree, the left first."""
        for at in reversed(range(start, tree.start)):
            tree = Tree.over(tree.category, self.leaf(at, self.category(at)), tree)
        for at in range(tree.end, end):
            tree = Tree.over(tree.category, tree, self.leaf(at, self.category(at)))
        return tree

    def close_up(self, left: Tree, right: Tree) -> tuple[Tree, Tree]:
        """Absorb the punctuation between two trees. Opening marks go right, and the rest left.

        A pair of marks that encloses one of the trees stays with it.
        """
        border = next((at for at in range(left.end, right.start) if self.category(at) in ("LRB", "LQU")), right.start)
        before = left.start
        while before - 1 in self.free:
            before -= 1
        start = next((at for at in self._opener_around(left.start, left.end, before)), left.start)
        end = max((self.partner[at] + 1 for at in self._opener_around(right.start, right.end, border)), default=0)
        return self.extend(left, start, border), self.extend(right, border, end)
