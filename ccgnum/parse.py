"""One analysed sentence, from a parser or from a treebank."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ccgnum.errors import CcgnumError, missing_extra
from ccgnum.grammar.category import Category
from ccgnum.grammar.dependencies import Dependency, dependencies
from ccgnum.grammar.derivation import FRAGMENTS, Step, Tree, build_trees
from ccgnum.grammar.rules import Rule
from ccgnum.grammar.tables import Grammar
from ccgnum.text.lemmas import lemma
from ccgnum.text.sentence import Place, locate

if TYPE_CHECKING:
    from ccgnum.semantics.overrides import Lexicon

NO_POS = "XX"


class Status(StrEnum):
    COMPLETE = "complete"  # one derivation spans the sentence
    FRAGMENTS = "fragments"  # several do, together
    SKIPPED = "skipped"  # past a limit; `reason` says which
    TAGGED = "tagged"  # supertags, with no derivation


class Alternative(NamedTuple):
    category: Category
    probability: float


@dataclass
class Parse:
    """`score` is a log probability, less the costs of rare rules."""

    tokens: list[str]
    pos: list[str]
    supertags: list[Category]
    steps: list[Step] = field(default_factory=list, repr=False)
    status: Status = Status.TAGGED
    id: int | str = 1
    score: float | None = None
    text: str = ""
    place: Place = field(default_factory=Place, repr=False)
    reason: str = ""  # why it was skipped, or which limit its search met
    alternatives: list[list[Alternative]] = field(default_factory=list, repr=False)  # from `tag`, given a beta
    rank: int = 1
    probability: float | None = None  # among the sentence's parses, from a decoder that builds a forest
    certified: bool | None = None  # from dual decomposition: whether the parse is provably the best in its forest
    runners_up: list["Parse"] = field(default_factory=list, repr=False)  # the rest of an n-best list

    @classmethod
    def of(cls, tree: Tree) -> "Parse":
        leaves = tree.leaves()
        words, pos = [leaf.word for leaf in leaves], [leaf.pos for leaf in leaves]
        return cls(words, pos, [leaf.category for leaf in leaves], tree.steps(), Status.COMPLETE)

    @classmethod
    def skipped(cls, reason: str, text: str = "", place: Place | None = None) -> "Parse":
        return cls([], [], [], status=Status.SKIPPED, text=text, place=place or Place(), reason=reason)

    def derive(self, grammar: Grammar, numbers: Sequence[int], score: float | None, complete: bool = True) -> None:
        """Take on the derivation that a decoder wrote."""
        steps, tags = grammar.steps, grammar.tags
        self.steps = [steps[number] for number in numbers]
        self.supertags = [tags[number] for number in numbers if number >= 0]
        self.status, self.score = Status.COMPLETE if complete else Status.FRAGMENTS, score

    @cached_property
    def offsets(self) -> list[tuple[int, int]]:
        """Of the tokens among the characters of `text`, or else of the tokens with a space between each two."""
        return locate(self.text or " ".join(self.tokens), self.tokens)

    @cached_property
    def trees(self) -> list[Tree]:
        """The derivation, or its fragments from left to right."""
        return build_trees(self.steps, self.tokens, self.pos)

    @property
    def tree(self) -> Tree | None:
        """The derivation. Fragments hang under a `FRAGMENTS` node, and a skipped sentence has no tree."""
        if self.status is Status.FRAGMENTS:
            return Tree(FRAGMENTS, Rule.FRAGMENTS, 0, len(self.tokens), tuple(self.trees))
        return self.trees[0] if self.trees else None

    @cached_property
    def dependencies(self) -> list[Dependency]:
        """CCGbank's predicate-argument dependencies, sorted."""
        return dependencies(self.steps, self.tokens)

    @cached_property
    def lemmas(self) -> list[str]:
        """Those of the file that the parse was read from, if it has any; or else English ones."""
        return list(map(lemma, self.tokens, self.pos))

    def format(self, name: str) -> str:
        """What `ccgnum parse --format NAME` prints for this sentence, without its final line break."""
        from ccgnum.formats.writers import as_document, render  # the writers import this module

        return as_document(name, render([self], name)).decode().removesuffix("\n")

    def logical_form(self, lexicon: "Lexicon" = ()) -> str:
        """A lambda term in NLTK's notation. `lexicon` is from `ccgnum.read_lexicon`."""
        from ccgnum.semantics.compose import logical_form
        from ccgnum.semantics.words import Word

        if not self.steps:
            raise CcgnumError("a logical form needs a derivation")
        return logical_form(self.steps, map(Word, self.tokens, self.lemmas, self.pos, self.supertags), lexicon)

    def to_nltk(self) -> Any:
        """The tree as an `nltk.Tree` whose labels are categories."""
        try:
            import nltk
        except ImportError:
            raise missing_extra("nltk") from None
        made: dict[int, Any] = {}
        for node in reversed(list(self.tree or ())):
            children = [made[id(child)] for child in node.children]
            made[id(node)] = root = nltk.Tree(node.category, children or [node.word])
        return root if made else None

    def _repr_svg_(self) -> str | None:
        return self.format("svg") if self.steps else None

    def __getstate__(self) -> dict[str, Any]:
        """Trees are deeper than pickle can go, and are quickly built again."""
        return {name: value for name, value in vars(self).items() if name != "trees"}


def with_runners_up(parses: Iterable[Parse]) -> Iterator[Parse]:
    """One parse a sentence, from records in which runners-up follow it."""
    best = None
    for parse in parses:
        if best and parse.rank > 1 and parse.tokens == best.tokens and parse.status is not Status.SKIPPED:
            best.runners_up.append(parse)
            continue
        if best:
            yield best
        best = parse
    if best:
        yield best


def known_pos(parse: Parse) -> list[str]:
    """A sentence's POS tags, or none if its treebank fills their column with a placeholder."""
    return [] if set(parse.pos) <= {NO_POS, "POS", "_"} else parse.pos
