"""Reshape a UD tree until it has the heads of a phrase-structure tree.

Copulas, auxiliaries, prepositions, complementisers and fronted phrases become the heads of what they mark.
"""

from collections.abc import Callable, Sequence

from ccgnum.formats.conllu import Row
from ccgnum.treebank.constructions import VERB_FORMS, WH_TAGS
from ccgnum.treebank.phrase import Token, Unconvertible
from ccgnum.treebank.ud_gaps import front, raise_shared_object
from ccgnum.treebank.ud_graph import FRONTED, SUBJECTS, Word, bottom_up, build_graph, is_clause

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


def reshape(rows: Sequence[Row]) -> tuple[Word, list[Token]]:
    top, tokens = build_graph(rows)
    for word in bottom_up(top):
        for copula in word.having("cop"):
            _promote_copula(word, copula)
    for word in list(top)[1:]:
        _expletive(word)
        front(word)
        raise_shared_object(word)
    for word in bottom_up(top):
        _promote_markers(word)
    _lift_crossing(top)
    if len(top.children) != 1:
        raise Unconvertible("crossing branches")
    return top.children[0], tokens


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
            return is_clause(child) or VERB_FORMS.get(child.pos) in ("dcl", "b") or bool(child.having("aux"))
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
        earlier = [subject for subject in verb.having("nsubj") if subject.position < expletive.position]
        if any(all(word.pos not in WH_TAGS for word in subject) for subject in earlier):  # "I find it odd that"
            expletive.relation = "obj"
            continue
        lower = verb
        while not subjects and expletive.pos == "EX" and lower.having("xcomp"):  # "there seems to be a leak"
            lower = lower.having("xcomp")[0]
            subjects = lower.having("nsubj")
        for subject in subjects:
            subject.relation = "obj" if subject.relation == "nsubj" else "ccomp"
        clefts = [child for child in verb.having("advcl") if child.subtype == "relcl" and not subjects]
        for clause in clefts[:1]:
            clause.relation = "cleft"
        expletive.relation = "nsubj"
        expletive.subtype = "expl" if (subjects or clefts) and expletive.word == "it" else ""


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
        if is_clause(conjunct):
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
