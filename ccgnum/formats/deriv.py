"""Derivations as linguists draw them: words above, and a labelled line under each step."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from unicodedata import combining, east_asian_width

from ccgnum.grammar.derivation import Tree
from ccgnum.parse import Parse, Status

_GAP = 2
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


def _columns(text: str) -> int:
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def _levels(trees: list[Tree]) -> list[list[Tree]]:
    """The inner nodes by their height above the words, each level from left to right."""
    heights: dict[int, int] = {}
    levels: list[list[Tree]] = []
    for node in reversed([node for tree in trees for node in tree]):
        height = heights[id(node)] = max((heights[id(child)] + 1 for child in node.children), default=0)
        if height > len(levels):
            levels.append([])
        if height:
            levels[height - 1].insert(0, node)
    return levels


def _row(cells: Sequence[tuple[int, int, str]]) -> str:
    """Each text centred between two columns."""
    row, at = "", 0
    for start, end, text in cells:
        margin = max(start + (end - start - _columns(text)) // 2 - at, 0)
        row, at = row + " " * margin + text, at + margin + _columns(text)
    return row


def _band(parse: Parse, levels: list[list[Tree]], edges: list[int], first: int, last: int) -> Iterator[str]:
    """The drawing of the words from `first` up to `last`. A step is labelled in the band where it ends."""

    def cell(start: int, end: int, text: str) -> tuple[int, int, str]:
        return edges[max(start, first)] - edges[first], edges[min(end, last)] - edges[first] - _GAP, text

    for texts in (parse.tokens, parse.supertags):
        yield _row([cell(at, at + 1, texts[at]) for at in range(first, last)])
    for level in levels:
        lines, categories = [], []
        for node in level:
            if node.start < last and node.end > first:
                start, end, label = cell(node.start, node.end, _LABELS.get(node.rule, node.rule))
                ends_here = node.end <= last
                lines.append((start, end, (label if ends_here else "...").rjust(end - start, "-")))
                categories += [(start, end, node.category)] if ends_here else []
        if categories:
            yield from (_row(lines), _row(categories))


def write(parse: Parse, width: int | None = None) -> str:
    """A drawing wider than `width` is cut into bands, between words."""
    header = f"ID={parse.id}" + ("" if parse.status is Status.COMPLETE else f" {parse.status} {parse.reason}".rstrip())
    if parse.probability is not None:
        header += f" rank {parse.rank}, probability {parse.probability:.4g}"
    levels = _levels(parse.trees)
    sizes = [max(_columns(word), len(tag)) + _GAP for word, tag in zip(parse.tokens, parse.supertags, strict=True)]
    for level in levels:
        for node in level:
            needed = max(len(node.category), len(_LABELS.get(node.rule, node.rule)) + 1) + _GAP
            sizes[node.end - 1] += max(needed - sum(sizes[node.start : node.end]), 0)
    edges = list(accumulate(sizes, initial=0))
    bands, first = [], 0
    for last in range(1, len(edges)):
        if last == len(sizes) or (width and edges[last + 1] - edges[first] - _GAP > width):
            bands.append("\n".join(_band(parse, levels, edges, first, last)) + "\n")
            first = last
    return f"{header}\n" + "\n".join(bands) + "\n"
