"""CCGbank's analysis of the constructions with a gap, written once for both readers."""

from collections.abc import Sequence

from ccgnum.grammar.category import Category, functor
from ccgnum.treebank.constructions import WH_TAGS, coordination, gap, headed, retyped, subject_of, taking
from ccgnum.treebank.phrase import CLAUSE, NP, PP, N, Phrase, Role, Shape, Unconvertible

DIRECT_QUESTION, INDIRECT_QUESTION = Category("S[wq]"), Category("S[qem]")
RELATIVE = Category(r"NP\NP")


def abstract(body: Phrase) -> Phrase:
    r"""A clause as its filler sees it: `S/NP` with a gap, `S\NP` if the gap is its subject, and else itself."""
    _drop_subject_gaps(body)
    gaps = body.open_gaps()
    if not gaps:
        return body
    return Phrase(Shape.ABSTRACTION, functor(body.category, "/", gaps[0].category), [body.to(Role.HEAD)], verbal=True)


def _drop_subject_gaps(body: Phrase) -> None:
    subject = subject_of(body)
    if subject and subject.shape is Shape.GAP:
        body.children.remove(subject)
        body.category = body.head.category
    else:
        for child in body.children:
            if child.role in (Role.HEAD, Role.CONJUNCT) and child.category.name == "S":
                _drop_subject_gaps(child)
                if child is body.head:
                    body.category = child.category


def wh_clause(filler: Phrase, body: Phrase, category: Category) -> Phrase:
    """A relative clause or a question. The wh-word is its head, and takes the rest of its own phrase as arguments."""
    if filler.text() in ("where", "when"):  # "Where is Oslo?" is built like "What is Oslo?"
        for hole in body.open_gaps():
            hole.category = NP
    phrase = taking(_wh_headed(filler, category), abstract(body), category)
    phrase.verbal = category == DIRECT_QUESTION
    return phrase


def _wh_headed(filler: Phrase, category: Category) -> Phrase:
    words = filler.words()
    wh = next((word for word in words if word.pos in WH_TAGS), None)
    if wh is None or (wh is filler.head_word and wh is words[-1]):
        return filler
    if wh is words[0]:
        return _wh_initial(filler, category)
    if filler.category == PP and len(filler.children) == 2 and filler.head is words[0]:
        preposition, rest = filler.children[0], _wh_headed(filler.children[1], category)
        if category == DIRECT_QUESTION:
            rest.category = Category("S[wq]/(S[q]/NP)")
            return taking(preposition, rest, PP)
        preposition.category = functor(RELATIVE, "/", NP)
        return headed([preposition.to(Role.ARGUMENT)], rest, [])
    if wh is not words[-1]:  # "just how old": the words before the wh-word modify all the rest
        first = filler.children[0]
        if first.role is not Role.ADJUNCT or len(filler.children) < 2:
            raise Unconvertible("pied-piping")
        filler.children = filler.children[1:]
        return headed([first], _wh_headed(filler, category), [])
    parent = next(phrase for phrase in filler if wh in phrase.children)
    parent.children[parent.children.index(wh)] = gap(NP).to(wh.role)
    return headed([abstract(filler).to(Role.ARGUMENT)], wh, [])


def _wh_initial(filler: Phrase, category: Category) -> Phrase:
    """`how` takes the adjective that it grades, `how many` a noun, and `which` a noun with all its modifiers."""
    if filler.shape is Shape.BARE:
        noun = filler.children[0]
        if noun.shape is not Shape.HEADED or noun.children[0] is noun.head:
            return _wh_headed(noun, category)
        quantifier = _wh_headed(noun.children.pop(0), category)
        for child in quantifier.children[1:]:
            child.category = Category("NP/N")
        noun.category = N
        return taking(quantifier, noun, NP)
    if filler.shape is not Shape.HEADED:
        return filler
    first, *rest = filler.children
    if first is not filler.head:
        filler.children = rest
        graded = rest[0] if len(rest) == 1 else filler
        if graded.text() in ("many", "much"):
            graded = graded.head_word
            graded.category = NP
        return taking(_wh_headed(first, category), graded, filler.category)
    first = _wh_headed(first, category)
    if first.children and first.children[-1].category == N and all(child.role is not Role.ARGUMENT for child in rest):
        first.children[-1] = headed([], first.children[-1], rest).to(Role.ARGUMENT)
        return first
    filler.children[0] = first.to(Role.HEAD)
    return filler


def cleft(clause: Phrase) -> Phrase:
    """The relative clause of `it was Kim who left`, as an argument of the copula."""
    if clause.verbal:
        return retyped(clause, RELATIVE).to(Role.ARGUMENT)
    clause.category = RELATIVE
    return clause.to(Role.ARGUMENT)


def topicalised(topic: Phrase, body: Phrase) -> Phrase:
    """`This I like`: the topic changes type, and takes the clause that lacks it."""
    for hole in body.open_gaps():
        hole.category = topic.category
    return taking(Phrase(Shape.TOPIC, topic.category, [topic.to(Role.HEAD)]), abstract(body), body.category)


def right_node_raised(body: Phrase, filler: Phrase, label: int = -1) -> Phrase:
    """`likes _ and eats _ beans`."""
    holes = [hole for hole in body.open_gaps() if hole.index == label]
    for hole in holes:
        hole.category = filler.category
    if not holes:
        return headed([], body, [filler.to(Role.ADJUNCT)])
    shared = Phrase(Shape.ABSTRACTION, body.category, [body.to(Role.HEAD)], verbal=body.verbal)
    return headed([], shared, [filler.to(Role.ARGUMENT)])


def reporting(phrase: Phrase) -> Phrase:
    """A parenthetical such as `he said`, which lacks the clause that it interrupts."""
    if phrase.category != CLAUSE or phrase.shape is not Shape.HEADED or phrase.head.shape is not Shape.HEADED:
        return phrase
    if not phrase.open_gaps():
        phrase.head.children.append(gap(CLAUSE).to(Role.ARGUMENT))
    return abstract(phrase)


def remnants(phrases: Sequence[Phrase]) -> Phrase:
    """A conjunct that lacks its verb."""
    return Phrase(Shape.CLUSTER, NP, list(phrases))


def argument_clusters(items: Sequence[Phrase]) -> Phrase:
    """`gave Kim tea and Lee coffee`: the verb of the first conjunct takes a coordination of clusters."""
    first, *rest = items
    clusters = [item for item in rest if item.role is not Role.COORDINATOR]
    if first.shape is not Shape.HEADED or any(cluster.shape is not Shape.CLUSTER for cluster in clusters):
        raise Unconvertible("gapping")
    size = len(clusters[0].children)
    lowest = first
    while lowest.children[-1].verbal and lowest.children[-1].shape is Shape.HEADED and len(lowest.children) <= size:
        lowest = lowest.children[-1]
    model = lowest.children[-size:]
    for cluster in clusters:
        if lowest.head in model or [part.category for part in cluster.children] != [part.category for part in model]:
            raise Unconvertible("gapping")
        for part, like in zip(cluster.children, model, strict=True):
            part.to(like.role)
    lowest.children[-size:] = [coordination([remnants(model), *rest]).to(Role.CLUSTERS)]
    return first
