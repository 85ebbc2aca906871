"""UD has no traces. Find where a fronted or shared phrase belongs, and put a gap there."""

from ccgnum.treebank.constructions import VERB_FORMS, WH_TAGS
from ccgnum.treebank.ud_graph import FRONTED, GAP, SUBJECTS, Word, is_clause

TOUGH = frozenset("easy easier hard harder difficult tough impossible fun pleasant".split())
_ADVERBIAL_NOUNS = frozenset("time way day year place reason moment night week minute month morning extent".split())


def front(verb: Word) -> None:
    """Give a clause's wh-phrase or topic a node of its own, or find the gap of a relative clause that has neither."""
    if verb.word in TOUGH and verb.pos.startswith("JJ") and verb.parent and not verb.parent.having("ccomp"):
        for lower in verb.having("advcl", "xcomp", "ccomp"):
            if lower.pos == "VB" and not is_clause(lower):
                _find_gap(lower)
    if not (verb.is_verb or is_clause(verb)) or verb.relation in ("aux", "case", "mark", "amod"):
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
            inner_clause = child.position < start and (child.is_verb or is_clause(child))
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
        if not is_clause(verb) and not verb.having("mark"):
            return
        if host is not verb and VERB_FORMS.get(host.pos) == "dcl" and not is_clause(host):
            relation = "nsubj"
        elif antecedent.word.removesuffix("s") not in _ADVERBIAL_NOUNS and not host.having("obj", "pred"):
            relation = "obj"
    if relation == "nsubj" and host is not verb:
        Word(min(w.position for w in [host, *host.having("aux")]) - 0.25, "NN", GAP, "nsubj").attach(host)
    elif relation in ("obj", "iobj", "xcomp"):
        _gap_after_verb(host, "obj")


def raise_shared_object(verb: Word) -> None:
    """An object after conjuncts that are more than bare verbs leaves a gap in each."""
    for shared in verb.having("obj"):
        conjuncts = [c for c in verb.having("conj") if c.position < shared.position and shared.pos != GAP]
        if any(conjunct.having(*SUBJECTS, "aux", "mark") for conjunct in conjuncts):
            shared.relation = "raised"
            _gap_after_verb(verb, "obj")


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
