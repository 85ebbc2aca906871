"""CCGbank's analysis of each clause-level construction, written once for both readers."""

from collections.abc import Sequence

from ccgnum.grammar.category import Category, atom, functor
from ccgnum.treebank.phrase import (
    ADJECTIVAL,
    CONJ,
    NP,
    PP,
    N,
    Phrase,
    Role,
    Shape,
    Token,
    Unconvertible,
)

HAVE = frozenset("have has had having 've 'd ve of".split())
WH_TAGS = frozenset({"WDT", "WP", "WP$", "WRB"})
VERB_FORMS = {"VBD": "dcl", "VBZ": "dcl", "VBP": "dcl", "MD": "dcl", "VB": "b", "VBG": "ng", "VBN": "pss", "TO": "to"}


def predicate(form: str) -> Category:
    return functor(atom("S", form), "\\", NP)


def word(index: int, token: Token) -> Phrase:
    if token.pos in VERB_FORMS:
        category = predicate(VERB_FORMS[token.pos])
    elif token.pos.startswith(("JJ", "RB", "RP", "WRB")):
        category = ADJECTIVAL
    else:
        category = {"EX": atom("NP", "thr"), "UH": atom("S", "intj"), "IN": PP}.get(token.pos, NP)
    return Phrase(Shape.WORD, category, index=index, word=token.word.lower().replace("’", "'"), pos=token.pos)


def gap(category: Category, label: int = -1) -> Phrase:
    return Phrase(Shape.GAP, category, index=label)


def headed(left: Sequence[Phrase], head: Phrase, right: Sequence[Phrase], category: Category | None = None) -> Phrase:
    """A head among dependents whose roles are set."""
    if not left and not right and category in (None, head.category):
        return head
    return Phrase(Shape.HEADED, category or head.category, [*left, head.to(Role.HEAD), *right], verbal=head.verbal)


def with_adjuncts(left: Sequence[Phrase], head: Phrase, right: Sequence[Phrase] = ()) -> Phrase:
    """A head between modifiers. Those on its right may be appositives."""
    return headed(adjuncts(left), head, right)


def taking(head: Phrase, argument: Phrase, category: Category) -> Phrase:
    """A function word and the one argument after it."""
    return Phrase(Shape.HEADED, category, [head.to(Role.HEAD), argument.to(Role.ARGUMENT)])


def adjuncts(phrases: Sequence[Phrase]) -> list[Phrase]:
    return [phrase.to(Role.ADJUNCT) for phrase in phrases]


def head_final(phrases: Sequence[Phrase], category: Category | None = None) -> Phrase:
    if not phrases:
        raise Unconvertible("phrase without words")
    return headed(adjuncts(phrases[:-1]), phrases[-1], [], category)


def retyped(phrase: Phrase, category: Category) -> Phrase:
    return Phrase(Shape.RETYPED, category, [phrase.to(Role.HEAD)])


def as_noun_phrase(phrase: Phrase) -> Phrase:
    """A phrase of any kind in a place that only noun phrases have, such as the subject's."""
    if phrase.category.name == "NP":
        return phrase
    if phrase.verbal or phrase.category.name == "S":
        return retyped(phrase, NP)
    return Phrase(Shape.BARE, NP, [phrase.to(Role.HEAD)]) if phrase.category != PP else headed([], phrase, [], NP)


def coordinator(words: Sequence[Phrase]) -> Phrase:
    """`and`, or `as well as`."""
    return head_final(words, CONJ).to(Role.COORDINATOR)


def coordination(items: Sequence[Phrase]) -> Phrase:
    """Conjuncts, with their coordinators between them."""
    conjuncts = [item.to(Role.CONJUNCT) for item in items if item.role is not Role.COORDINATOR]
    verbal = all(conjunct.verbal for conjunct in conjuncts)
    return Phrase(Shape.COORDINATION, conjuncts[0].category, list(items), verbal=verbal)


def set_form(phrase: Phrase, old: Sequence[str], new: str) -> None:
    """Change the feature of a verb phrase, and of its conjuncts."""
    if phrase.is_predicate and phrase.form in old:
        phrase.category = predicate(new)
    for child in phrase.children:
        if child.role in (Role.HEAD, Role.CONJUNCT):
            set_form(child, old, new)


def verb_phrase(left: Sequence[Phrase], verb: Phrase, right: Sequence[Phrase]) -> Phrase:
    """A verb, auxiliary or not, and all its dependents but the subject."""
    right = [part for phrase in right for part in _complements(phrase)]
    lower = next((p for p in right if p.role is Role.ARGUMENT and p.category.name != "NP"), None)
    if lower and lower.verbal and lower.is_predicate:
        has_object = any(p.role is Role.ARGUMENT for p in right[: right.index(lower)])
        if verb.head_word.word in HAVE and not has_object:
            set_form(lower, ("pss", "dcl"), "pt")
        elif verb.head_word.pos in ("MD", "TO"):
            set_form(lower, ("dcl",), "b")
        elif verb.head_word.word == "'s" and lower.head_word.word in ("been", "got"):
            set_form(lower, ("pss",), "pt")
        if not has_object:
            right = _place_adverbs(right, lower)
    category = verb.category if verb.is_predicate and verb.category != ADJECTIVAL else predicate("dcl")
    return Phrase(Shape.HEADED, category, [*left, verb.to(Role.HEAD), *right], verbal=True)


def _place_adverbs(right: list[Phrase], lower: Phrase) -> list[Phrase]:
    """An adverb between two verbs modifies the first, unless it tells the manner of a passive."""
    if lower.shape is not Shape.HEADED or lower.form == "to":
        return right
    at, own = right.index(lower), lower.children.index(lower.head)
    between = right[:at] + lower.children[:own]
    keep = len(between)
    while keep and lower.form == "pss" and between[keep - 1].head_word.word.endswith(("ly", "well", "best", "further")):
        keep -= 1
    lower.children[:own] = between[keep:]
    return between[:keep] + right[at:]


def subject_of(phrase: Phrase) -> Phrase | None:
    if phrase.shape is Shape.HEADED and phrase.verbal and phrase.category.name == "S" and phrase.form != "q":
        before = phrase.children[: phrase.children.index(phrase.head)]
        return next((child for child in reversed(before) if child.role is Role.ARGUMENT), None)
    return None


def _complements(phrase: Phrase) -> list[Phrase]:
    """A small or non-finite clause is two arguments, its subject and its predicate.

    A finite clause whose subject was extracted is a verb phrase, and the gap is the higher verb's.
    """
    subject = subject_of(phrase) if phrase.role is Role.ARGUMENT else None
    if subject is None or (phrase.form == "dcl" and subject.shape is not Shape.GAP):
        return [phrase]
    at, head = phrase.children.index(subject), phrase.children.index(phrase.head)
    rest = headed(phrase.children[at + 1 : head], phrase.head, phrase.children[head + 1 :]).to(Role.ARGUMENT)
    return phrase.children[:at] + ([rest, subject] if phrase.form == "dcl" else [subject, rest])


def clause(left: Sequence[Phrase], body: Phrase, right: Sequence[Phrase]) -> Phrase:
    """A predicate, its subject (the last argument on the left, if there is one) and what stands around them."""
    subjects = [at for at, phrase in enumerate(left) if phrase.role is Role.ARGUMENT]
    if not subjects:
        return headed(left, body, right)
    left = list(left)
    left[subjects[-1]] = as_noun_phrase(left[subjects[-1]]).to(Role.ARGUMENT)
    category = atom("S", body.form if body.is_predicate else "frg")
    return Phrase(Shape.HEADED, category, [*left, body.to(Role.HEAD), *right], verbal=True)


def inverted(left: Sequence[Phrase], verb: Phrase, right: Sequence[Phrase], form: str) -> Phrase:
    """A clause whose verb takes its subject on the right: a question, `said Kim`, `here is the key`."""
    phrase = verb_phrase(left, verb, right)
    phrase.category = atom("S", form)
    children = phrase.children
    arguments = [at for at in range(len(left) + 1, len(children)) if children[at].role is Role.ARGUMENT]
    if len(arguments) > 1:
        subject, lower = arguments[:2]
        if verb.word in HAVE and children[lower].verbal:
            set_form(children[lower], ("pss",), "pt")
        if children[lower].is_predicate:
            children[subject + 1 : lower + 1] = [head_final(children[subject + 1 : lower + 1]).to(Role.ARGUMENT)]
    return phrase


def prepositional(preposition: Phrase, complement: Phrase) -> Phrase:
    """Also an adverbial clause under its subordinator."""
    return Phrase(Shape.HEADED, PP, [preposition.to(Role.HEAD), *_complements(complement.to(Role.ARGUMENT))])


def subordinate(markers: Sequence[Phrase], body: Phrase) -> Phrase:
    """A clause or a noun phrase under its prepositions and complementisers: `that`, `because of`, `in order`."""
    if [marker.word for marker in markers] == ["whether", "or", "not"]:
        markers = [coordination([markers[0], coordinator(markers[1:2]), markers[2]])]
    for at in reversed(range(len(markers))):
        marker = markers[at]
        if marker.word == "order":
            body = Phrase(Shape.BARE, NP, [taking(marker, body, N)])
        elif (
            at < len(markers) - 1 and marker.word in ("such", "even", "just", "only", "rather") and body.category == PP
        ):
            body = head_final([marker, body])
        elif marker.head_word.word == "whether" or (marker.word == "if" and body.form == "dcl"):
            body = taking(marker, body, atom("S", "qem"))
        elif marker.word == "that":
            body = taking(marker, body, atom("S", "bem" if body.category == "S[b]" else "em"))
        else:
            is_for = marker.word == "for" and body.category == "S[to]"
            body = prepositional(marker, body)
            body.category = atom("S", "for") if is_for else PP
    return body


def completes_adjective(phrase: Phrase) -> bool:
    """Whether the phrase that follows an adjective or an adverb is its argument."""
    if phrase.category == PP:
        clausal = any(child.category.name == "S" for child in phrase.children)
        return not clausal and phrase.head_word.word not in ("than", "as", "during", "after", "because", "despite")
    inner = phrase.head if phrase.shape is Shape.ABSTRACTION else phrase
    return inner.form in ("to", "em", "bem", "for", "qem", "dcl") or phrase.category == NP


def adjectival(left: Sequence[Phrase], head: Phrase, right: Sequence[Phrase]) -> Phrase:
    """An adjective or adverb phrase."""
    return Phrase(Shape.HEADED, ADJECTIVAL, [*left, head.to(Role.HEAD), *right])
