"""One page, with no script and nothing to fetch: derivations under their dependency arcs."""

from collections import defaultdict

from ccgnum.formats import svg
from ccgnum.formats.layout import Band, bands, caption
from ccgnum.formats.markup import escape
from ccgnum.parse import Parse

HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>CCG derivations</title>
<style>
:root { color-scheme: light dark; font-family: system-ui, sans-serif; }
body { margin: 1rem 2rem; }
section { content-visibility: auto; contain-intrinsic-size: auto 32rem; border-top: 1px solid #8886; }
h2 { font-size: 1.05rem; font-weight: 500; }
h2 a, summary, figcaption { color: GrayText; font-size: 0.85rem; font-weight: 400; }
summary { cursor: pointer; margin: 0.5rem 0; }
figure { margin: 0 0 0.5rem; overflow-x: auto; }
svg { fill: currentColor; }
.arc { color: #3d7fd0; font-size: 10px; }
.arc path { fill: none; stroke: currentColor; }
.arc:hover { color: #e0662a; stroke-width: 2; }
.doubt { text-decoration: underline dotted; cursor: help; }
td, th { padding: 0.1rem 1rem 0.1rem 0; text-align: left; }
body:has(#arcs:not(:checked)) .arc { display: none; }
</style>
</head>
<body>
<p><label><input type="checkbox" id="arcs" checked> Dependency arcs, from head to argument, by slot</label></p>
"""
TAIL = "</body>\n</html>\n"
_RISE = 14  # of each level of arcs


def _arcs(parse: Parse, band: Band) -> tuple[str, int]:
    """And their height. An arc is a level above any that it overlaps."""
    slots = defaultdict(list)
    for head, _, slot, argument in parse.dependencies:
        slots[head, argument].append(str(slot))
    heights, levels = [0] * len(band.words), {}
    for pair in sorted(slots, key=lambda pair: abs(pair[0] - pair[1])):
        first, last = sorted(pair)
        level = levels[pair] = max(heights[first:last]) + 1
        heights[first:last] = [level] * (last - first)
    base, pieces = _RISE * max(heights) + 10, []
    for (head, argument), level in levels.items():
        side, y = 1 if argument > head else -1, base - _RISE * level
        start, end = svg.centre(band, head, head + 1) + 5 * side, svg.centre(band, argument, argument + 1)
        bend = f"Q{start} {y} {start + 8 * side} {y}H{end - 8 * side}Q{end} {y} {end} {base}"
        pieces.append(
            f'<g class="arc"><path d="M{start} {base}{bend}m-3 -5l3 5l3 -5"/>'
            f'<text x="{(start + end) // 2}" y="{y - 2}">{",".join(slots[head, argument])}</text></g>'
        )
    return "".join(pieces), base


def _doubts(parse: Parse) -> list[str]:
    """For each word, its likely supertags, unless the one in the parse is the only one."""
    return [
        "" if [tag] == [each.category for each in choices] else ", ".join(f"{c} {p:.0%}" for c, p in choices)
        for tag, choices in zip(parse.supertags, parse.alternatives, strict=False)
    ]


def _figure(parse: Parse) -> str:
    for band in bands(parse):
        arcs, top = _arcs(parse, band)
        notes = [f' class="doubt"><title>{escape(doubt)}</title>' if doubt else ">" for doubt in _doubts(parse)]
        width, height, content = svg.draw(band, top, notes)
        return f'<figure><svg width="{width}" height="{height}" {svg.STYLE}>{arcs}{content}</svg></figure>\n'
    return ""


def write_all(parse: Parse) -> str:
    name, text = escape(parse.id), escape(parse.text or " ".join(parse.tokens))
    pieces = [
        f'<section id="s{name}"><h2>{text} <a href="#s{name}">{escape(caption(parse))}</a></h2>\n',
        _figure(parse),
    ]
    pairs = zip(parse.tokens, _doubts(parse), strict=False)
    if rows := "".join(f"<tr><th>{escape(word)}<td><code>{escape(doubt)}</code>" for word, doubt in pairs if doubt):
        pieces.append(f"<details><summary>alternative supertags</summary><table>{rows}</table></details>\n")
    for other in parse.runners_up:
        pieces.append(f"<details><summary>{escape(caption(other))}</summary>{_figure(other)}</details>\n")
    return "".join(pieces) + "</section>\n"
