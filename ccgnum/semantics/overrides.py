r"""Meanings that a user gives: lines of a word, a category and a term in NLTK's notation, with `*` for any word or
category. In the term, `WORD` stands for the word."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any
from unicodedata import normalize

from ccgnum.errors import CcgnumError, InputError, missing_extra
from ccgnum.files import PathLike, name_of, read_lines
from ccgnum.grammar.category import Category, skeleton
from ccgnum.semantics.logic import Logic, equal
from ccgnum.semantics.values import Value, bind, join, symbol
from ccgnum.semantics.words import Word

Lexicon = tuple[tuple[str, str, str], ...]


def _nltk() -> Any:
    try:
        from nltk.sem import logic
    except ImportError:
        raise missing_extra("nltk") from None
    return logic


def read_lexicon(path: PathLike, encoding: str = "utf-8") -> Lexicon:
    entries, nltk = [], _nltk()
    for number, line in enumerate(read_lines(Path(path), encoding), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            if len(fields := normalize("NFC", line).split(None, 2)) < 3:
                raise CcgnumError("expected a word, a category and a term")
            nltk.Expression.fromstring(fields[2])
            entries.append((fields[0].lower(), fields[1] if fields[1] == "*" else str(Category(fields[1])), fields[2]))
        except (CcgnumError, nltk.LogicalExpressionException) as error:
            raise InputError(name_of(Path(path)), number, str(error).splitlines()[0]) from None
        except (RecursionError, AssertionError):
            raise InputError(name_of(Path(path)), number, "NLTK cannot read this term") from None
    return tuple(entries)


@lru_cache(maxsize=8)
def compiled(lexicon: Lexicon) -> dict[tuple[str, str], Any]:
    return {(word, category): _nltk().Expression.fromstring(term) for word, category, term in lexicon}


def look_up(entries: Mapping[tuple[str, str], Any], word: Word, logic: Logic) -> Value | None:
    """By the word, its lemma or `*`; and for each, by the category, the category without features, or `*`."""
    for name in (normalize("NFC", each.lower()) for each in (word.text, word.lemma, "*")) if entries else ():
        for category in (word.category, skeleton(word.category), "*"):
            if (name, category) in entries:
                return _evaluate(entries[name, category], {"WORD": symbol(word.text)}, logic)
    return None


def _evaluate(term: Any, values: dict[str, Value], logic: Logic) -> Value:
    nltk = _nltk()

    def written(part: Any, **more: Value) -> str:
        return logic.written(_evaluate(part, values | more, logic))

    if isinstance(term, nltk.LambdaExpression):
        return lambda argument: _evaluate(term.term, values | {term.variable.name: argument}, logic)
    if isinstance(term, nltk.ApplicationExpression):
        return logic.apply(_evaluate(term.function, values, logic), _evaluate(term.argument, values, logic))
    if isinstance(term, nltk.QuantifiedExpression):
        variable = logic.variable("e" if term.variable.name[0] == "e" else "x")
        return bind(term.getQuantifier() + " ", variable, written(term.term, **{term.variable.name: variable}))
    if isinstance(term, nltk.NegatedExpression):
        return f"-({written(term.term)})"
    if isinstance(term, nltk.BinaryExpression):
        operator, first, second = term.getOp(), written(term.first), written(term.second)
        if operator in ("&", "|"):
            return join(operator, first, second)
        return equal(first, second) if operator == "=" else f"({first} {operator} {second})"
    return values.get(term.variable.name, term.variable.name)
