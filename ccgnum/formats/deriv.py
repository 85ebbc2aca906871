"""Derivations as linguists draw them, in text."""

from collections.abc import Iterable, Iterator

from ccgnum.formats.layout import GAP, Band, bands, caption, columns
from ccgnum.parse import Parse


def _row(edges: list[int], cells: Iterable[tuple[int, int, str]]) -> str:
    """Each text centred under its words."""
    row, at = "", 0
    for start, end, text in cells:
        margin = max((edges[start] + edges[end] - GAP - columns(text)) // 2 - at, 0)
        row, at = row + " " * margin + text, at + margin + columns(text)
    return row


def _rows(band: Band) -> Iterator[str]:
    edges = band.edges
    for texts in (band.words, band.supertags):
        yield _row(edges, ((at, at + 1, text) for at, text in enumerate(texts)))
    for row in band.rows:
        yield _row(edges, ((a, b, label.rjust(edges[b] - edges[a] - GAP, "-")) for a, b, label, _ in row))
        yield _row(edges, ((a, b, category) for a, b, _, category in row if category))


def write(parse: Parse, width: int | None = None) -> str:
    drawings = ("\n".join(_rows(band)) + "\n" for band in bands(parse, width))
    return f"{caption(parse)}\n" + "\n".join(drawings) + "\n"
