"""As much of Prolog's syntax as derivations need."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ccgnum.errors import InputError

_PIECE = re.compile(r"'(?:[^'\\]|\\.|'')*+(?:'|\\?$)|[a-z]\w*+\(|[()\[\],]|%.*|/\*|(?:[^\s()\[\],'/]|/(?!\*))++")


class Term(NamedTuple):
    """An argument is a list of pieces of text and of terms. Brackets and lists are terms named "(" and "["."""

    name: str
    arguments: list[list[Any]]


def quoted(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def atom(text: str) -> str:
    return text if re.fullmatch(r"[a-z]\w*|[0-9]+", text, re.ASCII) else quoted(text)


def text_of(pieces: list[Any]) -> str:
    return "".join(each if isinstance(each, str) else f"({','.join(map(text_of, each.arguments))})" for each in pieces)


def unquoted(pieces: list[Any]) -> str:
    text = text_of(pieces)
    return re.sub(r"\\(.)|'(')", lambda match: match[1] or match[2], text[1:-1]) if text[:1] == "'" else text


def _pieces(lines: Iterable[str], source: str) -> Iterator[tuple[int, str]]:
    """With their lines, and without block comments."""
    opened = 0  # the line where the current comment began
    for number, line in enumerate(lines, 1):
        if not opened and "/*" not in line:
            yield from ((number, piece) for piece in _PIECE.findall(line))
            continue
        at = 0
        while True:
            if opened and (at := line.find("*/", at) + 2) < 2:
                break
            opened = 0
            if not (match := _PIECE.search(line, at)):
                break
            at, opened = match.end(), number if match[0] == "/*" else 0
            if not opened:
                yield number, match[0]
    if opened:
        raise InputError(source, opened, "the comment that starts here is never closed")


def read(lines: Iterable[str], source: str, name: str) -> Iterator[tuple[int, Term | str]]:
    """Each term of this name and each comment between terms, with its first line. Other clauses are passed over."""
    stack: list[Term] = []
    start, between = 0, True  # `between` is whether a clause may start here
    for number, piece in _pieces(lines, source):
        if piece[0] == "%":
            if not stack:
                yield number, piece
        elif not stack:
            if piece == f"{name}(":
                stack, start = [Term(name, [[]])], number
            elif between and not re.fullmatch(r"[:?]-.*|[a-z]\w*\(|\.", piece):
                raise InputError(source, number, f"expected {name}(...), and found {piece}")
            between = piece[-1] == "." or bool(stack)
        elif piece == "," and stack[-1].arguments[-1]:  # where an argument should start, it is a category
            stack[-1].arguments.append([])
        elif piece[-1] in "([":
            stack[-1].arguments[-1].append(term := Term(piece[:-1] or piece, [[]]))
            stack.append(term)
        elif piece not in ")]":
            stack[-1].arguments[-1].append(piece)
        elif len(stack) > 1:
            stack.pop()
        else:
            yield start, stack.pop()
    if stack:
        raise InputError(source, start, "this term's brackets don't balance")
