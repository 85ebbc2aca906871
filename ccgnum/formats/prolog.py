"""`ccg/2` terms, as C&C, depccg and the Parallel Meaning Bank write them for Boxer and LangPro."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from ccgnum.errors import CcgnumError, Refusal
from ccgnum.formats import prolog_terms
from ccgnum.formats.nodes import Node, assemble, exported, rooted
from ccgnum.formats.prolog_terms import Term, atom, quoted, text_of, unquoted
from ccgnum.formats.records import analysed, identifier
from ccgnum.grammar.category import Category, functor
from ccgnum.grammar.derivation import Step, endings
from ccgnum.grammar.rules import Rule
from ccgnum.parse import Parse, Status
from ccgnum.text.sentence import Place

HEAD = (
    ":- encoding(utf8).\n:- op(601, xfx, (/)).\n:- op(601, xfx, (\\)).\n"
    ":- multifile ccg/2, id/2.\n:- discontiguous ccg/2, id/2.\n\n"
)
TAIL = ""
_MARKS = {".": "period", ",": "comma", ":": "colon", ";": "semicolon"}
_NAMES = {"bx": "bxc", "fx": "fxc", "gfx": "gfxc"}
_SIGNS = {name: mark for mark, name in _MARKS.items()} | {"semi": ";"}
# A feature, unless it is a variable; a name; or a quote around one.
_SPELLING = re.compile(r":(?:[A-Z_]\w*|('(?:[^'\\]|\\.)+'|\w+))|(\w+)|'")
_SKIPPED = re.compile(r"% ID=(\S+) skipped: (.*)")


@cache
def _category(category: Category) -> str:
    if conjunct := category.conjunct:
        return _category(functor(conjunct, "\\", conjunct))
    if category.slash:
        return f"({_category(category.result)}{category.slash}{_category(category.argument)})"
    return _MARKS.get(category) or category.name.lower() + f":{atom(category.feature)}" * bool(category.feature)


@cache
def _opening(node: Step, last_child: Step | None) -> list[str]:
    """A line for each term that the node opens."""
    category, rule, arity, _ = exported(node)
    name, child = _category(category), _category(last_child.category) if last_child else ""
    if arity == 1:
        return [f"lx({name}, {child},"]
    if rule is Rule.CONJUNCTION:
        return [f"conj({name}, {_category(category.result)},"]
    if last_child:
        return [f"lx({name}, {child},", f"lp({child},"]
    return [f"{_NAMES.get(rule, rule)}({name},"]


def write(parse: Parse) -> str:
    if parse.status is Status.SKIPPED:
        return f"% ID={parse.id} skipped: {' '.join(parse.reason.split())}\n\n"
    steps, lines, depths = rooted(parse), [f"ccg({atom(str(parse.id))},"], [0]
    columns = (quoted("\n".join(column))[1:-1].split("\n") for column in (parse.tokens, parse.lemmas, parse.pos))
    words = zip(*columns, endings(steps), strict=True)
    for at, node in enumerate(steps):
        depth = depths[-1]
        if node.arity:
            after_mark = node.rule in (Rule.LEFT_PUNCTUATION, Rule.LEFT_TYPE_CHANGING) and not steps[at + 1].arity
            for line in _opening(node, steps[at + 1] if node.arity == 1 else steps[at + 2] if after_mark else None):
                depth += 1
                lines.append(" " * depth + line)
            depths.append(depth)
            continue
        word, lemma, pos, ended = next(words)
        del depths[len(depths) - ended :]
        closing = ")" * (depth - depths[-1])
        lines.append(f"{' ' * depth} t({_category(node.category)}, '{word}', '{lemma}', '{pos}', 'XX', 'XX'){closing},")
    return "\n".join(lines)[:-1] + ").\n\n"


def _respelled(match: re.Match[str]) -> str:
    feature, name = match.groups()
    return f"[{unquoted([feature])}]" if feature else _SIGNS.get(name, name or "")


def _read_category(pieces: list[Any]) -> Category:
    return Category(_SPELLING.sub(_respelled, text_of(pieces)))


def _children(term: Term) -> list[Term]:
    terms = (each[0] for each in term.arguments[1:] if len(each) == 1)
    return [each for each in terms if isinstance(each, Term) and each.name not in "(["]


def _nodes(root: Term) -> Iterator[Node]:
    stack = [root]
    while stack:
        term = stack.pop()
        name, category, children = term.name, _read_category(term.arguments[0]), _children(term)
        if name == "t":
            _, word, *rest = term.arguments
            if rest and isinstance(rest[0][0], Term):
                facts = {text_of(each[:1]).partition(":")[0]: unquoted(each[1:]) for each in rest[0][0].arguments}
                lemma, pos = facts.get("lemma", ""), facts.get("pos", "")
            else:
                lemma, pos, *_ = *map(unquoted, rest), "", ""
            yield Node(category, 0, "", unquoted(word), pos, lemma)
            continue
        if name == "lx" and [child.name for child in children] == ["lp"]:  # depccg's way with a mark on the left
            name, children = "lp", _children(children[0])
        yield Node(category, len(children) or -1, name)
        stack += reversed(children)


def _parse(term: Term) -> Parse:
    try:
        (tree,) = _children(term)
        return assemble(_nodes(tree))
    except CcgnumError:
        raise
    except RecursionError:
        raise Refusal("a category is nested too deeply") from None
    except (ValueError, IndexError):
        raise CcgnumError("expected ccg(NUMBER, DERIVATION)") from None


def read(lines: Iterable[str], source: str) -> Iterator[Parse]:
    """A term that has the number of the one before and the same words is a runner-up."""
    last = Parse([], [], [])
    for line, found in prolog_terms.read(lines, source, "ccg"):
        if isinstance(found, Term):
            parse = analysed(_parse, found, Place(source, line, 1))
            parse.id = identifier(unquoted([each for each in found.arguments[0] if isinstance(each, str)]))
            parse.rank = last.rank + 1 if (parse.id, parse.tokens) == (last.id, last.tokens) else 1
            yield (last := parse)
        elif skipped := _SKIPPED.match(found):
            yield replace(Parse.skipped(skipped[2].strip(), "", Place(source, line, 1)), id=identifier(skipped[1]))
