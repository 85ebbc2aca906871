"""CCGbank's AUTO: an `ID=` line, then a tree on one line."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from urllib.parse import quote, unquote

from ccgnum.errors import CcgnumError, InputError
from ccgnum.grammar.category import Category
from ccgnum.grammar.derivation import FRAGMENTS, Step, endings, step
from ccgnum.grammar.rules import Rule
from ccgnum.parse import Parse, Status
from ccgnum.text.escapes import escape, unescape
from ccgnum.text.sentence import Place

_PIECE = re.compile(r"\(<L\s+(\S+)\s+(\S+)\s+\S+\s+(\S+)\s+\S+?>\s*\)|\(<T\s+(\S+)\s+([01])\s+[12]\s*>|(\S)")
_FIELD = re.compile(r"(\w+)=([^\s,]+)")


def read(lines: Iterable[str], source: str) -> Iterator[Parse]:
    fields: dict[str, str] = {}
    count = 0
    for number, line in enumerate(lines, 1):
        line = line.strip()
        if line.startswith("ID="):
            fields = dict(_FIELD.findall(line))
            if fields.get("STATUS") != Status.SKIPPED:
                continue
            parse = Parse([], [], [], status=Status.SKIPPED, reason=unquote(fields.get("REASON", "")))
        elif line and not line.startswith("#"):
            try:
                parse = _read_tree(line)
            except CcgnumError as error:
                raise InputError(source, number, error) from None
        else:
            continue
        count += 1
        name = fields.get("ID", str(count))
        parse.id, parse.place = int(name) if name.isdecimal() else name, Place(source, number, 1)
        with suppress(KeyError, ValueError):
            parse.rank, parse.probability = int(fields["RANK"]), float(fields["PROBABILITY"])
        fields = {}
        yield parse


def _read_tree(line: str) -> Parse:
    parse = Parse([], [], [], status=Status.COMPLETE)
    steps = parse.steps
    open_nodes: list[tuple[int, list[Category]]] = [(-1, [])]  # each one's place in `steps`, and its children so far
    for tag, pos, word, inner, head, other in _PIECE.findall(line):
        if tag:
            category = Category(tag)
            parse.tokens.append(unescape(word))
            parse.pos.append(pos)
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
        parse.status, parse.steps = Status.FRAGMENTS, [node for node in steps if node.category != FRAGMENTS]
    return parse


@cache
def _template(node: Step) -> str:
    category = node.category.replace("%", "%%")
    return f"(<T {category} {node.head} {node.arity}>" if node.arity else f"(<L {category} %s %s %s {category}>)%s"


def write(parse: Parse) -> str:
    header = f"ID={parse.id} PARSER=ccgnum NUMPARSE={int(bool(parse.steps))} STATUS={parse.status}"
    if parse.probability is not None:
        header += f" RANK={parse.rank} PROBABILITY={parse.probability:.4g}"
    if parse.status is Status.SKIPPED:
        return f"{header} REASON={quote(parse.reason)}\n\n"
    steps = parse.steps
    if parse.status is Status.FRAGMENTS:
        steps = []
        for at, tree in enumerate(parse.trees, 1):
            steps += [Step(FRAGMENTS, Rule.FRAGMENTS, 2 if at < len(parse.trees) else 1), *tree.steps()]
    words, pos = (escape("\n".join(column)).split("\n") for column in (parse.tokens, parse.pos))
    values = zip(pos, pos, words, [" )" * count for count in endings(steps)], strict=True)
    return f"{header}\n{' '.join(map(_template, steps)) % tuple(chain.from_iterable(values))}\n"
