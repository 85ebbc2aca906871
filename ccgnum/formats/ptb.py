"""Penn-style bracketed trees."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ccgnum.errors import InputError
from ccgnum.formats.records import joined
from ccgnum.text.escapes import unescape

# A word may have a thin or a no-break space inside.
_PIECE = re.compile(r"[()]|[^\s()]+(?:[\u00a0\u2000-\u200a\u202f]+[^\s()]+)*")


@dataclass(eq=False)
class Node:
    """`NP-SBJ-1` has the label `NP`, the tag `SBJ` and the link 1. A leaf's label is its POS tag."""

    label: str
    children: list[Node] = field(default_factory=list)
    tags: frozenset[str] = frozenset()
    link: int = -1  # shared by a trace and its filler
    parallel: bool = False  # marked with "=": one of the remnants of gapping
    word: str = ""
    index: int = -1  # of a leaf's token

    def __iter__(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child


def _node(label: str, parts: list[Node | str]) -> Node | None:
    children = [part for part in parts if isinstance(part, Node)]
    if len(children) < len(parts):
        if len(parts) > 1:
            return None
        word = joined(str(parts[0]))
        return Node(
            joined(label), word=word if label == "-NONE-" else unescape(word.replace("\\/", "/").replace("\\*", "*"))
        )
    name, *rest = re.split(r"[-=]", label)
    link = re.search(r"-(\d{1,9})", label)
    return Node(name, children, frozenset(rest), int(link[1]) if link else -1, "=" in label)


def read(lines: Iterable[str], source: str) -> Iterator[tuple[int, Node]]:
    """Each tree with the number of its first line. Trees may span lines or share them."""
    stack: list[list[Node | str]] = []
    first = 0
    for number, line in enumerate(lines, 1):
        if not stack and line.lstrip().startswith(("*x*", "#", ";")):
            continue
        for piece in _PIECE.findall(line):
            if piece == "(":
                first = first if stack else number
                stack.append([])
            elif not stack:
                raise InputError(source, number, f"'{piece}' stands outside any tree")
            elif piece != ")":
                stack[-1].append(piece)
            else:
                parts = stack.pop()
                node = _node(str(parts.pop(0)) if parts and isinstance(parts[0], str) else "", parts)
                if node is None:
                    raise InputError(source, number, "a word lacks brackets and a tag of its own")
                if stack:
                    stack[-1].append(node)
                else:
                    yield first, node
    if stack:
        raise InputError(source, first, "the tree that starts here is never closed")
