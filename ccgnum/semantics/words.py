"""The meaning of a word, from its category's shape and co-indexation, and short lists of English function words."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ccgnum.grammar.category import Category
from ccgnum.grammar.coindexation import SUBJECT_CONTROL, Term, entry
from ccgnum.semantics.logic import Logic, equal, is_phrase, spine
from ccgnum.semantics.values import TRUE, Noun, Phrase, Value, bind, call, curry, lift, symbol

_DETERMINERS = {"the": "iota", "no": "no", "neither": "no"} | dict.fromkeys(("every", "each", "all", "both"), "all")
_DETERMINERS |= dict.fromkeys(("a", "an", "some", "any"), "exists")
_PRONOUNS = {
    start + end: (kind, "thing" if end == "thing" else "person")
    for start, kind in (("every", "all"), ("some", "exists"), ("any", "exists"), ("no", "no"))
    for end in ("one", "body", "thing")
}
_QUANTIFIERS = frozenset(["most", "few", "no", "all", "every", "each"])  # these may be tagged as adjectives
_NEGATIONS = frozenset(["not", "never"])
_RELATIVES = frozenset(["that", "which", "who", "whom"])
_POSSESSIVES = frozenset("my your his her its our their".split())
_LOST_SUBJECT = (r"S[dcl]\NP", "NP")  # in "who I think lied", the NP is the clause's subject, and no object of "think"
# These add nothing, when their complement has one of these features.
_AUXILIARIES = {"be": ("pss", "ng", "adj"), "have": ("pt",), "do": ("b",), "to": ("b",), "that": ("dcl",)}


class Word(NamedTuple):
    text: str
    lemma: str
    pos: str
    category: Category


class _Argument(NamedTuple):
    value: Value
    category: Category
    term: Term
    slash: str


def _in_order(arguments: list[_Argument]) -> list[_Argument]:
    """As they stand in the sentence."""
    return [each for each in reversed(arguments) if each.slash != "/"] + [
        each for each in arguments if each.slash == "/"
    ]


def _open_places(term: Term) -> Iterator[Term]:
    while term.result and term.argument:
        yield term.argument
        term = term.result


class Meaning:
    """Arguments are in the order that the category takes them. Scope and predicates follow the sentence's."""

    def __init__(self, logic: Logic, word: Word) -> None:
        self.logic, self.word = logic, word
        self.name = symbol(word.lemma if word.pos == "MD" else word.text)  # "ca" and "'ll" are spelled out
        self.target, self.categories = spine(word.category)
        self.entry = entry(word.category, word.text.lower() in SUBJECT_CONTROL)
        self.same = dict(self.entry.links)

    def value(self) -> Value:
        return curry(len(self.categories), self._saturated)

    def _saturated(self, *values: Value) -> Value:
        parts = list(islice(self.word.category.parts(), len(values)))  # the category, its result, and so on
        slashes = (part.slash for part in parts)
        arguments = [*map(_Argument, values, self.categories, _open_places(self.entry.term), slashes)]
        for at, part in enumerate(parts):
            if part.is_modifier:
                return self._modifier(arguments[:at], arguments[at], arguments[at + 1 :])
        if self.target.name == "N" or is_phrase(self.target):
            return self._nominal(arguments)
        return self._saying(arguments, {}, lambda terms: self._clause(arguments, terms))

    def _saying(self, arguments: list[_Argument], known: dict[int, str], body: Callable[[list[str]], str]) -> str:
        """Quantify the phrases, fill each other argument's open places as co-indexation says, and hand on the terms."""
        phrases = [each for each in _in_order(arguments) if is_phrase(each.category)]

        def inner(*found: str) -> str:
            entities = known | {each.term.variable: entity for each, entity in zip(phrases, found, strict=True)}

            def term(argument: _Argument) -> str:
                if is_phrase(argument.category):
                    return entities[argument.term.variable]
                holes = [entities.get(self.same.get(each.variable, -1)) for each in _open_places(argument.term)]
                return self.logic.term(argument.value, argument.category, holes)

            return body([*map(term, _in_order(arguments))])

        return self.logic.quantify([each.value for each in phrases], inner)

    def _clause(self, arguments: list[_Argument], terms: list[str]) -> str:
        others = [
            (each.category, term)
            for each, term in zip(_in_order(arguments), terms, strict=True)
            if not is_phrase(each.category)
        ]
        if (
            len(others) == 1
            and len(terms) <= 2
            and spine(others[0][0])[0].feature in _AUXILIARIES.get(self.word.lemma, ())
        ):
            return others[0][1]
        if self.word.lemma == "be" and len(terms) == 2 and all(each.category.name == "NP" for each in arguments):
            return self._existence(terms[terms[0] == "there"]) if "there" in terms else equal(*terms)
        if len(arguments) == 3 and (arguments[0].category, arguments[1].category) == _LOST_SUBJECT:
            return call(self.name, *terms[:2])
        return call(self.name, *terms)

    def _existence(self, entity: str) -> str:
        """A variable has its quantifier already."""
        if re.fullmatch(r"x\d+", entity):
            return TRUE
        x = self.logic.variable()
        return bind("exists ", x, call(entity, x) if entity.isidentifier() else equal(x, entity))

    def _nominal(self, arguments: list[_Argument]) -> Value:
        logic, lower = self.logic, self.word.text.lower()
        if not arguments and lower in _PRONOUNS and self.target.name == "NP":
            return bare(logic, Noun(str, lower))
        if self.target.name == "N":
            return Noun(
                lambda x: self._saying(arguments, {}, lambda terms: call(self.name, x, *terms)),
                self.name * (not arguments),
            )
        if self.target.name == "NP" and arguments and arguments[-1].category.name == "N":
            *owners, noun = arguments
            if owners or lower in _POSSESSIVES:

                def owned(x: str) -> str:
                    name = "of" if self.word.pos == "POS" or not owners else self.name
                    return self._saying(owners, {}, lambda terms: call(name, x, *(terms or [self.name])))

                return logic.determine("iota", logic.restrict(noun.value, noun.category, owned))
            return logic.determine(_DETERMINERS.get(lower, self.name), noun.value)
        return Phrase(
            lambda rest, scope: self._saying(
                arguments, {}, lambda terms: lift(call(self.name, *terms)).over(rest, logic.predicate(scope))
            )
        )

    def _modifier(self, extras: list[_Argument], modified: _Argument, own: list[_Argument]) -> Value:
        """`extras` are its own arguments, such as a preposition's object, and `own` those of what it modifies."""
        logic, target = self.logic, self.target
        if not (target.name == "N" or is_phrase(target)):

            def said(*values: Value) -> str:
                inner = logic.written(logic.apply(modified.value, *values))
                if self.word.lemma in _NEGATIONS and not extras:
                    return f"-{inner}" if not inner.startswith(("-", "\\")) else f"-({inner})"
                subjects = [(each, value) for each, value in zip(own, values, strict=True) if is_phrase(each.category)]
                known = {each.term.variable: logic.quantify([value], str) for each, value in subjects}
                known |= {
                    place.variable: known[each.term.variable]
                    for place, each in zip(_open_places(modified.term), own, strict=True)
                    if each.term.variable in known
                }
                return self._saying(extras, known, lambda terms: call(self.name, inner, *terms))

            return logic.with_entities([each.value for each in own], [each.category for each in own], said)

        if len(own) == 1 and modified.category.is_modifier:  # "very" says something of what "big" says

            def graded(x: str) -> str:
                plain = lift(x) if is_phrase(target) else Noun(lambda _: TRUE)
                inner = logic.apply(modified.value, plain)
                said = logic.quantify([inner], lambda _: TRUE) if is_phrase(target) else logic.predicate(inner)(x)
                return self._saying(extras, {}, lambda terms: call(self.name, said, *terms))

            return logic.restrict(own[0].value, target, graded)

        host = logic.apply(modified.value, *(each.value for each in own))
        if self.word.pos.startswith("NNP") and not extras and isinstance(host, Noun) and host.name:
            name = f"{self.name.rstrip('_')}_{host.name}"
            return Noun(lambda x: call(name, x), name)
        if self.word.text.lower() in _QUANTIFIERS and not extras and isinstance(host, Noun):
            return replace(host, name="", determiner=_DETERMINERS.get(self.word.text.lower(), self.name))
        is_relative = self.word.text.lower() in _RELATIVES and len(extras) == 1 and extras[0].category.slash

        def more(x: str) -> str:
            if len(extras) == 2 and (clause := self._pied_piping(x, *extras)):
                return clause
            return self._saying(
                extras,
                {modified.term.variable: x},
                lambda terms: terms[0] if is_relative else call(self.name, x, *terms),
            )

        return logic.restrict(host, target, more)

    def _pied_piping(self, x: str, carried: _Argument, clause: _Argument) -> str | None:
        """The relative clause of `whose dogs`, `some of which` or `in which`, said of `x`."""
        logic, lower, gaps = self.logic, self.word.text.lower(), spine(clause.category)[1]
        target, places = spine(carried.category)
        if lower == "whose" and carried.category == "N":
            moved = logic.determine("iota", logic.restrict(carried.value, target, lambda y: call("of", y, x)))
        elif lower in _RELATIVES and places and all(map(is_phrase, (target, *places))):
            moved = logic.apply(carried.value, lift(x))
        else:
            return None
        if len(gaps) == 1 and len(places) < 2:
            return logic.written(logic.apply(clause.value, moved))
        if not gaps and len(places) == 2:  # the preposition modifies the clause
            return logic.quantify([logic.apply(moved, lift(logic.written(clause.value)))], lambda _: TRUE)
        return None


def bare(logic: Logic, noun: Value) -> Value:
    """A noun with no determiner: a name, or else some such thing."""
    if isinstance(noun, Noun) and noun.name in _PRONOUNS:
        kind, sort = _PRONOUNS[noun.name]
        return logic.determine(kind, Noun(lambda x: call(sort, x)))
    return logic.determine(noun.determiner if isinstance(noun, Noun) else "bare", noun)
