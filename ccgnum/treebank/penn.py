"""From a Penn-style tree to a headed one: find each phrase's head, and tell its arguments from its adjuncts."""

from collections.abc import Callable, Sequence

from ccgnum.errors import check_size
from ccgnum.formats.ptb import Node
from ccgnum.formats.records import MAX_WORDS
from ccgnum.grammar.category import atom, functor
from ccgnum.treebank import constructions as make
from ccgnum.treebank import extraction, nominals
from ccgnum.treebank.extraction import DIRECT_QUESTION, INDIRECT_QUESTION
from ccgnum.treebank.penn_cleanup import ADVERBIAL, clean, content, has_content, kind
from ccgnum.treebank.phrase import (
    ADJECTIVAL,
    CLAUSE,
    NP,
    PP,
    N,
    Phrase,
    Role,
    Shape,
    Token,
    Unconvertible,
    check_nesting,
)
from ccgnum.treebank.valency import selects

_CLAUSES = ("S", "SINV", "SQ", "SBARQ")
_NOUNS = ("NN", "CD", "PRP", "NML", "NX", "QP", "FW", "EX", "WP", "$", "LS")
_VERBS = ("VB", "MD", "TO")
_PREPOSITIONS = ("IN", "TO", "VBG", "VBN", "RP", "SYM", "FW", "CC", "JJ")
_GAPS = {"NP": NP, "NML": N, "PP": PP, "ADJP": ADJECTIVAL, "S": CLAUSE, "SBAR": CLAUSE, "VP": make.predicate("b")}


def to_phrase(root: Node) -> tuple[Phrase, list[Token]]:
    check_nesting(root)
    check_size(sum(bool(node.word) and node.label != "-NONE-" for node in root), "words", MAX_WORDS)
    tokens = clean(root)
    if not any(node.index >= 0 and has_content(node) for node in root):
        raise Unconvertible("no words")
    return _phrase(root), tokens


def _trace(node: Node) -> Node | None:
    """The trace that is all a node holds."""
    leaves = [leaf for leaf in node if leaf.word]
    return leaves[0] if len(leaves) == 1 and leaves[0].label == "-NONE-" else None


def _children(node: Node) -> list[Node]:
    """Without the traces of adjuncts, which CCGbank ignores."""
    return [child for child in content(node) if not (_trace(child) and _is_adjunct_trace(child, node))]


def _is_adjunct_trace(node: Node, parent: Node) -> bool:
    if node.label in ("ADVP", "PP") or node.tags & ADVERBIAL:
        return not (node.label == "PP" and "PRD" in node.tags)
    return node.label not in _GAPS or (parent.label == "NP" and node.label not in ("NP", "NML"))


def _phrase(node: Node) -> Phrase:
    if trace := _trace(node):
        return make.gap(_GAPS.get(node.label, NP), trace.link)
    if node.word:
        return make.word(node.index, Token(node.word, node.label))
    if node.label == "COORD":
        return _coordination(node)
    if node.label == "WITH":
        return _around(node.children, next(at for at, child in enumerate(node.children) if "CORE" in child.tags))
    if node.label in ("EDITED", "CONJP", "LST", "INTJ", "CIT") or (node.label == "PRT" and len(node.children) > 1):
        return _flat(node)
    children = _children(node)
    if not children:
        raise Unconvertible("phrase without words")
    if len(children) > 1 and (shared := _right_node_raising(node, children)):
        return shared
    return _BUILDERS.get(node.label, _fragment)(node, children)


def _flat(node: Node) -> Phrase:
    words = [_phrase(leaf) for leaf in node if leaf.index >= 0 and has_content(leaf)]
    return nominals.noun_phrase(words) if node.label in ("CIT", "LST") else make.head_final(words)


def _coordination(node: Node) -> Phrase:
    items = [
        make.coordinator([_phrase(leaf) for leaf in child if leaf.index >= 0 and has_content(leaf)])
        if child.label == "LINK"
        else _phrase(child)
        for child in node.children
    ]
    if any(item.shape is Shape.CLUSTER for item in items):
        return extraction.argument_clusters(items)
    return make.coordination(items)


def _right_node_raising(node: Node, children: list[Node]) -> Phrase | None:
    """The conjuncts each have a gap, which the phrase after them fills."""
    traces = {leaf.link for child in children for leaf in child if leaf.word.startswith("*RNR*")}
    at = next((at for at, child in enumerate(children) if at and child.link in traces and not _trace(child)), None)
    if at is None:
        return None
    filler = _phrase(children[at])
    body = _phrase(Node(node.label, children[:at], node.tags))
    shared = extraction.right_node_raised(body, filler, children[at].link)
    return make.headed([], shared, [_beside(child) for child in children[at + 1 :]])


def _beside(node: Node) -> Phrase:
    """An adjunct. A parenthetical such as `he said` lacks the clause that it interrupts."""
    phrase = _phrase(node)
    if phrase.category == CLAUSE and [gap.category for gap in phrase.open_gaps()] == [CLAUSE]:
        phrase = extraction.reporting(phrase)
    loose = kind(node) in ("NP", "NML", "PRN", "CIT", "FRAG", *_CLAUSES) and not node.tags & ADVERBIAL
    return phrase.to(Role.APPOSITIVE if loose and not phrase.is_predicate else Role.ADJUNCT)


def _around(children: Sequence[Node], head: int) -> Phrase:
    if not children:
        raise Unconvertible("phrase without words")
    left = make.adjuncts([_beside(child) for child in children[:head]])
    return make.headed(left, _phrase(children[head]), [_beside(child) for child in children[head + 1 :]])


def _find(children: Sequence[Node], *preferences: tuple[str, ...], last: bool = False) -> int | None:
    """The first (or last) child whose label starts with one of the first group that has a match."""
    order = range(len(children) - 1, -1, -1) if last else range(len(children))
    return next((at for labels in preferences for at in order if kind(children[at]).startswith(labels)), None)


def _fragment(node: Node, children: list[Node]) -> Phrase:
    if len(children) > 1 and all(child.word for child in children):
        return _noun_phrase(node, children)
    main = [kind(child) in (*_CLAUSES, "NP", "FRAG") and not child.tags & ADVERBIAL for child in children]
    head = main.index(True) if any(main) else _find(children, ("NP", "VP", "ADJP", "SBAR", "PP", "WH", "UCP"))
    return _around(children, head or 0)


def _is_possessor(node: Node) -> bool:
    return kind(node) in ("NP", "WHNP") and [leaf.label for leaf in node if leaf.word][-1:] == ["POS"]


def _is_complement_clause(node: Node) -> bool:
    first = next((leaf for leaf in node if leaf.word), node)
    opens = first.label == "IN" and first.word.lower() in ("that", "whether")
    return kind(node) == "SBAR" and opens and not any(child.label.startswith("WH") for child in node.children)


def _noun_phrase(node: Node, children: list[Node]) -> Phrase:
    if len(children) > 1 and children[-1].label == "POS":
        return nominals.possessive(_noun_phrase(Node("NP"), children[:-1]), _phrase(children[-1]))
    if len(children) > 1 and children[0].label == "NP" and _is_complement_clause(children[1]):
        inner = _children(children[0])
        children = [*inner, *children[1:]] if inner and inner[-1].label.startswith("NN") else children
    head = _find(children, _NOUNS, last=True)
    if head is None:
        nested = [kind(child) in ("NP", "WHNP", "S", "UCP") and not _is_possessor(child) for child in children]
        if any(nested):
            at = nested.index(True)
            core = _phrase(children[at])
            core = core if node.label == "NML" else make.as_noun_phrase(core)
            left = make.adjuncts([_phrase(child) for child in children[:at]])
            return _expletive(node, make.headed(left, core, [_beside(child) for child in children[at + 1 :]]))
        head = _find(children, ("JJ", "ADJP", "VB", "SYM", "DT", "WDT", "RB", "WH", "NP"), last=True) or 0
    after = children[head + 1 :]
    complements = [_phrase(after.pop(0))] if after and _is_complement_clause(after[0]) else []
    items = _nominal_items(children[: head + 1])
    core = (nominals.nominal if node.label in ("NML", "NX") else nominals.noun_phrase)(items, complements)
    return _expletive(node, make.headed([], core, [_beside(child) for child in after]))


def _expletive(node: Node, phrase: Phrase) -> Phrase:
    if "EXPL" in node.tags:
        phrase.category = atom("NP", "expl")
    return phrase


def _nominal_items(children: Sequence[Node]) -> list[Phrase]:
    """CCGbank gives a compound noun no inner structure. A parenthesis goes with the word before it."""
    items: list[Phrase] = []
    for child in children:
        inner = _children(child) if child.label in ("NML", "ADJP") and not _trace(child) else []
        compound = inner and all(kind(part).startswith((*_NOUNS, "JJ", "VB", "SYM", "ADJP", "PRN")) for part in inner)
        if compound and (child.label == "NML" or kind(inner[0]).startswith(("NN", "NML"))) and inner[0].label != "CD":
            items += _nominal_items(inner)
        elif child.label in ("PRN", "CIT") and items and items[-1].head_word.pos != "DT":
            items.append(make.headed([], items.pop(), [_beside(child)]))
        else:
            items.append(_phrase(child))
    return items


def _quantity(node: Node, children: list[Node]) -> Phrase:
    return nominals.quantity([_phrase(child) for child in children])


def _prepositional(node: Node, children: list[Node]) -> Phrase:
    head = _find(children, _PREPOSITIONS, ("RB",))
    if head is None or any(kind(child) == "PP" for child in children[: head - 1]):
        return _around(children, _find(children, ("PP", "WHPP"), ("NP",)) or 0)
    if children[head].word.lower() == "of" and head and children[head - 1].word.lower() in ("instead", "out", "ahead"):
        head -= 1
    end = head + 1
    while end < len(children) - 1 and children[end].label in _PREPOSITIONS:
        end += 1
    markers = [_phrase(child) for child in children[head:end]]
    rest = children[end:]
    at = next((at for at, child in enumerate(rest) if kind(child) not in ("ADVP", "RB", "PRN")), len(rest) - 1)
    if not rest:  # stranded by a passive
        core = make.head_final(markers, functor(PP, "/", NP))
    elif all(child.word for child in rest):
        core, at = make.subordinate(markers, _noun_phrase(Node("NP"), rest)), len(rest)
    else:
        core = make.subordinate(markers, _around(rest[: at + 1], at))
        core.category = PP
    left = make.adjuncts([_phrase(child) for child in children[:head]])
    return make.headed(left, core, [_beside(child) for child in rest[at + 1 :]])


def _adjectival(node: Node, children: list[Node]) -> Phrase:
    """Adjective and adverb phrases."""
    if all(child.word for child in children) and (fixed := nominals.fixed_expression([*map(_phrase, children)])):
        return fixed
    stop = next((at for at, child in enumerate(children) if at and kind(child) in ("PP", "S", "SBAR", "PRN")), None)
    own = ("JJ", "VB", "ADJP", "WHADJP") if "ADJ" in node.label else ("RB", "WRB", "ADVP", "JJ", "IN", "RP")
    head = _find(children[:stop], own, ("RB", "NN", "CD", "QP", "FW", "NML", "NP"), last=True) or 0
    if head and children[head].word.lower() == "enough":
        head -= 1
    left = [_phrase(child).to(Role.ARGUMENT if child.label == "NP" else Role.ADJUNCT) for child in children[:head]]
    right = [_beside(child) for child in children[head + 1 :]]
    if right and right[0].form == "to":  # in "easy to please" the adjective binds a gap
        right[0] = extraction.abstract(right[0]).to(Role.ADJUNCT)
    if right and not children[head + 1].tags & ADVERBIAL and make.completes_adjective(right[0]):
        right[0].to(Role.ARGUMENT)
    if left and left[0].role is Role.ARGUMENT and not any(word.pos in ("CD", "DT", "NNS") for word in left[0].words()):
        left[0].to(Role.ADJUNCT)  # not a measure, as in "5 years old"
    return make.adjectival(left, _phrase(children[head]), right)


def _dependent(node: Node, verb: Phrase) -> Phrase:
    """Something after a verb."""
    label = kind(node)
    if label == "SBAR" and "CLF" in node.tags:
        return extraction.cleft(_phrase(node))
    if "PRD" in node.tags or "SBJ" in node.tags:
        is_argument = True
    elif label == "PP":
        phrase = _phrase(node)
        marked = bool(node.tags & {"CLR", "DTV", "PUT"}) or phrase.category != PP
        selected = "TMP" not in node.tags and selects(verb, phrase)
        return phrase.to(Role.ARGUMENT if marked or selected else Role.ADJUNCT)
    else:
        is_argument = label in ("NP", "VP", "ADJP", "SBAR", "UCP", "FRAG", *_CLAUSES) and not node.tags & ADVERBIAL
    if not is_argument:
        phrase = _beside(node)
        return phrase.to(Role.ARGUMENT) if label == "S" and selects(verb, phrase) else phrase
    phrase = _phrase(node)
    if label == "SBAR" and phrase.category == PP and "PRD" not in node.tags:
        return phrase.to(Role.ADJUNCT)
    return phrase.to(Role.ARGUMENT)


def _verb_phrase(node: Node, children: list[Node]) -> Phrase:
    head = _find(children, _VERBS, ("VP",), ("SYM", "NN", "JJ", "POS", "IN"))
    if head is None or kind(children[head]) == "VP":
        if head is not None:
            return _around(children, head)
        if any(child.parallel for child in children):
            return _remnants(children)
        return _fragment(node, children)
    verb = _phrase(children[head])
    left = make.adjuncts([_beside(child) for child in children[:head]])
    return make.verb_phrase(left, verb, [_dependent(child, verb) for child in children[head + 1 :]])


def _remnants(children: list[Node]) -> Phrase:
    return extraction.remnants([_phrase(child) for child in children])


def _clause(node: Node, children: list[Node]) -> Phrase:
    head = next((at for at, child in enumerate(children) if kind(child) == "VP" and "TPC" not in child.tags), None)
    if head is None:
        head = next((at for at, child in enumerate(children) if "PRD" in child.tags), None)
    if head is None:
        return _remnants(children) if any(child.parallel for child in children) else _fragment(node, children)
    fronted = _fronted(children, head)
    if fronted is not None and kind(children[fronted]) not in (*_CLAUSES, "FRAG", "SBAR"):
        rest = _clause(node, children[fronted + 1 :])
        topic = extraction.topicalised(_phrase(children[fronted]), rest)
        return make.head_final([*map(_beside, children[:fronted]), topic])
    if fronted is not None:
        _drop_traces(children[head], children[fronted].link)
    left = [
        _phrase(child).to(Role.ARGUMENT) if "SBJ" in child.tags or at == fronted else _beside(child).to(Role.ADJUNCT)
        for at, child in enumerate(children[:head])
    ]
    body = _phrase(children[head])
    if "PRD" in children[head].tags and not any("SBJ" in child.tags for child in children[:head]):
        return make.headed(left, body, [_beside(child) for child in children[head + 1 :]])
    return make.clause(left, body, [_beside(child) for child in children[head + 1 :]])


def _fronted(children: list[Node], head: int) -> int | None:
    """The child before the head, other than the subject, that fills a gap inside it."""
    links = {
        trace.link for node in children[head] if node.children and not node.tags & ADVERBIAL and (trace := _trace(node))
    }
    fillers = (at for at, child in enumerate(children[:head]) if child.link in links and "SBJ" not in child.tags)
    return next((at for at in fillers if children[at].link >= 0 and kind(children[at]) not in ("PP", "ADVP")), None)


def _drop_traces(node: Node, link: int) -> None:
    node.children = [child for child in node.children if not ((trace := _trace(child)) and trace.link == link)]
    for child in node.children:
        _drop_traces(child, link)


def _inverted(node: Node, children: list[Node]) -> Phrase:
    """SQ and SINV."""
    subject = next((at for at, child in enumerate(children) if "SBJ" in child.tags), None)
    head = _find(children[:subject], _VERBS, ("VP",), last=True)
    if subject is None or head is None:
        return _clause(node, children)
    fronted = next((at for at in range(head) if children[at].link >= 0 or children[at].tags & {"TPC", "PRD"}), None)
    if fronted is not None:
        _drop_traces(children[head], children[fronted].link)
    left = [
        _phrase(child).to(Role.ARGUMENT if at == fronted else Role.ADJUNCT) for at, child in enumerate(children[:head])
    ]
    group = _children(children[head]) if children[head].label == "VP" else [children[head]]
    at = _find(group, _VERBS)
    if at is None:
        raise Unconvertible("inversion")
    verb = _phrase(group[at])
    right = [_dependent(child, verb) for child in [*group[at + 1 :], *children[head + 1 :]]]
    form = "q" if node.label == "SQ" else "inv" if fronted is None else "dcl"
    return make.inverted([*left, *make.adjuncts([*map(_phrase, group[:at])])], verb, right, form)


def _subordinate(node: Node, children: list[Node]) -> Phrase:
    """SBAR and SBARQ."""
    at = _find(children, ("S", "FRAG"), ("VP", "UCP", "NP", "ADJP", "PP"))
    wh = _find(children[:at], ("WH",))
    if at is None or (at == 0 and wh is None) or (kind(children[at]) in ("SBAR", "SBARQ") and wh is None and at == 0):
        return _fragment(node, [child for child in children if any(leaf.word for leaf in child)])
    start = wh if wh is not None else _find(children[:at], ("IN", "DT", "TO", "WDT", "VB", "WRB"), ("RB",))
    if start is None:
        return _around(children, at)
    between = children[start + (wh is not None) : at]
    markers = [child for child in between if child.word or kind(child) == "IN"]
    inside = [child for child in between if child not in markers]
    body = _around([*inside, children[at]], len(inside))
    body = make.subordinate([_phrase(marker) for marker in markers], body)
    if wh is not None and not any(leaf.word for leaf in children[wh]):
        body = extraction.abstract(body)
    elif wh is not None:
        category = DIRECT_QUESTION if node.label == "SBARQ" else NP if "NOM" in node.tags else INDIRECT_QUESTION
        body = extraction.wh_clause(_phrase(children[wh]), body, category)
    left = make.adjuncts([_beside(child) for child in children[:start]])
    return make.headed(left, body, [_beside(child) for child in children[at + 1 :]])


_BUILDERS: dict[str, Callable[[Node, list[Node]], Phrase]] = {
    **dict.fromkeys(("NP", "NML", "NX", "WHNP"), _noun_phrase),
    **dict.fromkeys(("ADJP", "ADVP", "WHADJP", "WHADVP"), _adjectival),
    **dict.fromkeys(("PP", "WHPP"), _prepositional),
    **dict.fromkeys(("SQ", "SINV"), _inverted),
    **dict.fromkeys(("SBAR", "SBARQ"), _subordinate),
    "QP": _quantity,
    "S": _clause,
    "VP": _verb_phrase,
}
