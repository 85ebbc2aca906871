"""Where the parts of a drawn derivation go: words above, and a labelled line under each step."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from ccgnum.grammar.derivation import Tree
from ccgnum.parse import Parse, Status

GAP = 2
_LABELS = {
    "fa": ">",
    "fc": ">B",
    "fx": ">Bx",
    "gfc": ">Bn",
    "gfx": ">Bxn",
    "ba": "<",
    "bc": "<B",
    "bx": "<Bx",
    "gbc": "<Bn",
    "gbx": "<Bxn",
    "tr": "T",
    "coord": "&",
}


def columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def caption(parse: Parse) -> str:
    status = "" if parse.status is Status.COMPLETE else parse.status
    text = " ".join(f"ID={parse.id} {status} {parse.reason}".split())
    return text if parse.probability is None else f"{text} rank {parse.rank}, probability {parse.probability:.4g}"


class Line(NamedTuple):
    """Under the words from `start` up to `end`. It has no category where it goes on into the next band."""

    start: int
    end: int
    label: str
    category: str


class Band(NamedTuple):
    """Some words, with the lines under them in rows. `edges` has the column where each starts, and one more."""

    words: list[str]
    supertags: list[str]
    rows: list[list[Line]]
    edges: list[int]


def _levels(trees: list[Tree]) -> list[list[Tree]]:
    """The inner nodes by their height above the words, each level from left to right."""
    heights: dict[int, int] = {}
    levels: list[list[Tree]] = []
    for node in reversed([node for tree in trees for node in tree]):
        height = heights[id(node)] = max((heights[id(child)] + 1 for child in node.children), default=0)
        if height > len(levels):
            levels.append([])
        if height:
            levels[height - 1].append(node)
    return [level[::-1] for level in levels]


def bands(parse: Parse, width: int | None = None) -> Iterator[Band]:
    """A drawing wider than `width` columns is cut between words. A step is labelled in the band where it ends."""
    levels = _levels(parse.trees)
    sizes = [max(columns(word), len(tag)) + GAP for word, tag in zip(parse.tokens, parse.supertags, strict=True)]
    for level in levels:
        for node in level:
            needed = max(len(node.category), len(_LABELS.get(node.rule, node.rule)) + 1) + GAP
            sizes[node.end - 1] += max(needed - sum(sizes[node.start : node.end]), 0)
    edges, first = list(accumulate(sizes, initial=0)), 0
    for last in range(1, len(edges)):
        if last < len(sizes) and not (width and edges[last + 1] - edges[first] - GAP > width):
            continue
        rows = [
            [_line(node, first, last) for node in level if node.start < last and node.end > first] for level in levels
        ]
        shown = [row for row in rows if any(line.category for line in row)]
        own = [edge - edges[first] for edge in edges[first : last + 1]]
        yield Band(parse.tokens[first:last], [*parse.supertags[first:last]], shown, own)
        first = last


def _line(node: Tree, first: int, last: int) -> Line:
    if node.end > last:
        return Line(max(node.start - first, 0), last - first, "...", "")
    return Line(max(node.start - first, 0), node.end - first, _LABELS.get(node.rule, node.rule), node.category)
