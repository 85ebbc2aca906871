"""What can be done with a meaning of any category: quantify, restrict, coordinate, and write it as an argument."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ccgnum.grammar.category import Category
from ccgnum.semantics.values import Notation, Noun, Phrase, Predicate, Value, bind, call, curry, join, lift


def spine(category: Category) -> tuple[Category, list[Category]]:
    """What a category ends as, and its arguments in the order that it takes them."""
    category, arguments = category.conjunct or category, []
    while category.slash:
        arguments.append(category.argument)
        category = category.result
    return category, arguments


def is_phrase(category: Category) -> bool:
    return category.name in ("NP", "PP")


class Logic(Notation):
    def quantify(self, phrases: Sequence[Value], body: Callable[..., Value], *entities: str) -> str:
        """The first phrase has the widest scope."""
        if len(entities) == len(phrases):
            return self.written(body(*entities))
        scope = Noun(lambda entity: self.quantify(phrases, body, *entities, self.written(entity)))
        return self.written(self.apply(phrases[len(entities)], scope))

    def with_entities(self, values: Sequence[Value], categories: Sequence[Category], body: Callable[..., Value]) -> str:
        """`body` gets these arguments with each phrase reduced to an entity. The last has the widest scope."""
        places = [at for at in reversed(range(len(values))) if is_phrase(categories[at])]

        def inner(*entities: str) -> Value:
            found = dict(zip(places, entities, strict=True))
            return body(*(lift(found[at]) if at in found else value for at, value in enumerate(values)))

        return self.quantify([values[at] for at in places], inner)

    def determine(self, kind: str, noun: Value) -> Value:
        """`kind` is all, exists, no, iota, bare, or the name of a generalised quantifier."""
        if isinstance(noun, Noun) and noun.conjuncts:
            operator, nouns = noun.conjuncts
            return self._joined_phrases(operator, [self.determine(kind, each) for each in nouns])
        if kind == "bare" and isinstance(noun, Noun) and noun.name:
            return lift(noun.name)

        def over(restriction: Predicate, scope: Predicate) -> str:
            x = self.variable()
            holds, scope = join("&", self.predicate(noun)(x), restriction(x)), self.predicate(scope)
            match kind:
                case "iota":
                    return scope(bind("iota ", x, holds))
                case "all":
                    return f"all {x}.({holds} -> {scope(x)})"
                case "exists" | "bare" | "no":
                    return "-" * (kind == "no") + bind("exists ", x, join("&", holds, scope(x)))
            return call(kind, bind("\\", x, holds), bind("\\", x, scope(x)))

        return Phrase(over)

    def restrict(self, host: Value, target: Category, more: Predicate) -> Value:
        """A noun or a phrase, with more said of its entity."""
        if isinstance(host, Phrase):
            return replace(host, restriction=lambda x: join("&", host.restriction(x), more(x)))
        if is_phrase(target):
            return Phrase(
                lambda rest, scope: self.quantify(
                    [host], lambda x: join("&", more(x), rest(x), self.predicate(scope)(x))
                )
            )
        if isinstance(host, Noun) and host.conjuncts:
            return self._joined_nouns(
                host.conjuncts[0], [self.restrict(each, target, more) for each in host.conjuncts[1]]
            )
        determiner = host.determiner if isinstance(host, Noun) else "bare"
        return Noun(lambda x: join("&", self.predicate(host)(x), more(x)), determiner=determiner)

    def _joined_nouns(self, operator: str, nouns: Sequence[Value]) -> Noun:
        return Noun(lambda x: join(operator, *(self.predicate(noun)(x) for noun in nouns)), "", (operator, nouns))

    def _joined_phrases(self, operator: str, phrases: Sequence[Value]) -> Phrase:
        def over(restriction: Predicate, scope: Predicate) -> str:
            each = (self.restrict(phrase, Category("NP"), restriction) for phrase in phrases)
            return join(operator, *(self.quantify([phrase], self.predicate(scope)) for phrase in each))

        return Phrase(over)

    def coordinate(self, operator: str, category: Category, *conjuncts: Value) -> Value:
        """Shared arguments are quantified once, outside the coordination."""
        target, arguments = spine(category)

        def body(*values: Value) -> Value:
            if target.name == "N" and category.is_modifier:  # "big and red dogs"
                return Noun(
                    lambda x: join(operator, *(self.predicate(self.apply(each, *values))(x) for each in conjuncts))
                )
            if target.name == "N" or is_phrase(target):
                joined = self._joined_nouns if target.name == "N" else self._joined_phrases
                return joined(operator, [self.apply(each, *values) for each in conjuncts])
            return self.with_entities(
                values,
                arguments,
                lambda *shared: join(operator, *(self.written(self.apply(each, *shared)) for each in conjuncts)),
            )

        return curry(len(arguments), body)

    def term(self, value: Value, category: Category, holes: Sequence[str | None] = ()) -> str:
        """A meaning as an argument. Entities fill the places that it has open, in order; the others are abstracted."""
        target, arguments = spine(category)
        variables, fillers = [], iter(holes)
        for argument in arguments:
            filler = next(fillers, None)
            if filler is None or not (is_phrase(argument) or argument.name == "N"):
                variables.append(filler := self.variable("x" if is_phrase(argument) else "F"))
            value = self.apply(value, lift(filler) if is_phrase(argument) else self.unknown(filler, argument))
        if target.name == "N":
            variables.append(x := self.variable())
            value = self.predicate(value)(x)
        elif is_phrase(target):
            value = self._phrase_term(value)
        text = self.written(value)
        for variable in reversed(variables):
            text = bind("\\", variable, text)
        return text

    def _phrase_term(self, phrase: Value) -> str:
        """The entity, if that is all that the phrase gives; or else the property of being it."""
        x, entities = self.variable(), []

        def being(entity: str) -> str:
            entities.append(entity)
            return equal(x, entity)

        text = self.quantify([phrase], being)
        return entities[0] if entities and text == equal(x, entities[0]) else bind("\\", x, text)

    def unknown(self, name: str, category: Category) -> Value:
        """A meaning of this category that only applies a name to its arguments."""
        target, arguments = spine(category)

        def body(*values: Value) -> Value:
            text = call(name, *(self.term(*pair) for pair in zip(values, arguments, strict=True))) if values else name
            return self.from_term(text, target)

        return curry(len(arguments), body)

    def from_term(self, text: str, target: Category) -> Value:
        return lift(text) if is_phrase(target) else Noun(lambda x: self.apply(text, x)) if target.name == "N" else text


def equal(one: str, other: str) -> str:
    """A binder would otherwise reach over the sign."""
    return "({} = {})".format(*(f"({term})" if term.startswith(("iota ", "\\")) else term for term in (one, other)))
