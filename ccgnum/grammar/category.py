"""CCG categories: reading, printing and unification."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, ClassVar

from ccgnum.errors import CcgnumError, Refusal, check_size

MAX_LENGTH = 400  # characters; bounds the recursion over a category, too
_LONGEST_BUILT = 3 * MAX_LENGTH  # each modifier of a modifier doubles a category, so building needs a bound as well
PUNCTUATION = frozenset({",", ".", ";", ":", "LRB", "RRB", "LQU", "RQU"})


class Category(str):
    r"""A category, which is also the string that prints it in normal form: `Category(r"s:dcl\np") == r"S[dcl]\NP"`.

    An atom has a `name` and perhaps a `feature`; a functor has a `result`, a `slash` and an `argument`. A conjunct
    that has taken its conjunction, `X[conj]`, is neither, and has `X` as its `conjunct`.

    Every `S` without a feature in one category stands for the same variable, which others write `S[X]`.
    """

    __slots__ = ("argument", "conjunct", "feature", "name", "result", "slash")
    _known: ClassVar[dict[str, Category]] = {}

    name: str
    feature: str
    slash: str
    result: Category
    argument: Category
    conjunct: Category | None

    def __new__(cls, text: str) -> Category:
        known = cls._known.get(text)
        return known if known and len(known) <= MAX_LENGTH else _read(text)

    def __reduce__(self) -> tuple[Any, ...]:
        return Category, (str(self),)

    @classmethod
    def _intern(cls, text: str, **parts: Any) -> Category:
        if text in cls._known:
            return cls._known[text]
        self = str.__new__(cls, text)
        for part, value in {"name": "", "feature": "", "slash": "", "conjunct": None, **parts}.items():
            setattr(self, part, value)
        return cls._known.setdefault(text, self)

    @property
    def is_punctuation(self) -> bool:
        return self in PUNCTUATION

    @property
    def is_modifier(self) -> bool:
        r"""Whether this is `X/X` or `X\X`, other than a verb such as `(S[b]\NP)/(S[b]\NP)`."""
        if not self.slash or self.result != self.argument:
            return False
        return not (self.slash == "/" and self.result.slash == "\\" and self.result.result.feature not in ("", "adj"))

    @property
    def is_raised(self) -> bool:
        r"""Whether this is `T/(T\X)` or `T\(T/X)`."""
        return bool(self.slash) and self.argument.slash not in ("", self.slash) and self.argument.result == self.result

    def parts(self) -> Iterator[Category]:
        """This category and every category inside it."""
        yield self
        if self.slash:
            yield from self.result.parts()
            yield from self.argument.parts()


def check_length(category: str) -> None:
    check_size(len(category), "characters in a category", MAX_LENGTH)


def atom(name: str, feature: str = "") -> Category:
    return Category._intern(f"{name}[{feature}]" if feature else name, name=name, feature=feature)


@cache
def functor(result: Category, slash: str, argument: Category) -> Category:
    text = slash.join(f"({part})" if part.slash else part for part in (result, argument))
    if len(text) > _LONGEST_BUILT:
        check_length(text)
    return Category._intern(text, result=result, slash=slash, argument=argument)


def conjoined(conjunct: Category) -> Category:
    """`X[conj]`."""
    return Category._intern(f"{conjunct}[conj]", conjunct=conjunct)


@cache
def skeleton(category: Category, keep: str = "") -> Category:
    """The category without its features, other than `keep`."""
    if category.conjunct:
        return conjoined(skeleton(category.conjunct, keep))
    if category.slash:
        return functor(skeleton(category.result, keep), category.slash, skeleton(category.argument, keep))
    return category if category.feature == keep else atom(category.name)


@cache
def bind(category: Category, feature: str) -> Category:
    """Give the variable of a category a value."""
    if category.slash:
        return functor(bind(category.result, feature), category.slash, bind(category.argument, feature))
    return atom("S", feature) if category == "S" else category


@lru_cache(maxsize=1 << 16)
def unify(first: Category, second: Category) -> tuple[str, str] | None:
    """The values that the two categories' variables take if they match ("" for none), or else None.

    An atom without a feature matches one with any.
    """
    if skeleton(first) != skeleton(second) or first.conjunct:
        return None
    values = ["", ""]
    for pair in zip(first.parts(), second.parts(), strict=True):
        for side in (0, 1):
            this, other = pair[side], pair[1 - side]
            if this == "S" and not values[side]:
                values[side] = other.feature
            own = values[side] if this == "S" else this.feature
            if own and other.feature and own != other.feature:
                return None
    return values[0], values[1]


_INDEX = re.compile(r"_\d+(?::[BU])?")  # CCGbank's co-indexation
_PIECE = re.compile(r"([A-Za-z][A-Za-z0-9]*|[,.;:])(?:\[([^\[\]()/\\\s|]+)\]|:([A-Za-z]+))?|(.)", re.DOTALL)


@lru_cache(maxsize=1 << 12)
def _read(text: str) -> Category:
    check_length(plain := _INDEX.sub("", text.strip()))
    try:
        category = _read_pieces(plain.removesuffix("[conj]"))
    except Refusal:
        raise
    except (IndexError, ValueError):
        raise CcgnumError(f"'{text}' is not a category") from None
    category = conjoined(category) if plain.endswith("[conj]") else category
    check_length(category)
    return category


def _read_pieces(text: str) -> Category:
    """Slashes associate to the left, so each open bracket holds at most a category and the slash after it."""
    stack: list[list[Any]] = [[]]
    for name, feature, colon_feature, mark in _PIECE.findall(text):
        if mark == "(":
            stack.append([])
        elif mark in ("/", "\\") and len(stack[-1]) == 1:
            stack[-1].append(mark)
        else:
            if name:
                feature = feature or colon_feature
                done = atom("conj" if name.lower() == "conj" else name.upper(), "" if feature == "X" else feature)
            elif mark == ")":
                (done,) = stack.pop()
            else:
                raise ValueError(mark)
            if stack[-1]:
                result, slash = stack[-1]
                done = functor(result, slash, done)
            stack[-1] = [done]
    ((category,),) = stack
    return Category(category)
