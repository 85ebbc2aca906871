"""The headed tree that both treebank readers build and the back end turns into a derivation.

It leaves punctuation out: a token that no phrase holds is punctuation, and the back end places it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from ccgnum.errors import check_size
from ccgnum.grammar.category import Category

N, NP, PP, CONJ = Category("N"), Category("NP"), Category("PP"), Category("conj")
CLAUSE = Category("S[dcl]")
ADJECTIVAL = Category(r"S[adj]\NP")
MAX_NESTING = 100  # of the tree that a reader is given


class Unconvertible(Exception):
    """A tree that gets no derivation. The message is the cause under which it is counted."""


def check_nesting(root: Any) -> None:
    """Of anything with `children`. The converter is recursive, so this comes first."""
    level, depth = [root], 0
    while level:
        level, depth = [child for node in level for child in node.children], depth + 1
    check_size(depth, "levels in a tree", MAX_NESTING)


class Token(NamedTuple):
    word: str
    pos: str


class Shape(Enum):
    WORD = auto()
    GAP = auto()
    HEADED = auto()  # one head among arguments, adjuncts and appositives
    COORDINATION = auto()  # conjuncts and coordinators
    BARE = auto()  # a noun phrase with no determiner: N, changed to NP
    RETYPED = auto()  # a phrase that keeps its category inside, and changes type to fill its place
    TOPIC = auto()  # a fronted argument
    CLUSTER = auto()  # a verb's dependents, without the verb
    ABSTRACTION = auto()  # a phrase whose gap shows in its category, as in S/NP


class Role(Enum):
    HEAD = auto()
    ARGUMENT = auto()
    PARALLEL = auto()  # an argument with the category of what its head modifies, as in "5 to 10 days"
    ADJUNCT = auto()
    APPOSITIVE = auto()  # set beside its host, with at most punctuation to link them
    CLUSTERS = auto()  # a coordination of clusters, all of which depend on the head
    CONJUNCT = auto()
    COORDINATOR = auto()


@dataclass(eq=False)
class Phrase:
    """`category` is what the phrase is as an argument. A `verbal` one keeps it as an adjunct too, and changes type."""

    shape: Shape
    category: Category
    children: list[Phrase] = field(default_factory=list)
    role: Role = Role.HEAD
    verbal: bool = False
    index: int = -1  # of a word, its token; of a gap, the treebank's label for its filler
    word: str = ""  # in lower case
    pos: str = ""

    def to(self, role: Role) -> Phrase:
        self.role = role
        return self

    def __iter__(self) -> Iterator[Phrase]:
        yield self
        for child in self.children:
            yield from child

    def words(self) -> list[Phrase]:
        return [phrase for phrase in self if phrase.shape is Shape.WORD]

    def text(self) -> str:
        return " ".join(phrase.word for phrase in self.words())

    def open_gaps(self) -> list[Phrase]:
        """The gaps inside that no abstraction has bound."""
        if self.shape in (Shape.GAP, Shape.ABSTRACTION):
            return [self] if self.shape is Shape.GAP else []
        return [gap for child in self.children for gap in child.open_gaps()]

    @property
    def head(self) -> Phrase:
        """The head child, or else the first."""
        return next((child for child in self.children if child.role is Role.HEAD), self.children[0])

    @property
    def head_word(self) -> Phrase:
        return self.head.head_word if self.children else self

    @property
    def is_predicate(self) -> bool:
        r"""Whether this is some kind of `S\NP`."""
        return self.category.slash == "\\" and self.category.result.name == "S"

    @property
    def form(self) -> str:
        """The feature of a clause or a predicate."""
        return (self.category.result if self.category.slash else self.category).feature
