"""CCGbank's AUTO: an `ID=` line, then a tree on one line."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from urllib.parse import quote, unquote

from ccgnum.errors import CcgnumError
from ccgnum.formats.nodes import Node, assemble, rooted, unrooted
from ccgnum.formats.records import analysed, filled_lines, identifier, rank
from ccgnum.grammar.category import Category
from ccgnum.grammar.derivation import FRAGMENTS, Step, endings, step
from ccgnum.parse import Parse, Status
from ccgnum.text.escapes import escape, unescape
from ccgnum.text.sentence import Place

_PIECE = re.compile(r"\(<L\s+(\S+)\s+(\S+)\s+\S+\s+(\S+)\s+(\S+?)>\s*\)|\(<T\s+(\S+)\s+([01])\s+[12]\s*>|(\S)")
_EXTENDED = re.compile(r"\(<L (\S+) (\S+) (\S+) (\S+) \S+ \S+ \S+?>\)|\(<T (\S+) (\S+) [01] ([12])>|([^ )])")
_EXTENDED_START = re.compile(r"\s*\(<(?:T\s+\S+\s+\S+\s+[01]\s+[12]>|L(?:\s+\S+){7}>\)\s*$)")
# CCGbank has no categories for quotes, and lambeq's reader refuses them. A leaf's last field keeps the real one.
_QUOTES = {"LQU": "LRB", "RQU": "RRB"}
_FIELD = re.compile(r"\b(\w++)=([^\s,]+)")


def read(lines: Iterable[str], source: str) -> Iterator[Parse]:
    for count, (fields, line, place) in enumerate(_records(lines, source), 1):
        reason = " ".join(unquote(fields.get("REASON", "")).split())
        parse = analysed(_read_tree, line, place) if line else Parse.skipped(reason or "no derivation", "", place)
        parse.id, parse.reason = identifier(fields.get("ID", str(count))), parse.reason or reason
        with suppress(KeyError, ValueError):
            parse.rank = rank(fields["RANK"])
            parse.probability = float(fields["PROBABILITY"])
        yield parse


def _records(lines: Iterable[str], source: str) -> Iterator[tuple[dict[str, str], str, Place]]:
    """The fields of an `ID=` line, and the tree after it. Either may be missing."""
    fields: dict[str, str] = {}
    start = Place()
    for line, place in filled_lines(lines, source):
        if not line.lstrip().startswith("ID="):
            yield fields, line, place
            fields = {}
            continue
        if fields:
            yield fields, "", start
        fields, start = dict(_FIELD.findall(line)), place
    if fields:
        yield fields, "", start


def _tag(pos: str) -> str:
    """The names of brackets are themselves Penn tags."""
    return pos if len(pos) <= len("-LRB-") else unescape(pos)


def _extended_nodes(line: str) -> Iterator[Node]:
    for tag, word, lemma, pos, inner, rule, children, other in _EXTENDED.findall(line):
        if other:
            raise CcgnumError(f"not an extended AUTO tree: unexpected '{other}'")
        yield Node(Category(tag or inner), int(children or 0), rule, unescape(word), _tag(pos), unescape(lemma))


def _read_tree(line: str) -> Parse:
    if _EXTENDED_START.match(line):
        return assemble(_extended_nodes(" ".join(line.split())))
    parse = Parse([], [], [], status=Status.COMPLETE)
    steps = parse.steps
    open_nodes: list[tuple[int, list[Category]]] = [(-1, [])]  # each one's place in `steps`, and its children so far
    for tag, pos, word, again, inner, head, other in _PIECE.findall(line):
        if tag:
            category = Category(again if _QUOTES.get(again) == tag else tag)
            parse.tokens.append(unescape(word))
            parse.pos.append(_tag(pos))
            parse.supertags.append(category)
            open_nodes[-1][1].append(category)
            steps.append(step(category))
        elif inner:
            category = Category(inner.rstrip("/"))  # CCGbank has a stray slash
            open_nodes[-1][1].append(category)
            open_nodes.append((len(steps), []))
            steps.append(Step(category, head=int(head)))
        elif other == ")" and len(open_nodes) > 1 and 1 <= len(open_nodes[-1][1]) <= 2:
            at, children = open_nodes.pop()
            found = step(steps[at].category, *children)
            steps[at] = found if found.head == steps[at].head else found._replace(head=steps[at].head)
        else:
            raise CcgnumError(f"not an AUTO tree: unexpected '{other}' after {len(parse.tokens)} words")
    if len(open_nodes) > 1 or len(open_nodes[0][1]) != 1:
        raise CcgnumError("not an AUTO tree: its brackets don't balance")
    if steps[0].category == FRAGMENTS and steps[0].arity:
        parse.status, parse.steps = Status.FRAGMENTS, unrooted(steps)
    return parse


@cache
def _template(node: Step) -> str:
    category = node.category.replace("%", "%%")
    if node.arity:
        return f"(<T {category} {node.head} {node.arity}>"
    return f"(<L {_QUOTES.get(category, category)} %s %s %s {category}>)%s"


def header(parse: Parse) -> str:
    line = f"ID={parse.id} PARSER=ccgnum NUMPARSE={int(bool(parse.steps))} STATUS={parse.status}"
    if parse.probability is not None or parse.rank > 1:
        line += f" RANK={parse.rank}"
    if parse.probability is not None:
        line += f" PROBABILITY={parse.probability:.4g}"
    return f"{line} REASON={quote(parse.reason)}" if parse.reason else line


def escaped(column: list[str]) -> list[str]:
    plain = "\n".join(column)
    return column if (text := escape(plain)) == plain else text.split("\n")


def write(parse: Parse) -> str:
    steps, pos = rooted(parse), escaped(parse.pos)
    values = zip(pos, pos, escaped(parse.tokens), [" )" * count for count in endings(steps)], strict=False)
    return f"{header(parse)}\n{' '.join(map(_template, steps)) % tuple(chain.from_iterable(values))}\n"
