"""From a headed tree to a derivation.

Categories pass down the tree as if each gap were a word. Trees are then put together from the leaves up, by the
combinators alone, and composition and type-raising carry each gap to where it is bound.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ccgnum.grammar.category import Category, conjoined, functor, skeleton, unify
from ccgnum.grammar.derivation import Tree
from ccgnum.grammar.rules import BACKWARD, FORWARD, Rule, combine, type_raise
from ccgnum.treebank.marks import PUNCTUATION_TAGS, Marks
from ccgnum.treebank.nominals import DETERMINER
from ccgnum.treebank.phrase import ADJECTIVAL, CONJ, NP, N, Phrase, Role, Shape, Token, Unconvertible

# What a type-changing rule may give. A phrase that would need another is not converted.
_CHANGE_TARGETS = frozenset(
    {"NP", r"NP\NP", r"N\N", "S/S", r"S\S", r"(S\NP)/(S\NP)", r"(S\NP)\(S\NP)", "NP/NP", r"(S[adj]\NP)\(S[adj]\NP)"}
)
_MODIFIERS = (Role.ADJUNCT, Role.APPOSITIVE)
_LEXICAL = {"NP/N": DETERMINER, r"(NP/N)\NP": functor(DETERMINER, "\\", NP)}


class Piece(NamedTuple):
    """A phrase's tree, if it has any words, and the category of the gap that it still seeks on its right."""

    tree: Tree | None
    gap: Category | None = None


def derive(phrase: Phrase, tokens: Sequence[Token]) -> Tree:
    """The derivation of a whole sentence."""
    held = [word.index for word in phrase.words()]
    if held != sorted(set(held)):
        raise Unconvertible("crossing branches")
    marks = Marks(tokens, held)
    if any(tokens[at].pos not in PUNCTUATION_TAGS and tokens[at].word[0].isalnum() for at in marks.free):
        raise Unconvertible("word outside the tree")
    tree, gap = _Deriver(marks).derive(phrase, phrase.category)
    if gap or tree is None:
        raise Unconvertible("gap without a filler")
    return marks.extend(tree, 0, len(tokens))


def _modifier(host: Category, slash: str) -> Category:
    """The adjunct of a host. It reaches past arguments that are still to come by composition, and has no features."""
    while host.slash and not host.is_modifier and skeleton(host) != r"S\NP":
        host = host.result
    host = skeleton(host, keep="adj")
    return functor(host, slash, host)


class _Deriver:
    def __init__(self, marks: Marks) -> None:
        self.marks = marks

    def derive(self, phrase: Phrase, category: Category) -> Piece:
        match phrase.shape:
            case Shape.WORD:
                if phrase.pos in ("DT", "PRP$", "POS"):
                    category = _LEXICAL.get(category, category)
                return Piece(self.marks.leaf(phrase.index, category))
            case Shape.GAP:
                return Piece(None, category)
            case Shape.BARE if category.name == "NP":
                return self.change(self.derive(phrase.head, N), NP)
            case Shape.BARE:
                return self.derive(phrase.head, category)
            case Shape.RETYPED:
                return self.change(self.derive(phrase.head, phrase.head.category), category)
            case Shape.TOPIC:
                tree, gap = self.derive(phrase.head, phrase.category)
                if tree is None or gap or category.argument.slash != "/":
                    raise Unconvertible("gap without a filler")
                clause = skeleton(category.result)
                return Piece(Tree.over(functor(clause, "/", functor(clause, "/", phrase.category)), tree))
            case Shape.CLUSTER:
                raise Unconvertible("gapping")
            case Shape.ABSTRACTION:
                tree, gap = self.derive(phrase.head, category.result) if category.slash == "/" else Piece(None)
                if tree is None or gap != category.argument:
                    raise Unconvertible("gap that its filler cannot reach")
                return Piece(tree)
            case Shape.COORDINATION:
                return self.coordination(phrase, category)
            case Shape.HEADED:
                return self.headed(phrase.children, category)

    def change(self, piece: Piece, category: Category) -> Piece:
        if piece.tree is None or piece.gap:
            raise Unconvertible("gap inside an island")
        if piece.tree.category == category:
            return piece
        if category not in _CHANGE_TARGETS:
            raise Unconvertible("no type-changing rule")
        return Piece(Tree.over(category, piece.tree))

    def headed(self, children: Sequence[Phrase], category: Category) -> Piece:
        """Peel off the outermost dependent: those on the left first, so the head combines rightwards first."""
        if len(children) == 1:
            return self.derive(children[0], category)
        on_left = children[0].role is not Role.HEAD
        dependent, rest = (children[0], children[1:]) if on_left else (children[-1], children[:-1])
        if dependent.role is Role.CLUSTERS:
            sought = category
            for part in reversed(dependent.head.children):
                sought = functor(sought, "/", part.category) if part.role is Role.ARGUMENT else sought
            host, other, rules = self.headed(rest, sought), self.derive(dependent, skeleton(category)), BACKWARD
        elif dependent.role in (Role.ARGUMENT, Role.PARALLEL):
            parallel = dependent.role is Role.PARALLEL and category.is_modifier
            argument = category.argument if parallel else dependent.category
            host = self.headed(rest, functor(category, "\\" if on_left else "/", argument))
            other = self.derive(dependent, argument)
            rules = BACKWARD if on_left else FORWARD
        else:
            host = self.headed(rest, category)
            modifier = _modifier(category, "/" if on_left else "\\")
            if not on_left and (linked := self.linked(host, dependent, category, modifier)):
                return linked
            other = self.adjunct(dependent, modifier)
            rules = FORWARD if on_left else BACKWARD
        return self.join(other, host, category, rules) if on_left else self.join(host, other, category, rules)

    def cluster(self, phrase: Phrase, result: Category) -> Piece:
        """Raise the arguments and compose everything, into a functor from the verb to `result`."""
        whole: Tree | None = None
        for part in reversed(phrase.children):
            is_argument = part.role is Role.ARGUMENT
            tree, gap = self.derive(part, part.category) if is_argument else self.adjunct(part, _modifier(result, "\\"))
            if tree is None or gap or skeleton(part.category if is_argument else result).slash == "/":
                raise Unconvertible("gapping")
            if is_argument:
                tree = Tree.over(type_raise(part.category, "\\", result), tree)
                result = functor(result, "/", part.category)
            if whole:
                composed = [found for rule, found in combine(tree.category, whole.category) if rule == "bc"]
                if not composed:
                    raise Unconvertible("gapping")
                tree = Tree.over(composed[0], *self.marks.close_up(tree, whole))
            whole = tree
        return Piece(whole)

    def adjunct(self, phrase: Phrase, modifier: Category) -> Piece:
        """Most adjuncts pass a modifier category down to their head.

        Clauses, verb phrases and noun phrases with postmodifiers change type, as do adjectives and appositives after
        a noun phrase.
        """
        after_noun = modifier == r"NP\NP" and (
            (phrase.category == ADJECTIVAL and phrase.head_word.pos.startswith("JJ"))
            or (phrase.role is Role.APPOSITIVE and phrase.category == NP)
        )
        extended = phrase.category == NP and phrase.children and phrase.children[-1].role in _MODIFIERS
        if after_noun or (phrase.verbal and modifier != "N/N") or (extended and modifier in _CHANGE_TARGETS):
            return self.change(self.derive(phrase, phrase.category), modifier)
        return self.derive(phrase, modifier)

    def linked(self, host: Piece, phrase: Phrase, category: Category, modifier: Category) -> Piece | None:
        """A host and a dependent after it, if punctuation does the work of linking them."""
        words = phrase.words()
        if host.tree is None or not words or phrase.open_gaps():
            return None
        start, end = words[0].index, words[-1].index + 1
        bracket = self.marks.bracket_around(start, end, host.tree.end)
        link = self.marks.separator(host.tree.end, start) if bracket is None else bracket
        if link is None or not (phrase.verbal or phrase.role is Role.APPOSITIVE or phrase.category in (NP, N)):
            return None
        mark = self.marks.category(link)
        if bracket is None and phrase.role is not Role.APPOSITIVE:
            return None
        if mark == "," or mark == ";" or (mark == ":" and category.name == "S" and phrase.category == category):
            if phrase.category != category or host.gap:
                return None
            return self.conjoin(host, self.marks.leaf(link, mark), self.derive(phrase, category), category)
        inner = phrase.category
        if inner in (NP, N) and modifier.argument in (N, "N/N"):
            inner = modifier.argument
        functor_piece = Piece(self.marks.leaf(link, functor(modifier, "/", inner)))
        tree = self.join(functor_piece, self.derive(phrase, inner), modifier, FORWARD).tree
        assert tree is not None
        if bracket is not None:
            tree = self.marks.extend(tree, bracket, self.marks.partner[bracket] + 1)
        return self.join(host, Piece(tree), category, BACKWARD)

    def join(self, left: Piece, right: Piece, category: Category, rules: frozenset[Rule]) -> Piece:
        """Combine two pieces into `category`, or into `category/gap`, raising one of them if need be."""
        if left.gap and right.gap:
            raise Unconvertible("two gaps in one phrase")
        gap = left.gap or right.gap
        wanted = functor(category, "/", gap) if gap else category
        if left.tree is None or right.tree is None:
            tree = left.tree or right.tree
            if tree is None or not unify(tree.category, wanted):
                raise Unconvertible("gap that its filler cannot reach")
            return Piece(tree, gap)
        first, second = self.marks.close_up(left.tree, right.tree)
        attempts = [(first, second, rules)]
        target = skeleton(category)
        if right.gap and rules is BACKWARD:
            attempts.append((Tree.over(type_raise(first.category, "/", target), first), second, FORWARD))
        if left.gap and rules is FORWARD:
            attempts.append((first, Tree.over(type_raise(second.category, "\\", target), second), BACKWARD))
        for first, second, allowed in attempts:
            for rule, result in combine(first.category, second.category):
                if rule in allowed and unify(result, wanted):
                    return Piece(Tree.over(result, first, second), gap)
        raise Unconvertible("gap that its filler cannot reach" if gap else "no combinator applies")

    def coordination(self, phrase: Phrase, category: Category) -> Piece:
        """Conjuncts of unlike categories keep their own, unless the whole is a modifier."""
        pieces = []
        for child in phrase.children:
            if child.role is Role.COORDINATOR:
                pieces.append(self.derive(child, CONJ))
            elif child.shape is Shape.CLUSTER:
                if phrase.role is not Role.CLUSTERS:
                    raise Unconvertible("gapping")
                pieces.append(self.cluster(child, category))
            elif category == phrase.category:
                pieces.append(self.derive(child, child.category))
            else:
                pieces.append(self.adjunct(child, category) if category.is_modifier else self.derive(child, category))
        right, link = pieces.pop(), None
        for child, left in zip(phrase.children[-2::-1], reversed(pieces), strict=True):
            if child.role is Role.COORDINATOR:
                if link:
                    raise Unconvertible("coordinators without a conjunct between them")
                link = left.tree
                continue
            if left.tree is None or right.tree is None:
                raise Unconvertible("conjunct without words")
            if link is None:
                at = self.marks.separator(left.tree.end, right.tree.start)
                if at is None:  # bare juxtaposition
                    modifier = _modifier(left.tree.category, "\\")
                    right = self.join(left, self.change(right, modifier), left.tree.category, BACKWARD)
                    continue
                link = self.marks.leaf(at, self.marks.category(at))
            right, link = self.conjoin(left, link, right, left.tree.category), None
        return right

    def conjoin(self, left: Piece, link: Tree, right: Piece, category: Category) -> Piece:
        if left.gap != right.gap:
            raise Unconvertible("gap in only some conjuncts")
        assert left.tree is not None and right.tree is not None
        second = Tree.over(conjoined(category), *self.marks.close_up(link, right.tree))
        return Piece(Tree.over(category, *self.marks.close_up(left.tree, second)), left.gap)
