"""Derivations as SVG. The text is monospaced, so that its width is known."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from ccgnum.formats.layout import GAP, Band, bands, caption
from ccgnum.formats.markup import escape, escape_all
from ccgnum.parse import Parse

COLUMN, ROW, MARGIN = 8, 26, 8  # in pixels
STYLE = 'font-family="monospace" font-size="13" text-anchor="middle"'
_HELD_BYTES = 1 << 22
_SIZE = re.compile(rb'<svg width="(\d+)" height="(\d+)"')


class Drawing(NamedTuple):
    width: int
    height: int
    content: str


def centre(band: Band, start: int, end: int) -> int:
    return MARGIN + (band.edges[start] + band.edges[end] - GAP) * COLUMN // 2


def draw(band: Band, top: int = 0, notes: Iterable[str] = ()) -> Drawing:
    """`notes` are attributes for the supertags' elements, each of which ends with its tag's opening."""
    pieces, y, notes = [], top + 16, [*notes] or [">"] * len(band.words)
    for at, (word, tag, note) in enumerate(zip(*map(escape_all, band[:2]), notes, strict=True)):
        x = centre(band, at, at + 1)
        pieces.append(
            f'<text x="{x}" y="{y}" font-weight="bold">{word}</text><text x="{x}" y="{y + 18}"{note}{tag}</text>'
        )
    y, path = y + 28, []
    for row in band.rows:
        for start, end, label, category in row:
            left, right = MARGIN + band.edges[start] * COLUMN, MARGIN + (band.edges[end] - GAP) * COLUMN
            stop = right - 6 * (len(label) - 1)
            path.append(f"M{left} {y}.5H{stop}")
            pieces.append(
                f'<text x="{stop + 1}" y="{y + 4}" font-size="10" text-anchor="start">{escape(label)}</text>'
                f'<text x="{(left + right) // 2}" y="{y + 17}">{escape(category)}</text>'
            )
        y += ROW
    pieces.append(f'<path d="{"".join(path)}" stroke="currentColor"/>')
    return Drawing(band.edges[-1] * COLUMN + MARGIN, y, "".join(pieces))


def write(parse: Parse) -> str:
    """One line, which `document` puts in its place."""
    title = caption(parse)
    width, height, content = next((draw(band, 18) for band in bands(parse)), Drawing(0, 24, ""))
    heading = f'<text x="{MARGIN}" y="14" font-size="10" text-anchor="start" fill="#666">{escape(title)}</text>'
    return f'<svg width="{max(width, 7 * len(title) + MARGIN)}" height="{height + MARGIN}">{heading}{content}</svg>\n'


@contextmanager
def document(write: Callable[[bytes], object]) -> Iterator[Callable[[bytes], None]]:
    """The drawings, one under another. The picture's size comes first, so they wait in a temporary file."""
    widest, y = 1, 0
    with SpooledTemporaryFile(_HELD_BYTES) as held:

        def add(records: bytes) -> None:
            nonlocal widest, y
            for record in records.splitlines(keepends=True):
                size = _SIZE.match(record)
                assert size
                held.write(b'<svg y="%d"%b' % (y, record[4:]))
                widest, y = max(widest, int(size[1])), y + int(size[2])

        yield add
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{widest}" height="{y}" viewBox="0 0 {widest} {y}" {STYLE} '
            'color="black">\n<rect width="100%" height="100%" fill="white"/>\n'
        )
        write(opening.encode())
        held.seek(0)
        while block := held.read(_HELD_BYTES):
            write(block)
        write(b"</svg>\n")
