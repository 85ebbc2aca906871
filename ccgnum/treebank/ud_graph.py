"""Reshape a UD tree until it has the heads and gaps of a phrase-structure tree.

Copulas, auxiliaries, prepositions and complementisers become the heads of what they mark, and a fronted phrase leaves
a gap behind.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from ccgnum.formats.conllu import Row
from ccgnum.treebank.constructions import VERB_FORMS, WH_TAGS
from ccgnum.treebank.marks import PUNCTUATION_TAGS
from ccgnum.treebank.phrase import Token, Unconvertible
from ccgnum.treebank.ud_tokens import rejoin_rows

SUBJECTS = ("nsubj", "csubj")
GAP, FRONTED = "gap", "fronted"  # the tags of the two kinds of node that are not words
_CLAUSAL = (
    *SUBJECTS,
    "aux",
    "cop",
    "mark",
    "expl",
    "advcl",
    "parataxis",
    "discourse",
    "vocative",
    "dislocated",
    "list",
)
_CORE = (*SUBJECTS, "obj", "iobj", "ccomp", "xcomp", "pred", "complement", "aux", "cop", "case", "mark", "conj", "cc")
_SENTENCE_ADVERBS = frozenset(
    "not n't n’t never also still always now often usually probably actually definitely certainly already therefore "
    "thus however then currently sometimes ever indeed perhaps simply just all both generally obviously".split()
)
TOUGH = frozenset("easy easier hard harder difficult tough impossible fun pleasant".split())
_ADVERBIAL_NOUNS = frozenset("time way day year place reason moment night week minute month morning extent".split())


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
        return self.pos in VERB_FORMS and not (self.pos == "TO" and self.marks == "case")


def reshape(rows: Sequence[Row]) -> tuple[Word, list[Token]]:
    top, tokens = _graph(rows)
    for word in _bottom_up(top):
        for copula in word.having("cop"):
            _promote_copula(word, copula)
    for word in list(top)[1:]:
        _expletive(word)
        _front(word)
        _raise_shared_object(word)
    for word in _bottom_up(top):
        _promote_markers(word)
    _lift_crossing(top)
    if len(top.children) != 1:
        raise Unconvertible("crossing branches")
    return top.children[0], tokens


def _bottom_up(top: Word) -> list[Word]:
    return list(top)[:0:-1]


def _graph(rows: Sequence[Row]) -> tuple[Word, list[Token]]:
    if sum(row.head < 0 for row in rows) != 1 or any(row.head >= len(rows) for row in rows):
        raise Unconvertible("not a tree")
    rows = rejoin_rows(rows)
    top = Word(-1, "", "", "")
    words = [Word(at, row.form.lower(), row.xpos, *row.relation.partition(":")[::2]) for at, row in enumerate(rows)]
    for word, row in zip(words, rows, strict=True):
        word.attach(words[row.head] if row.head >= 0 else top)
        word.filled_at = [(relation.partition(":")[0], words[head]) for relation, head in row.enhanced if head >= 0]
    if len(list(top)) <= len(words):
        raise Unconvertible("not a tree")
    for word in _bottom_up(top):
        if (word.relation == "punct" or word.pos in PUNCTUATION_TAGS) and not word.children and word.parent:
            word.parent.children.remove(word)
    if not top.children:
        raise Unconvertible("no words")
    return top, [Token(row.form, row.xpos) for row in rows]


def _promote(word: Word, marker: Word, relation: str, goes_up: Callable[[Word], bool]) -> None:
    """Make `marker` the head of `word`. It takes what lies beyond it, what `goes_up`, and all outside of that."""
    assert word.parent
    marker.marks, marker.subtype = marker.relation, word.subtype
    marker.attach(word.parent, word.relation)
    word.attach(marker, relation)
    word.subtype = ""
    left = [child for child in reversed(word.children) if child.position < word.position]
    for side in (left, word.children[len(left) :]):
        moving = False
        for child in side:
            beyond = (child.position < marker.position) == (marker.position < word.position)
            moving = moving or beyond or goes_up(child)
            if moving and not (child.relation == "case" and child.position > word.position and marker.marks == "cop"):
                child.attach(marker)


def _is_clause(word: Word) -> bool:
    return bool(word.having(*SUBJECTS, "expl"))


def _promote_copula(word: Word, copula: Word) -> None:
    if copula.parent is not word:
        return
    gradable = word.pos.startswith(("JJ", "RB")) and not word.having("case")
    outer = word.is_verb or any(
        child.subtype == "outer" and child.position < copula.position for child in word.children
    )

    def goes_up(child: Word) -> bool:
        if outer or (word.position < copula.position and child.position < word.position and child.relation != "cc"):
            return child.relation in ("mark", "cc", "advcl", "discourse", "aux") and not outer
        if child.relation == "conj":
            return _is_clause(child) or VERB_FORMS.get(child.pos) in ("dcl", "b") or bool(child.having("aux"))
        if child.relation == "advmod":
            return child.word in _SENTENCE_ADVERBS or (child.position > word.position and child.word != "enough")
        if child.relation == "obl":
            return not gradable
        if child.relation == "advcl" and gradable:
            return not any(mark.word in ("to", "than", "as", "of", "at") for mark in child.having("mark"))
        return child.relation in _CLAUSAL

    _promote(word, copula, "pred", goes_up)


def _expletive(verb: Word) -> None:
    """`there` or `it` is the subject, and UD's subject is a complement."""
    for expletive in verb.having("expl"):
        subjects = verb.having(*SUBJECTS)
        if any(
            subject.position < expletive.position
            and subject.pos not in WH_TAGS
            and subject.relation == "nsubj"
            and not any(word.pos in WH_TAGS for word in subject)
            for subject in subjects
        ):
            expletive.relation = "obj"
            continue
        for subject in subjects:
            subject.relation = "obj" if subject.relation == "nsubj" else "ccomp"
        clefts = [child for child in verb.having("advcl") if child.subtype == "relcl" and not subjects]
        for clause in clefts[:1]:
            clause.relation = "cleft"
        expletive.relation = "nsubj"
        expletive.subtype = "expl" if (subjects or clefts) and expletive.word == "it" else ""


def _stranded(word: Word) -> Word | None:
    return next((c for c in word.having("case") if c.position > word.position and c.pos != "POS"), None)


def _gap(parent: Word, relation: str, after: Word, like: str = "NN") -> Word:
    return Word(after.position + 0.5, like, GAP, relation).attach(parent)


def _gap_after_verb(verb: Word, relation: str, like: str = "NN") -> None:
    """The gap follows a verb's particle and its other nominal arguments. Conjoined verbs that lack it share it."""
    before = [c for c in verb.having("iobj", "compound", "obj", "nsubj") if c.position > verb.position]
    last = max([verb, *(word for child in before for word in child)], key=lambda word: word.position)
    _gap(verb, relation, last, like)
    for conjunct in verb.having("conj"):
        if conjunct.is_verb and not conjunct.having("obj", "ccomp", "xcomp", "pred", FRONTED) and relation == "obj":
            _gap_after_verb(conjunct, relation, like)


def _front(verb: Word) -> None:
    """Give a clause's wh-phrase or topic a node of its own, or find the gap of a relative clause that has neither."""
    if verb.word in TOUGH and verb.pos.startswith("JJ") and verb.parent and not verb.parent.having("ccomp"):
        for lower in verb.having("advcl", "xcomp", "ccomp"):
            if lower.pos == "VB" and not _is_clause(lower):
                _find_gap(lower)
    if not (verb.is_verb or _is_clause(verb)) or verb.relation in ("aux", "case", "mark", "amod"):
        return
    filler = _wh_phrase(verb)
    if filler is None and verb.subtype == "relcl":
        _find_gap(verb)
        return
    if filler is None:
        subjects = verb.having("nsubj")
        fronted = (c for c in verb.having("obj") if subjects and c.position < subjects[0].position < verb.position)
        filler = next(fronted, None)
    if filler is None:
        return
    governor = filler.parent
    assert governor
    _ask_for_predicate(verb, filler)
    if preposition := _stranded(filler):
        preposition.attach(_gap(governor, filler.relation, preposition))
    elif filler.relation in SUBJECTS:
        start = min(word.position for word in [governor, *governor.having("aux")])
        place = max(word.position for word in filler) + 0.25 if governor is verb else start - 0.25
        Word(place, "NN", GAP, "nsubj").attach(governor)
    elif filler.relation in ("obj", "iobj", "xcomp", "ccomp", "pred") and not filler.having("case"):
        _gap_after_verb(governor, "obj" if filler.relation != "pred" else "pred", filler.pos)
    start = min(word.position for word in filler)
    filler.attach(Word(start - 0.25, "", FRONTED, FRONTED).attach(verb), "filler")


def _ask_for_predicate(verb: Word, filler: Word) -> None:
    """In `What is the answer?` the treebanks differ over the subject. For CCGbank it is `the answer`."""
    asks = filler.relation == "nsubj" and filler.word in ("what", "who") and verb.relation == "root"
    for predicate in verb.having("pred") if asks and not verb.having("aux") else ():
        if predicate.pos.startswith(("NN", "PRP", "DT")) and not predicate.having("case"):
            predicate.relation, filler.relation = "nsubj", "pred"


def _wh_phrase(verb: Word) -> Word | None:
    """The largest phrase before a clause's subject and verbs that holds a wh-word of its own."""
    start = min(word.position for word in [verb, *verb.having("aux")])

    def search(word: Word) -> Word | None:
        for child in word.children:
            inner_clause = child.position < start and (child.is_verb or _is_clause(child))
            if child.relation in (FRONTED, "conj", "parataxis", "reparandum", "discourse") or inner_clause:
                continue
            if (
                child.position < start
                and child.pos in WH_TAGS
                and not any(c.subtype == "relcl" for c in child.children)
            ):
                return child
            if found := search(child):
                return found
        return None

    filler = search(verb)
    while filler and filler.parent and filler.parent is not verb and filler.parent.position < start:
        filler = filler.parent
    if filler and any(s.position < filler.position and s is not filler for s in verb.having(*SUBJECTS)):
        return None
    return filler


def _find_gap(verb: Word) -> None:
    """In a relative clause with no pronoun, the gap follows a stranded preposition, or else the lowest verb."""
    antecedent = verb.parent
    assert antecedent
    chain = [verb]
    while lower := [child for child in chain[-1].having("xcomp", "ccomp", "pred") if child.position > verb.position]:
        chain.append(lower[0])
    for word in (child for link in chain for owner in (link, *link.having("obj")) for child in owner.children):
        if word.pos in ("IN", "TO") and word.relation in ("obl", "nmod", "pred") and not word.children and word.parent:
            word.attach(_gap(word.parent, word.relation, word), "case")
            return
    verbs = [link for link in chain if link.is_verb] or [verb]
    roles = [(relation, head) for relation, head in antecedent.filled_at if head in verbs]
    relation, host = roles[0] if roles else ("", verbs[-1])
    if not relation:
        if not _is_clause(verb) and not verb.having("mark"):
            return
        if host is not verb and VERB_FORMS.get(host.pos) == "dcl" and not _is_clause(host):
            relation = "nsubj"
        elif antecedent.word.removesuffix("s") not in _ADVERBIAL_NOUNS and not host.having("obj", "pred"):
            relation = "obj"
    if relation == "nsubj" and host is not verb:
        Word(min(w.position for w in [host, *host.having("aux")]) - 0.25, "NN", GAP, "nsubj").attach(host)
    elif relation in ("obj", "iobj", "xcomp"):
        _gap_after_verb(host, "obj")


def _raise_shared_object(verb: Word) -> None:
    """An object after conjuncts that are more than bare verbs leaves a gap in each."""
    for shared in verb.having("obj"):
        conjuncts = [c for c in verb.having("conj") if c.position < shared.position and shared.pos != GAP]
        if any(conjunct.having(*SUBJECTS, "aux", "mark") for conjunct in conjuncts):
            shared.relation = "raised"
            _gap_after_verb(verb, "obj")


def _promote_markers(word: Word) -> None:
    """From the inside out. A conjunct stays at the level whose head it resembles."""
    markers = [child for child in word.children if child.relation in ("aux", "mark", "case", FRONTED)]
    markers.sort(key=lambda marker: (marker.pos != "POS", abs(marker.position - word.position)))
    levels = [word, *markers]

    def level_of(conjunct: Word) -> int:
        if (conjunct.marks in ("mark", "case", FRONTED) and conjunct.pos != "TO") or conjunct.marks == "case":
            alike = [at for at, level in enumerate(levels) if at and level.relation == conjunct.marks]
            return max(alike, default=0)
        verbs = [at for at, level in enumerate(levels) if not at or _is_auxiliary(level)]
        if _is_clause(conjunct):
            return verbs[-1]
        return next((at for at in verbs if VERB_FORMS.get(levels[at].pos) == VERB_FORMS.get(conjunct.pos)), 0)

    targets = {conjunct: level_of(conjunct) for conjunct in word.having("conj")}
    for level, marker in enumerate(markers, 1):
        auxiliary = _is_auxiliary(marker)
        if marker.parent is not word:
            continue

        def goes_up(child: Word, level: int = level, auxiliary: bool = auxiliary) -> bool:
            if child.relation == "conj":
                return targets.get(child, 0) >= level
            return auxiliary and child.relation in (*SUBJECTS, "parataxis")

        _promote(word, marker, "complement", goes_up)
        word = marker


def _is_auxiliary(word: Word) -> bool:
    return word.relation == "aux" or (word.relation == "mark" and word.pos == "TO")


def _lift_crossing(top: Word) -> None:
    """An adjunct that is cut off from its head moves up to a phrase that it touches."""
    order = sorted(top, key=lambda word: word.position)
    rank = {word: at for at, word in enumerate(order)}
    while True:
        crossing = []
        for head in list(top)[1:]:
            inside = set(head)
            for child in head.children:
                low, high = sorted((rank[head], rank[child]))
                if not inside.issuperset(order[low:high]):
                    crossing.append(child)
        movable = [word for word in crossing if word.relation not in _CORE or word.relation in ("conj", "ccomp")]
        if not movable:
            return
        word = movable[-1]
        assert word.parent and word.parent.parent
        word.attach(word.parent.parent, "parataxis" if word.relation == "conj" else "extraposed")
