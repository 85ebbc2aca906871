"""Questions made by rule from the statements of a UD treebank, because the open treebanks have few of their own.

`The river runs through Rome` gives `What river runs through Rome?`, `What does the river run through?` and so on.
Each is again a UD tree, which the ordinary conversion turns into a derivation.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from ccgnum.formats.conllu import Row
from ccgnum.treebank.ud_tokens import rejoin_rows

_MOST_WORDS = 15
_LEFT_OUT = ("punct", "mark", "cc", "conj", "parataxis", "advcl", "discourse", "vocative", "appos", "list", "dep")
_DO = {"VBD": "did", "VBZ": "does", "VBP": "do"}
_TIMES = ("year", "year", "year", "day", "month", "date", "time")


@dataclass(eq=False)
class _Word:
    form: str
    tag: str
    relation: str
    head: _Word | None = None
    lemma: str = ""
    span: list[_Word] = field(default_factory=list)  # the word and all below it, in order

    def kind(self) -> str:
        return self.relation.partition(":")[0]

    def having(self, *kinds: str) -> list[_Word]:
        return [word for word in self.span if word.head is self and word.kind() in kinds]


def questions(rows: Sequence[Row], rng: Random) -> Iterator[list[Row]]:
    """At most one question for each short, finite clause of the sentence."""
    rows = rejoin_rows(rows)
    for at in sorted({row.head for row in rows if row.relation in ("nsubj", "nsubj:pass")}):
        head = _clause(rows, at)
        if head and (words := _Asker(head, rng).ask()):
            root = next(word for word in words if word.relation == "root")
            words.append(_Word("?", ".", "punct", root))
            words[0].form = words[0].form.capitalize()
            heads = [words.index(word.head) if word.head and word is not root else -1 for word in words]
            yield [Row(w.form, "", "", w.tag, {}, up, w.relation, [], True) for w, up in zip(words, heads, strict=True)]


def _clause(rows: Sequence[Row], at: int) -> _Word | None:
    """A copy of the core of a clause, if it is plain enough to ask about."""
    words = [_Word(row.form, row.xpos, row.relation, lemma=row.lemma) for row in rows]
    head = words[at]
    first = min(k for k, row in enumerate(rows) if row.head == at and row.relation.startswith(("nsubj", "expl")))
    for k, (word, row) in enumerate(zip(words, rows, strict=True)):
        dropped = row.head == at and (k < first or word.kind() in _LEFT_OUT)
        word.head = None if k == at or dropped or row.head < 0 else words[row.head]
    for word in words:
        above: _Word | None = word
        while above:
            above.span.append(word)
            above = above.head
    plain = all(word.form[0].isalnum() or word.tag == "POS" for word in head.span) and not any(
        word.tag[0] == "W" or word.form in ("not", "n't", "n’t", "ca", "wo") for word in head.span
    )
    verb = next(iter(head.having("aux", "cop")), head)
    if not plain or len(head.span) > _MOST_WORDS or first > at or head.tag == "MD" or verb.tag not in (*_DO, "MD"):
        return None
    if not head.span[0].tag.startswith("NNP") and head.span[0].form != "I":
        head.span[0].form = head.span[0].form.lower()
    head.relation = "root"
    return head


class _Asker:
    def __init__(self, head: _Word, rng: Random) -> None:
        self.head, self.rng = head, rng
        self.subject = head.having("nsubj", "expl")[0]

    def ask(self) -> list[_Word] | None:
        head, subject, rng = self.head, self.subject, self.rng
        if subject.kind() == "expl":
            counted = [word for word in head.having("nsubj") if word.tag == "NNS" and head.lemma == "be"]
            return self._front(counted[0], self._wh(counted[0], "how many")) if counted else None
        if subject.tag in ("PRP", "DT") and rng.random() < 0.8:
            return None
        if head.having("cop"):
            return self._copular()
        nominals = [word for word in head.having("obj", "obl", "xcomp") if word.tag.startswith(("NN", "CD"))]
        if rng.random() < 0.2 and subject.tag.startswith("NN"):
            return self._wh(subject) + self._without(subject.span)
        if not nominals and rng.random() < 0.6:
            return None
        if not nominals or rng.random() < 0.1:
            asker = rng.choice(["when", "where", "why", "how", ""])
            return self._front(None, [_Word(asker, "WRB", "advmod", head)] if asker else [])
        target = rng.choice(nominals)
        return self._oblique(target) if target.kind() == "obl" else self._front(target, self._wh(target))

    def _oblique(self, target: _Word) -> list[_Word] | None:
        cases, rng = target.having("case"), self.rng
        preposition = cases[0].form if len(cases) == 1 else ""
        is_time = (target.tag == "CD" or target.having("nummod")) and preposition in ("in", "on", "at")
        if target.relation == "obl:unmarked" or is_time:
            if rng.random() < 0.4:
                return self._front(target, [_Word("when", "WRB", "advmod", self.head)])
            noun = _Word(rng.choice(_TIMES), "NN", "obl", self.head)
            before = [_Word("in", "IN", "case", noun)] if rng.random() < 0.25 else []
            return self._front(target, [*before, _Word("what", "WDT", "det", noun), noun])
        if not preposition or cases[0] is not target.span[0]:
            return None
        if preposition in ("in", "at") and rng.random() < 0.25:
            return self._front(target, [_Word("where", "WRB", "advmod", self.head)])
        if rng.random() < 0.2:
            return self._front(target, [*cases, *self._wh(target, "what N")])
        return self._front(target, self._wh(target), stranded=cases)

    def _copular(self) -> list[_Word] | None:
        head, subject, rng = self.head, self.subject, self.rng
        verbs = head.having("aux", "cop")
        if len(verbs) > 1 or head.span.index(verbs[0]) > head.span.index(head):
            return None
        if head.tag == "JJ" and not head.having("det", "case") and rng.random() < 0.3:
            return [_Word("how", "WRB", "advmod", head), head, *verbs, *subject.span]
        if not head.tag.startswith("NN"):
            return None
        cases = head.having("case")
        if len(cases) > 1 or rng.random() < 0.1:
            return self._front(None, [])
        if cases and rng.random() < 0.3:
            head.form, head.tag = "where", "WRB"
            return [head, *verbs, *subject.span]
        if not cases and rng.random() < 0.4:  # the predicate becomes the subject: "What is the capital of Peru?"
            asker = _Word(rng.choice(["what", "what", "who"]), "WP", "root")
            head.relation, head.head, verbs[0].head = "nsubj", asker, asker
            return [asker, *verbs, *head.span[head.span.index(verbs[0]) + 1 :]]
        return [*self._wh(head, rng.choice(["what N", "what N", "what"])), *verbs, *subject.span, *cases]

    def _wh(self, noun: _Word, style: str = "") -> list[_Word]:
        """A wh-phrase in place of a noun phrase. It keeps the noun as its head."""
        rng = self.rng
        if not style:
            styles = {"NN": ["what N"] * 3, "NNS": ["what N", "how many", "how many"], "NNP": ["who", "what N"]}
            style = rng.choice(["what", *styles.get(noun.tag, [])])
        if style in ("what", "who"):
            noun.form, noun.tag = style, "WP"
            return [noun]
        kept = noun.having("amod", "compound", "flat")
        kept += [word for word in noun.having("nmod") if word.span[0].form == "of" and len(word.span) <= 3]
        words = [word for word in noun.span if word is noun or any(word in each.span for each in kept)]
        if style == "how many":
            many = _Word("many", "JJ", "amod", noun)
            return [_Word("how", "WRB", "advmod", many), many, *words]
        return [_Word("what" if rng.random() < 0.8 else "which", "WDT", "det", noun), *words]

    def _without(self, words: Sequence[_Word]) -> list[_Word]:
        return [word for word in self.head.span if word not in words]

    def _front(self, target: _Word | None, fronted: list[_Word], stranded: Sequence[_Word] = ()) -> list[_Word]:
        """The question that puts `fronted` first in place of `target`, and a verb before the subject."""
        head = self.head
        rest = self._without([word for word in target.span if word not in stranded] if target else [])
        verb = next(iter(head.having("aux", "cop")), head)
        if verb is head and head.lemma != "be":
            verb = replace(head, form=_DO.get(head.tag, "do"), relation="aux", head=head)
            head.form, head.tag = head.lemma, "VB"
        return [*fronted, verb, *(word for word in rest if word is not verb)]
