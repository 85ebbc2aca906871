"""Derivations as tabulars, in a document that needs no package beyond LaTeX's own. Each gets a page of its size."""

import re
from collections.abc import Iterable

from ccgnum.formats.layout import Band, bands, caption
from ccgnum.parse import Parse

HEAD = r"""\documentclass{article}
% To put a tabular in a paper, copy the next three lines with it.
\newcommand{\ccgcat}[1]{\textsf{\let\textbackslash\ccgslash#1}}
\newcommand{\ccgrule}[1]{\leaders\hrule height 0.6ex depth -0.5ex\hfill\kern1pt\mbox{\scriptsize$\mathsf{#1}$}}
\def\ccgslash{$\backslash$}
\makeatletter
\ifdefined\Umathcode\else % pdfLaTeX stops at a character that its fonts lack, so that becomes a question mark
  \def\UTFviii@undefined@err#1{?}\def\TextSymbolUnavailable#1{?}
\fi
\makeatother
\ifdefined\pagewidth\else\let\pagewidth\pdfpagewidth\let\pageheight\pdfpageheight\fi
\newsavebox{\ccgbox}
\newenvironment{ccgpage}{\begin{lrbox}{\ccgbox}}{\end{lrbox}%
  \pagewidth\dimexpr\wd\ccgbox+20pt\relax\pageheight\dimexpr\ht\ccgbox+\dp\ccgbox+20pt\relax\shipout\copy\ccgbox}
\hoffset\dimexpr10pt-1in\relax\voffset\hoffset
\begin{document}
"""
TAIL = "\\end{document}\n"
_WIDEST, _LONGEST_WORD = 400, 200  # in characters, which keeps within TeX's largest size
_SPECIAL = re.compile(r"""[\\{}$&#^_%~<>|"\[\]*`\0-\x1f\x7f]|-(?=-)""")
_COMMANDS = {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": "$<$", ">": "$>$", "|": "$|$", '"': "''"}
_COMMANDS |= {c: "\\" + c for c in "{}$&#_%"} | {c: f"{{{c}}}" for c in "[]*`-"}


def _escape(text: str) -> str:
    return _SPECIAL.sub(lambda match: _COMMANDS.get(match[0], "?"), text)


def _row(cells: Iterable[tuple[int, int, str]]) -> str:
    row, at = [], 0
    for start, end, text in cells:
        row += [""] * (start - at) + [text if end == start + 1 else rf"\multicolumn{{{end - start}}}{{c}}{{{text}}}"]
        at = end
    return " & ".join(row)


def _tabular(band: Band, title: str) -> str:
    def category(name: str) -> str:
        return rf"\ccgcat{{{_escape(name)}}}"

    words = (_escape(word if len(word) <= _LONGEST_WORD else word[:_LONGEST_WORD] + "...") for word in band.words)
    rows = [" & ".join(words) + r" \\", " & ".join(map(category, band.supertags)) + r" \\[-0.8ex]"]
    for row in band.rows:
        rows.append(
            _row((a, b, rf"\ccgrule{{{label.replace('&', 'Phi')}}}") for a, b, label, _ in row) + r" \\[-0.5ex]"
        )
        rows.append(_row((a, b, category(name)) for a, b, _, name in row) + r" \\[-0.8ex]")
    body = "\n".join(rows).replace(r"\ccgrule{Phi}", r"\ccgrule{\Phi}")
    tabular = f"\\begin{{tabular}}{{*{{{len(band.words)}}}{{c}}}}\n{body}\n\\end{{tabular}}"
    return f"% {title}\n\\begin{{ccgpage}}\n{tabular}\n\\end{{ccgpage}}\n"


def write(parse: Parse) -> str:
    title = caption(parse)
    tabulars = "".join(_tabular(band, title) for band in bands(parse, _WIDEST))
    return tabulars or f"\\begin{{ccgpage}}{_escape(title)}\\end{{ccgpage}}\n"
