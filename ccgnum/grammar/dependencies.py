"""CCGbank's predicate-argument dependencies, read off a derivation by unifying head variables."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ccgnum.grammar.category import Category, skeleton
from ccgnum.grammar.coindexation import SUBJECT_CONTROL, Term, entry, fresh, is_nominal
from ccgnum.grammar.derivation import Step
from ccgnum.grammar.rules import BACKWARD, FORWARD, Rule


class Dependency(NamedTuple):
    """The word `argument` fills slot `slot` of the category of the word `head`. Words count from 0, slots from 1."""

    head: int
    category: Category
    slot: int
    argument: int


class _Item(NamedTuple):
    category: Category
    term: Term
    is_conjunct: bool = False


class _Heads:
    """Variables as disjoint sets, each with the words that are its value. A coordination has several."""

    def __init__(self) -> None:
        self.parent: list[int] = []
        self.words: dict[int, tuple[int, ...]] = {}

    def new(self) -> Iterator[int]:
        while True:
            self.parent.append(len(self.parent))
            yield len(self.parent) - 1

    def find(self, variable: int) -> int:
        parent = self.parent
        while parent[variable] != variable:
            variable = parent[variable]
        return variable

    def link(self, first: int, second: int) -> None:
        first, second = self.find(first), self.find(second)
        if first != second:
            self.parent[second] = first
            if second in self.words:
                self.words[first] = self.words.get(first, ()) + self.words.pop(second)

    def unify(self, first: Term, second: Term) -> None:
        self.link(first[0], second[0])
        if first[1] and second[1] and first[2] and second[2]:
            self.unify(first[1], second[1])
            self.unify(first[2], second[2])

    def coordinate(self, first: Term, second: Term) -> Term:
        """Heads are pooled, and what is still open is shared."""
        one, other = self.find(first.variable), self.find(second.variable)
        if one != other and one in self.words and other in self.words:
            variable = next(self.new())
            self.words[variable] = self.words[one] + self.words[other]
        else:
            self.link(variable := one, other)
        if first.result and second.result and first.argument and second.argument:
            result = self.coordinate(first.result, second.result)
            return Term(variable, result, self.coordinate(first.argument, second.argument))
        return first._replace(variable=variable)

    def consume(self, primary: Term, secondary: Term) -> Term:
        """Application, or composition of whatever degree the two shapes call for."""
        assert primary.result and primary.argument
        if secondary.result and _depth(secondary) > _depth(primary.argument):
            result = self.consume(primary, secondary.result)
            return Term(result.variable, result, secondary.argument)
        self.unify(primary.argument, secondary)
        return primary.result

    def change(self, item: _Item, category: Category) -> Term:
        """Type-raising and type-changing. A clause that becomes a modifier takes its host for what it lacked."""
        source, term = item.category, item.term
        if skeleton(source) == skeleton(category) and not category.is_modifier:
            return term
        if not category.slash:
            return Term(term.variable)
        result = fresh(category.result, self.new())
        if category.is_modifier:
            if term.argument and source.slash:
                if is_nominal(source.argument) and category.result.slash == "\\" and result.argument:  # the subject
                    self.link(term.argument.variable, result.argument.variable)
                elif is_nominal(source.argument) == is_nominal(category.result):
                    self.link(term.argument.variable, result.variable)
            return Term(term.variable, result, result)
        if category.argument.slash and skeleton(category.argument.argument) == skeleton(source):
            return Term(result.variable, result, Term(result.variable, result, term))
        return Term(term.variable, result._replace(variable=term.variable), fresh(category.argument, self.new()))


def _depth(term: Term) -> int:
    return 1 + _depth(term[1]) if term[1] else 0


def _shifted(term: Term, by: int) -> Term:
    variable, result, argument = term
    return (
        Term(variable + by, _shifted(result, by), _shifted(argument, by))
        if result and argument
        else Term(variable + by)
    )


def dependencies(steps: Sequence[Step], words: Sequence[str]) -> list[Dependency]:
    heads = _Heads()
    open_slots: list[tuple[int, Category, int, int]] = []
    stack: list[_Item] = []
    index = len(words)
    for category, rule, arity, head in reversed(steps):
        if arity == 0:
            index -= 1
            term, variables, slots, links = entry(category, words[index].lower() in SUBJECT_CONTROL)
            base = len(heads.parent)
            heads.parent += range(base, base + variables)
            heads.words[base] = (index,)
            for first, second in links:
                heads.link(base + first, base + second)
            open_slots += [(index, category, slot, base + variable) for slot, variable in slots]
            stack.append(_Item(category, _shifted(term, base)))
        elif arity == 1:
            stack.append(_Item(category, heads.change(stack.pop(), category)))
        else:
            stack.append(_binary(heads, Step(category, rule, arity, head), stack.pop(), stack.pop()))
    return sorted(
        {
            Dependency(word, category, slot, argument)
            for word, category, slot, variable in open_slots
            for argument in heads.words.get(heads.find(variable), ())
            if argument != word
        }
    )


def _binary(heads: _Heads, node: Step, left: _Item, right: _Item) -> _Item:
    category, rule = node.category, node.rule
    if right.is_conjunct and rule in (Rule.COORDINATION, Rule.BACKWARD_APPLICATION):
        return _Item(category, heads.coordinate(left.term, right.term))
    primary, secondary = (left, right) if rule in FORWARD else (right, left)
    if (rule in FORWARD or rule in BACKWARD) and primary.term.result and not primary.is_conjunct:
        return _Item(category, heads.consume(primary.term, secondary.term))
    if rule is Rule.CONJUNCTION:
        return _Item(category, right.term, True)
    if rule in (Rule.LEFT_PUNCTUATION, Rule.RIGHT_PUNCTUATION):
        return right if rule is Rule.LEFT_PUNCTUATION else left
    kept = right if rule is Rule.LEFT_TYPE_CHANGING or (rule is Rule.UNKNOWN and node.head) else left
    return _Item(category, heads.change(kept, category.conjunct or category), bool(category.conjunct))
