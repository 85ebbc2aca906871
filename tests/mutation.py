"""Random damage to a text. Half of it keeps the syntax whole, so that it reaches the code behind a reader."""

import re

_PIECES = re.compile(r"[\w$'*-]+|\s+|.", re.DOTALL)
_CATEGORY = re.compile(r"[(]*(?:S|NP|N|PP|conj)\b(?:[()/\\]|\[\w+\]|S|NP|N|PP)*")
_ODD = [
    *"()[]{}<>/\\|'\",.:;#%&=_-+*~ \t\n\r\0\x1b\x85\xa0²٣é\u0301\u200b\u2028\ufeff\uffff😀\udcff",
    *"-1 0 1 2 3 1.5 1-2 1e38 -1e38 1e999 nan 99999999999999999999 null true [] {} \"\" '' /* */ <!-- &#10; \\n".split(),
    *"ID= RANK=2 [conj] S[X] FRAGMENTS -NONE- -LRB- *T*-1 COORD WITH CORE gap fronted complement".split(),
    "\n\n",
    "9" * 5000,
]


def _kind(piece):
    return piece.isdigit(), piece.isupper(), piece.islower(), piece.isspace(), piece[0].isalnum()


def _swap_category(text, rng, _):
    if not (found := list(_CATEGORY.finditer(text))):
        return text
    old, one, other = (rng.choice(found) for _ in range(3))
    new = rng.choice([one[0], f"{one[0]}[conj]", f"({one[0]})/({other[0]})", "FRAGMENTS", ",", "conj"])
    return text[: old.start()] + new + text[old.end() :]


def _swap_word(text, rng, other):
    pieces = _PIECES.findall(text)
    if places := [at for at, piece in enumerate(pieces) if piece[0].isalnum()]:
        at = rng.choice(places)
        pieces[at] = rng.choice([each for each in _PIECES.findall(other) if _kind(each) == _kind(pieces[at])] or _ODD)
    return "".join(pieces)


def _bracketed(text):
    opened, spans = [], []
    for match in re.finditer("[()]", text):
        if match[0] == "(":
            opened.append(match.start())
        elif opened:
            spans.append(slice(opened.pop(), match.end()))
    return spans or [slice(0, 0)]


def _swap_subtree(text, rng, other):
    old, new = rng.choice(_bracketed(text)), other[rng.choice(_bracketed(other))]
    return text[: old.start] + rng.choice(["", new, f"{new} {text[old]}", f"{text[old]} {new}"]) + text[old.stop :]


def _swap_cell(text, rng, other):
    rows, column = [line.split("\t") for line in text.split("\n")], rng.choice([1, 4, 6, 7, 7])
    values = [row[column] for line in other.split("\n") if len(row := line.split("\t")) > column]
    if values and len(row := rng.choice(rows)) > column:
        row[column] = rng.choice(values)
    return "\n".join(map("\t".join, rows))


def _edit(text, rng, other):
    pieces = _PIECES.findall(text) if rng.random() < 0.7 else text.splitlines(True) if rng.random() < 0.5 else [*text]
    start = rng.randrange(len(pieces) + 1)
    end = start + rng.choice([0, 1, 1, 1, 2, 5, 20, len(pieces)])
    old, at = "".join(pieces[start:end]), rng.randrange(len(other) + 1)
    new = rng.choice(["", rng.choice(_ODD), rng.choice(_ODD), other[at : at + 40], 2 * old, old[:30] * 300])
    return "".join([*pieces[:start], new, *pieces[end:]])


def mutated(texts, rng):
    text = rng.choice(texts)
    larger = _swap_cell if "\t" in text else _swap_subtree
    changes = rng.choice([[_swap_word, larger], [_swap_word, _swap_category], [larger], [_edit], [_edit], [_edit]])
    for _ in range(rng.choice([1, 1, 2, 3, 8, 20])):
        text = rng.choice(changes)(text, rng, rng.choice(texts))
    return text
