r"""Meanings, and how they are written in NLTK's notation.

A meaning is a formula or a term, which is a string, or a function, which is a Python one. So applying is reducing.

    S    a formula              N        from a term to a formula
    NP   from an N to a formula          PP   as NP
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ccgnum.errors import CcgnumError

Value = Any
Predicate = Callable[[str], str]
TRUE = "true"
MAX_CHARACTERS, MAX_STEPS = 200_000, 50_000  # coordination copies its scope, so a formula can grow exponentially
_RESERVED = re.compile(r"[A-Za-z]\d*|all|and|exists?|forall|iff|implies|iota|not|or|some|true")


class TooLarge(CcgnumError):
    def __init__(self) -> None:
        super().__init__("the logical form is too large")


@lru_cache(maxsize=1 << 14)
def symbol(word: str) -> str:
    """A name that NLTK takes for neither a variable nor an operator."""
    word = unicodedata.normalize("NFC", word.lower())
    if not any(map(str.isalnum, word)):
        word = unicodedata.name(word[0], "sign").lower()
    name = re.sub(r"\W", "_", word)
    return name + "_" * bool(_RESERVED.fullmatch(name))


class _Joined(str):
    operator: str
    parts: list[str]


def join(operator: str, *formulas: str) -> str:
    """A conjunction or a disjunction, flat and without repeats."""
    parts = [
        p
        for each in formulas
        for p in (each.parts if isinstance(each, _Joined) and each.operator == operator else [each])
    ]
    parts = [part for part in dict.fromkeys(parts) if part != TRUE]
    if len(parts) < 2:
        return parts[0] if parts else TRUE
    joined = _Joined(f"({f' {operator} '.join(parts)})")
    joined.operator, joined.parts = operator, parts
    if len(joined) > MAX_CHARACTERS:
        raise TooLarge
    return joined


def call(name: str, *arguments: str) -> str:
    if sum(map(len, arguments)) > MAX_CHARACTERS:
        raise TooLarge
    return f"{name}({', '.join(arguments)})" if arguments else name


def bind(binder: str, variable: str, body: str) -> str:
    return f"{binder}{variable}.{body}" if body.startswith("(") or " " not in binder else f"{binder}{variable}.({body})"


def curry(count: int, body: Callable[..., Value], *given: Value) -> Value:
    return body(*given) if len(given) == count else lambda argument: curry(count, body, *given, argument)


@dataclass(frozen=True)
class Noun:
    """`name` is the constant that it stands for when bare. A determiner is shared out among its `conjuncts`."""

    holds: Predicate
    name: str = ""
    conjuncts: tuple[str, Sequence[Value]] | None = None
    determiner: str = "bare"  # the one that it takes if it gets no other

    def __call__(self, entity: str) -> str:
        return self.holds(entity)


@dataclass(frozen=True)
class Phrase:
    """A quantifier over a restriction and a scope. CCGbank modifies noun phrases, so the restriction stays open."""

    over: Callable[[Predicate, Predicate], str]
    restriction: Predicate = lambda entity: TRUE

    def __call__(self, scope: Predicate) -> str:
        return self.over(self.restriction, scope)


def lift(entity: str) -> Phrase:
    return Phrase(lambda restriction, scope: join("&", restriction(entity), scope(entity)))


class Notation:
    """Hands out variables, and bounds the work on one sentence."""

    def __init__(self) -> None:
        self._variables = self._steps = 0

    def variable(self, letter: str = "x") -> str:
        self._variables += 1
        return f"{letter}{self._variables}"

    def apply(self, function: Value, *arguments: Value) -> Value:
        """What is no function stays as it is, applied."""
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise TooLarge
        for argument in arguments:
            if isinstance(function, Noun):  # a treebank's step or a user's term may give it anything
                function = function(self.written(argument))
            elif isinstance(function, Phrase):
                function = function(argument if isinstance(argument, Noun) else self.predicate(argument))
            elif callable(function):
                function = function(argument)
            elif re.fullmatch(r"\w+", function) and not re.fullmatch(r"[a-z]\d*", function):
                function = call(function, self.written(argument))
            elif re.match(r"\w\w+\(", function):
                function = f"{function[:-1]}, {self.written(argument)})"
            else:
                function = call("apply", function, self.written(argument))
        return function

    def written(self, value: Value) -> str:
        if not callable(value):
            return value  # type: ignore[no-any-return]
        variable = self.variable("x" if isinstance(value, Noun) else "P")
        return bind(
            "\\", variable, self.written(value(self.predicate(variable) if isinstance(value, Phrase) else variable))
        )

    def predicate(self, value: Value) -> Predicate:
        return lambda entity: self.written(self.apply(value, entity))
