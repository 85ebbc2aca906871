"""`ccg/2` terms, as C&C, depccg and the Parallel Meaning Bank write them for Boxer and LangPro."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from ccgnum.errors import CcgnumError, InputError
from ccgnum.formats.nodes import Node, assemble, exported, identifier, rooted
from ccgnum.grammar.category import Category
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
_NAMES = {"bx": "bxc", "fx": "fxc", "gfx": "gfxc", "fragments": "fragments"}
_SKIPPED = re.compile(r"% ID=(\S+) skipped: (.*)")
_PIECE = re.compile(r"'(?:[^'\\]|\\.|'')*'|[a-z]\w*\(|[()\[\],]|%.*|[^\s()\[\],']+|\S")


def _quoted(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _atom(text: str) -> str:
    return text if re.fullmatch(r"[a-z]\w*|[0-9]+", text, re.ASCII) else _quoted(text)


@cache
def _category(category: Category) -> str:
    if category.slash:
        return f"({_category(category.result)}{category.slash}{_category(category.argument)})"
    return _MARKS.get(category) or category.name.lower() + f":{_atom(category.feature)}" * bool(category.feature)


@cache
def _opening(node: Step, last_child: Step | None) -> list[str]:
    """A line for each term that the node opens."""
    category, rule, arity, _ = exported(node)
    name, child = _category(category), _category(exported(last_child).category) if last_child else ""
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
    steps, lines, depths = rooted(parse), [f"ccg({_atom(str(parse.id))},"], [0]
    columns = (_quoted("\n".join(column))[1:-1].split("\n") for column in (parse.tokens, parse.lemmas, parse.pos))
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


class _Term(NamedTuple):
    """An argument is a list of pieces of text and of terms. Brackets and lists are terms named "(" and "["."""

    name: str
    arguments: list[list[Any]]


def _text(pieces: list[Any]) -> str:
    return "".join(each if isinstance(each, str) else f"({','.join(map(_text, each.arguments))})" for each in pieces)


def _unquoted(pieces: list[Any]) -> str:
    text = _text(pieces)
    return re.sub(r"\\(.)|'(')", lambda match: match[1] or match[2], text[1:-1]) if text[:1] == "'" else text


def _read_category(pieces: list[Any]) -> Category:
    text = re.sub(r":(?:[A-Z_]\w*|'([^']*)')", lambda match: f"[{match[1]}]" if match[1] else "", _text(pieces))
    for mark, name in _MARKS.items():
        text = re.sub(rf"\b{name}\b", mark, text)
    return Category(text.replace("'", "").replace("semi", ";") if "semi" in text or "'" in text else text)


def _children(term: _Term) -> list[_Term]:
    terms = (each[0] for each in term.arguments[1:] if len(each) == 1)
    return [each for each in terms if isinstance(each, _Term) and each.name not in "(["]


def _nodes(root: _Term) -> Iterator[Node]:
    stack = [root]
    while stack:
        term = stack.pop()
        name, category, children = term.name, _read_category(term.arguments[0]), _children(term)
        if name == "t":
            _, word, *rest = term.arguments
            if rest and isinstance(rest[0][0], _Term):
                facts = {_text(each[:1]).partition(":")[0]: _unquoted(each[1:]) for each in rest[0][0].arguments}
                lemma, pos = facts.get("lemma", ""), facts.get("pos", "")
            else:
                lemma, pos, *_ = *map(_unquoted, rest), "", ""
            yield Node(
                category, 0, "", "~".join(_unquoted(word).split()), "~".join(pos.split()), "~".join(lemma.split())
            )
            continue
        if name == "lx" and [child.name for child in children] == ["lp"]:  # depccg's way with a mark on the left
            name, children = "lp", _children(children[0])
        yield Node(category, len(children) or -1, name)
        stack += reversed(children)


def read(lines: Iterable[str], source: str) -> Iterator[Parse]:
    """A term that has the number of the one before and the same words is a runner-up."""
    stack: list[_Term] = []
    last, start = Parse([], [], []), 0
    for number, line in enumerate(lines, 1):
        if not stack and (skipped := _SKIPPED.match(line)):
            yield Parse([], [], [], status=Status.SKIPPED, id=identifier(skipped[1]), reason=skipped[2])
        for piece in _PIECE.findall(line):
            if not stack:
                if piece == "ccg(":
                    stack, start = [_Term("ccg", [[]])], number
            elif piece == "," and stack[-1].arguments[-1]:  # where an argument should start, it is a category
                stack[-1].arguments.append([])
            elif piece[-1] in "([" and piece[0] != "%":
                stack[-1].arguments[-1].append(term := _Term(piece[:-1] or piece, [[]]))
                stack.append(term)
            elif piece in ")]":
                term = stack.pop()
                if not stack:
                    parse = _parse(term, source, start)
                    parse.rank = last.rank + 1 if (parse.id, parse.tokens) == (last.id, last.tokens) else 1
                    yield (last := parse)
            elif piece[0] != "%":
                stack[-1].arguments[-1].append(piece)
    if stack:
        raise InputError(source, start, "this term's brackets don't balance")


def _parse(term: _Term, source: str, line: int) -> Parse:
    try:
        (tree,) = _children(term)
        parse = assemble(_nodes(tree))
        parse.id, parse.place = identifier(_unquoted(term.arguments[0])), Place(source, line, 1)
    except CcgnumError as error:
        raise InputError(source, line, error) from None
    except (ValueError, IndexError, RecursionError):
        raise InputError(source, line, "expected ccg(NUMBER, DERIVATION)") from None
    return parse
