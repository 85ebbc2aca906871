"""depccg's CoNLL: a word a row, with its head by the head flags, its supertag and its share of the AUTO."""

from collections.abc import Sequence
from functools import cache

from ccgnum.formats.auto import escaped
from ccgnum.formats.nodes import exported, heading, rooted
from ccgnum.grammar.derivation import Step, endings
from ccgnum.parse import Parse


def _heads(steps: Sequence[Step], size: int) -> list[int]:
    """Words count from 1, and the root's head is 0."""
    heads, stack = [0] * size, []
    for _, _, arity, head in reversed(steps):
        if not arity:
            stack.append(size)
            size -= 1
        elif arity == 2:
            children = stack.pop(), stack.pop()
            heads[children[1 - head] - 1] = children[head]
            stack.append(children[head])
    return heads


@cache
def _opening(node: Step) -> str:
    return f"(<T {exported(node).category} {node.head} {node.arity}> "


def write(parse: Parse) -> str:
    steps, opened = rooted(parse), ""
    columns = *map(escaped, (parse.tokens, parse.lemmas, parse.pos)), _heads(steps, len(parse.tokens)), endings(steps)
    words, rows = zip(*columns, strict=False), ["# " + heading(parse, "\n# ")]
    for node in steps:
        if node.arity:
            opened += _opening(node)
            continue
        (word, lemma, pos, head, ended), tag = next(words), node.category
        piece = f"{opened}(<L {tag} {pos} {pos} {word} {tag}>){' )' * ended}"
        rows.append(f"{len(rows)}\t{word}\t{lemma}\t{pos}\t{pos}\t_\t{head}\t{tag}\t_\t{piece}")
        opened = ""
    return "\n".join(rows) + "\n\n"
