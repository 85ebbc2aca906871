"""What each step of a derivation does to head variables, written out as a program for `heads.run`.

The nodes of the left child's category are numbered in preorder, then the right child's, then any fresh variables.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count

from ccgnum.grammar.category import Category, atom, functor, skeleton
from ccgnum.grammar.coindexation import OWN, Term, entry, fresh, is_nominal
from ccgnum.grammar.derivation import Step
from ccgnum.grammar.heads import LINK, VALUE, Mark
from ccgnum.grammar.rules import BACKWARD, FORWARD, Rule

Program = tuple[int, ...]


@cache
def _shape(category: Category) -> Category:
    """All that decides how a category's nodes are numbered."""
    plain = category.conjunct or category
    return functor(_shape(plain.result), "/", _shape(plain.argument)) if plain.slash else atom("X")


def _depth(term: Term) -> int:
    return 1 + _depth(term.result) if term.result else 0


class _Writer:
    def __init__(self, *children: Category) -> None:
        self.numbers = count()
        self.children = [fresh(_shape(child), self.numbers) for child in children]
        self.operations: list[int] = []

    def link(self, first: int, second: int) -> None:
        self.operations += first, second, LINK

    def unify(self, first: Term, second: Term) -> None:
        self.link(first.variable, second.variable)
        if first.result and second.result and first.argument and second.argument:
            self.unify(first.result, second.result)
            self.unify(first.argument, second.argument)

    def coordinate(self, first: Term, second: Term) -> Term:
        """Heads are pooled, and what is still open is shared."""
        self.operations += first.variable, second.variable, (variable := next(self.numbers))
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

    def change(self, source: Category, term: Term, category: Category) -> Term:
        """Type-raising and type-changing. A clause that becomes a modifier takes its host for what it lacked."""
        if skeleton(source) == skeleton(category) and not category.is_modifier:
            return term
        if not category.slash:
            return Term(term.variable)
        result = fresh(category.result, self.numbers)
        if category.is_modifier:
            if term.argument and source.slash:
                if is_nominal(source.argument) and category.result.slash == "\\" and result.argument:  # the subject
                    self.link(term.argument.variable, result.argument.variable)
                elif is_nominal(source.argument) == is_nominal(category.result):
                    self.link(term.argument.variable, result.variable)
            return Term(term.variable, result, result)
        if category.argument.slash and skeleton(category.argument.argument) == skeleton(source):
            return Term(result.variable, result, Term(result.variable, result, term))
        return Term(term.variable, result._replace(variable=term.variable), fresh(category.argument, self.numbers))

    def _nodes(self, term: Term | None, shape: Category) -> Iterator[int]:
        term = term or fresh(shape, self.numbers)
        yield term.variable
        if shape.slash:
            yield from self._nodes(term.result, shape.result)
            yield from self._nodes(term.argument, shape.argument)

    def program(self, term: Term, category: Category, mark: Mark = Mark.NO, facts: Sequence[int] = ()) -> Program:
        nodes = list(self._nodes(term, _shape(category)))
        return next(self.numbers), len(self.operations), len(facts), len(nodes), mark, *self.operations, *facts, *nodes


@cache
def lexical(category: Category, subject_control: bool) -> Program:
    term, variables, slots, links = entry(category, subject_control)
    writer = _Writer()
    writer.numbers = count(variables)
    for first, second in links:
        writer.link(first, second)
    return writer.program(
        term, category, facts=[OWN, VALUE, *(n for slot, variable in slots for n in (variable, slot))]
    )


@cache
def unary(category: Category, child: Category) -> Program:
    writer = _Writer(child)
    return writer.program(writer.change(child, writer.children[0], category), category)


def binary(node: Step, left: Category, right: Category, marked: bool) -> Program:
    r"""`marked` says that the right child is a conjunct in the form `X\X`, which its category doesn't show."""
    category, rule = node.category, node.rule
    shapes = _shape(category), _shape(left), _shape(right)
    if rule is Rule.COORDINATION or (marked and rule is Rule.BACKWARD_APPLICATION):
        return _by_shape(Rule.COORDINATION, rule is not Rule.COORDINATION, *shapes)
    if rule in FORWARD or rule in BACKWARD:
        return _by_shape(Rule.FORWARD_APPLICATION if rule in FORWARD else Rule.BACKWARD_APPLICATION, False, *shapes)
    if rule in (Rule.CONJUNCTION, Rule.LEFT_PUNCTUATION, Rule.RIGHT_PUNCTUATION):
        return _by_shape(rule, rule is Rule.CONJUNCTION and not category.conjunct, *shapes)
    writer = _Writer(left, right)
    kept = int(rule is Rule.LEFT_TYPE_CHANGING or (rule is Rule.UNKNOWN and node.head))
    term = writer.change((left, right)[kept], writer.children[kept], category.conjunct or category)
    return writer.program(term, category)


@cache
def _by_shape(rule: Rule, as_modifier: bool, result: Category, *children: Category) -> Program:
    writer = _Writer(*children)
    left, right = writer.children
    match rule:
        case Rule.COORDINATION:
            return writer.program(writer.coordinate(left, (as_modifier and right.argument) or right), result)
        case Rule.CONJUNCTION if as_modifier:
            return writer.program(Term(right.variable, right, right), result, Mark.YES)
        case Rule.CONJUNCTION:
            return writer.program(right, result)
        case Rule.LEFT_PUNCTUATION:
            return writer.program(right, result, Mark.RIGHT)
        case Rule.RIGHT_PUNCTUATION:
            return writer.program(left, result, Mark.LEFT)
        case Rule.FORWARD_APPLICATION:
            return writer.program(writer.consume(left, right), result)
    return writer.program(writer.consume(right, left), result)
