"""A UD tree as linked words that can be moved about. It leaves punctuation out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ccgnum.errors import check_size
from ccgnum.formats.conllu import Row
from ccgnum.formats.records import MAX_WORDS
from ccgnum.treebank.constructions import VERB_FORMS
from ccgnum.treebank.marks import PUNCTUATION_TAGS
from ccgnum.treebank.phrase import Token, Unconvertible, check_nesting
from ccgnum.treebank.ud_tokens import rejoin_rows

SUBJECTS = ("nsubj", "csubj")
GAP, FRONTED = "gap", "fronted"  # the tags of the two kinds of node that are not words


@dataclass(eq=False)
class Word:
    position: float  # the index of its token; a gap or a fronted phrase lies between two
    word: str
    pos: str
    relation: str
    subtype: str = ""
    parent: Word | None = None
    children: list[Word] = field(default_factory=list)
    filled_at: list[tuple[str, Word]] = field(default_factory=list)  # its enhanced dependencies
    marks: str = ""  # the relation by which a promoted function word hung from its complement

    def __iter__(self) -> Iterator[Word]:
        yield self
        for child in self.children:
            yield from child

    def having(self, *relations: str) -> list[Word]:
        return [child for child in self.children if child.relation in relations]

    def attach(self, parent: Word, relation: str | None = None) -> Word:
        if self.parent:
            self.parent.children.remove(self)
        self.parent, self.relation = parent, relation or self.relation
        parent.children.append(self)
        parent.children.sort(key=lambda child: child.position)
        return self

    @property
    def is_verb(self) -> bool:
        """Infinitival `to` is one, and a preposition such as `including` is not."""
        is_preposition = self.marks == "case" or (self.marks == "mark" and self.pos != "TO")
        return self.pos in VERB_FORMS and not is_preposition


def is_clause(word: Word) -> bool:
    return bool(word.having(*SUBJECTS, "expl"))


def bottom_up(top: Word) -> list[Word]:
    return list(top)[:0:-1]


def build_graph(rows: Sequence[Row]) -> tuple[Word, list[Token]]:
    check_size(len(rows), "words", MAX_WORDS)
    if sum(row.head < 0 for row in rows) != 1 or any(row.head >= len(rows) for row in rows):
        raise Unconvertible("not a tree")
    rows = rejoin_rows(rows)
    top = Word(-1, "", "", "")
    words = [Word(at, row.form.lower(), row.xpos, *row.relation.partition(":")[::2]) for at, row in enumerate(rows)]
    for word, row in zip(words, rows, strict=True):
        word.attach(words[row.head] if row.head >= 0 else top)
        word.filled_at = [(relation.partition(":")[0], words[head]) for relation, head in row.enhanced if head >= 0]
    for root in top.children:
        check_nesting(root)
    if len(list(top)) <= len(words):
        raise Unconvertible("not a tree")
    for word in bottom_up(top):
        if (word.relation == "punct" or word.pos in PUNCTUATION_TAGS) and not word.children and word.parent:
            word.parent.children.remove(word)
    if not top.children:
        raise Unconvertible("no words")
    return top, [Token(row.form, row.xpos) for row in rows]
