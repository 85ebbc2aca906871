"""CCGbank keeps a hyphenated word whole, where the open treebanks split it."""

from collections.abc import Iterator, Sequence

from ccgnum.treebank.phrase import Token


def runs(glued: Sequence[bool]) -> Iterator[range]:
    """The positions that make each token, where `glued[i]` says that position `i` joins the next."""
    start = 0
    for at, joins in enumerate(glued):
        if not joins or at == len(glued) - 1:
            yield range(start, at + 1)
            start = at + 1


def rejoin(parts: Sequence[Token], head_tag: str, modifies_noun: bool) -> Token:
    """One token from its parts. Before a noun, a compound of anything but names and nouns is an adjective."""
    if len(parts) > 1 and modifies_noun and not head_tag.startswith(("NN", "CD")):
        head_tag = "JJ"
    return Token("".join(part.word for part in parts), head_tag)
