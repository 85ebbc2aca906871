"""From a reshaped UD tree to a headed one."""

from collections.abc import Sequence

from ccgnum.formats.conllu import Row
from ccgnum.grammar.category import atom, functor
from ccgnum.treebank import constructions as make
from ccgnum.treebank import extraction, nominals
from ccgnum.treebank.extraction import DIRECT_QUESTION, INDIRECT_QUESTION
from ccgnum.treebank.phrase import ADJECTIVAL, NP, PP, Phrase, Role, Shape, Token, Unconvertible
from ccgnum.treebank.ud_gaps import TOUGH
from ccgnum.treebank.ud_graph import FRONTED, GAP, SUBJECTS, Word
from ccgnum.treebank.ud_heads import reshape
from ccgnum.treebank.valency import selects

_ARGUMENTS = ("obj", "iobj", "xcomp", "ccomp", "pred", "complement", *SUBJECTS)
_LOOSE = ("appos", "parataxis", "list", "dep", "dislocated")
_NOMINAL = ("det", "nummod", "compound", "amod", "flat")


def to_phrase(rows: Sequence[Row]) -> tuple[Phrase, list[Token]]:
    root, tokens = reshape(rows)
    return _phrase(root), tokens


def _leaf(word: Word) -> Phrase:
    if word.pos == GAP:
        return make.gap(ADJECTIVAL if word.word.startswith(("JJ", "RB")) else NP)
    return make.word(int(word.position), Token(word.word, word.pos))


def _leaves(word: Word) -> list[Phrase]:
    return [_leaf(each) for each in sorted(word, key=lambda each: each.position) if each.pos not in (GAP, FRONTED)]


def _phrase(word: Word) -> Phrase:
    """A word with all its dependents but its `cc`, which belongs to the coordination."""
    if word.relation == "reparandum":
        return make.head_final(_leaves(word))
    if len(list(word)) == 2 and (fixed := nominals.fixed_expression(_leaves(word))):
        return fixed
    if word.having("orphan"):
        orphans = word.having("orphan")
        word.children = [child for child in word.children if child not in orphans]
        return extraction.remnants([_phrase(part) for part in sorted([word, *orphans], key=lambda part: part.position)])
    children = [child for child in word.children if child is not _coordinator(word)]
    left = [child for child in children if child.position < word.position]
    right = children[len(left) :]
    if word.pos == FRONTED or (word.marks in ("case", "mark") and not word.is_verb):
        return _marked(word, left, right)
    if word.is_verb and not _is_attributive(word):
        return _clause(word, left, right)
    subjects = [at for at, child in enumerate(left) if child.relation in SUBJECTS]
    outer = subjects[-1] + 1 if subjects else 0
    is_noun = not word.pos.startswith(("JJ", "RB", "WRB", "UH", "IN", "RP", "VB", "CC")) or _is_determined(word)
    as_noun = word.relation in ("nsubj", "obj", "iobj") or (
        word.parent and word.parent.marks == "case" and word.pos[0] == "J"
    )
    body = (_noun_phrase if is_noun or as_noun else _adjectival)(word, left[outer:], right)
    return make.clause([_before_verb(child) for child in left[:outer]], body, [])


def _is_determiner(word: Word) -> bool:
    return word.relation == "det" or word.subtype == "poss"


def _is_determined(word: Word) -> bool:
    return any(map(_is_determiner, word.children))


def _is_attributive(word: Word) -> bool:
    before_noun = word.relation in ("amod", "compound") and word.parent and word.position < word.parent.position
    return bool(before_noun or word.having("det"))


def _coordinator(word: Word) -> Word | None:
    first = [child for child in word.having("cc") if child.position < word.position and child.subtype != "preconj"]
    return first[0] if word.relation == "conj" and first else None


def _beside(word: Word) -> Phrase:
    """An adjunct."""
    phrase = _phrase(word)
    if word.subtype == "relcl" and word.pos != FRONTED:
        phrase = extraction.abstract(phrase)
    if word.relation == "parataxis" and _reports(word):
        phrase = extraction.reporting(phrase)
    loose = word.relation in _LOOSE and phrase.category != PP and not phrase.is_predicate
    return phrase.to(Role.APPOSITIVE if loose else Role.ADJUNCT)


def _reports(word: Word) -> bool:
    """Whether this is a parenthetical such as `he said` or `you know`."""
    said = word.word in ("said", "says", "say", "think", "know", "mean", "guess", "believe", "suppose", "added")
    return said and len(word.children) == 1 and word.children[0].relation == "nsubj"


def _conjoin(first: Phrase, conjuncts: Sequence[Word], phrases: Sequence[Phrase] | None = None) -> Phrase:
    items = [first.to(Role.CONJUNCT)]
    for at, conjunct in enumerate(conjuncts):
        if link := _coordinator(conjunct):
            items.append(make.coordinator(_leaves(link)))
        items.append((phrases[at] if phrases else _phrase(conjunct)).to(Role.CONJUNCT))
    if any(item.shape is Shape.CLUSTER for item in items):
        return extraction.argument_clusters(items)
    return make.coordination(items) if conjuncts else first


def _extend(core: Phrase, right: Sequence[Word]) -> Phrase:
    """Add conjuncts and adjuncts in their order, each over all that came before it."""
    at = 0
    while at < len(right):
        run = _leading_conjuncts(right[at:])
        if run:
            core = _conjoin(core, run)
        elif right[at].relation == "raised":
            core = extraction.right_node_raised(core, _phrase(right[at]))
        else:
            core = make.headed([], core, [_beside(right[at])])
        at += len(run) or 1
    return core


def _leading_conjuncts(words: Sequence[Word]) -> Sequence[Word]:
    return words[: next((at for at, word in enumerate(words) if word.relation != "conj"), len(words))]


def _split(words: Sequence[Word], *relations: str) -> tuple[list[Word], list[Word]]:
    """The words before the first that has one of the relations, and the rest."""
    at = next((at for at, word in enumerate(words) if word.relation in relations), len(words))
    return list(words[:at]), list(words[at:])


def _marked(word: Word, left: list[Word], right: list[Word]) -> Phrase:
    """A phrase under its preposition, complementiser, possessive clitic or fronted phrase."""
    if word.pos == "POS" and left and left[-1].relation == "complement":
        core = nominals.possessive(make.as_noun_phrase(_phrase(left.pop())), _leaf(word))
        return make.with_adjuncts([*map(_beside, left)], _extend(core, right))
    before, after = _split(right, "complement")
    if not after:
        if left and left[-1].relation == "complement":  # a postposition
            core = make.headed([_phrase(left.pop()).to(Role.ARGUMENT)], _leaf(word), [], PP)
            return make.with_adjuncts([*map(_beside, left)], _extend(core, right))
        raise Unconvertible("crossing branches")
    own = [child for child in before if child.relation in ("fixed", "filler", "conj")]
    body = make.head_final([*(_beside(child) for child in before if child not in own), _phrase(after[0])])
    if word.pos == FRONTED:
        if not own:
            raise Unconvertible("crossing branches")
        core = _fronted(word, _phrase(own[0]), body)
    elif own and own[0].relation == "conj":
        core = make.subordinate([_conjoin(_leaf(word), own)], body)
    else:
        core = make.subordinate([_leaf(word), *(leaf for child in own for leaf in _leaves(child))], body)
        core.category = PP if word.marks == "case" else core.category
    return make.with_adjuncts([*map(_beside, left)], _extend(core, after[1:]))


def _fronted(word: Word, filler: Phrase, body: Phrase) -> Phrase:
    if not any(each.pos in make.WH_TAGS for each in filler.words()):
        return extraction.topicalised(filler, body)
    top = word
    while top.relation == "conj" and top.parent:
        top = top.parent
    direct = body.form == "q" or top.relation in ("root", "parataxis")
    return extraction.wh_clause(filler, body, DIRECT_QUESTION if direct else INDIRECT_QUESTION)


def _before_verb(word: Word) -> Phrase:
    if word.relation not in _ARGUMENTS:
        return _beside(word).to(Role.ADJUNCT)
    phrase = _phrase(word)
    if word.subtype == "expl":
        phrase.category = atom("NP", "expl")
    return phrase.to(Role.ARGUMENT)


def _after_verb(word: Word, verb: Phrase) -> Phrase:
    if word.relation in _ARGUMENTS:
        return _before_verb(word)
    phrase = _beside(word)
    if word.relation == "obl" and not word.children and word.pos in ("IN", "TO"):  # stranded by a passive
        return make.head_final([_leaf(word)], functor(PP, "/", NP)).to(Role.ARGUMENT)
    if word.relation == "cleft":
        return extraction.cleft(phrase)
    if word.relation in ("obl", "advcl") and selects(verb, phrase):
        return phrase.to(Role.ARGUMENT)
    return phrase


def _clause(word: Word, left: list[Word], right: list[Word]) -> Phrase:
    verb = _leaf(word)
    outer_at = next(
        (at for at, c in enumerate(right) if c.relation == "parataxis" or _is_clausal_conjunct(c)), len(right)
    )
    if any(child.relation in _ARGUMENTS for child in right[outer_at:]):
        outer_at = len(right)
    inner, outer = right[:outer_at], right[outer_at:]
    own, later = _split(inner, "conj")
    if later and any(child.relation in _ARGUMENTS for child in later):  # conjoined verbs that share their arguments
        conjuncts = _leading_conjuncts(later)
        verb = _conjoin(make.headed([], verb, [_after_verb(child, verb) for child in own]), conjuncts)
        own, later = _split(later[len(conjuncts) :], "conj")
    after = [_after_verb(child, verb) for child in own]
    before = [_before_verb(child) for child in left]
    if any(child.relation in SUBJECTS for child in own):
        fronted = any(phrase.role is Role.ARGUMENT for phrase in before)
        asks = word.marks in ("aux", "cop") or word.word in ("is", "are", "was", "were", "do", "does", "did", "have")
        core = make.inverted(before, verb, after, "dcl" if fronted else "q" if asks else "inv")
        return _extend(core, later + outer)
    subjects = [at for at, child in enumerate(left) if child.relation in SUBJECTS]
    start = subjects[-1] + 1 if subjects else _sentence_adjuncts(left)
    body = _extend(make.verb_phrase(before[start:], verb, after), later)
    first, _ = _split(left[:start], *_ARGUMENTS)
    opener = 1 if first and first[0].relation == "cc" and outer else 0  # "But" has the whole coordination in its scope
    core = _extend(make.clause(before[opener:start], body, []), outer)
    return make.headed(before[:opener], core, [])


def _is_clausal_conjunct(word: Word) -> bool:
    return word.relation == "conj" and (bool(word.having(*SUBJECTS)) or word.pos == FRONTED)


def _sentence_adjuncts(left: Sequence[Word]) -> int:
    """How many of the dependents before a verb with no subject stand outside its verb phrase."""
    return max((at + 1 for at, word in enumerate(left) if word.relation not in ("advmod", *_ARGUMENTS)), default=0)


def _items(word: Word, left: Sequence[Word], names: Sequence[Word]) -> list[Phrase]:
    """The words of a base noun phrase. CCGbank gives a compound or a name no inner structure."""
    items: list[Phrase] = []
    for child in [*left, word, *names]:
        simple = all(each.relation in ("compound", "amod", "flat") for each in list(child)[1:])
        if child is word:
            items.append(_leaf(word))
        elif simple and (child.relation in ("compound", "flat") or child.subtype == "desc") and child.pos != "CD":
            items += _leaves(child)
        elif child.relation == "nummod" and child.children and not child.having("conj", "appos", "parataxis"):
            items.append(nominals.quantity(_leaves(child)))
        else:
            items.append(_phrase(child))
    return items


def _names(word: Word, right: Sequence[Word]) -> list[Word]:
    """The dependents after a noun that continue its name, or give its number."""
    count = 0
    for child in right:
        numbers = child.relation in ("nummod", "compound") or (
            child.pos == "CD" and child.position == word.position + 1
        )
        if not (child.relation in ("flat", "fixed") or (numbers and child.relation not in ("conj", "appos"))):
            break
        count += 1
    return list(right[:count])


def _is_plain_noun(word: Word) -> bool:
    own = [child for child in word.children if child is not _coordinator(word)]
    return word.pos.startswith("NN") and all(child.relation in ("compound", "amod", "flat") for child in own)


def _noun_phrase(word: Word, left: list[Word], right: list[Word]) -> Phrase:
    if word.pos == GAP:
        return _leaf(word)
    if word.pos in make.WH_TAGS and right and right[0].subtype == "relcl":  # a free relative
        core = extraction.wh_clause(nominals.noun_phrase(_items(word, left, [])), _phrase(right[0]), NP)
        return _extend(core, right[1:])
    outer = max((at + 1 for at, child in enumerate(left) if _is_outside(child, word)), default=0)
    names = _names(word, right)
    right = right[len(names) :]
    items = _items(word, left[outer:], names)
    if word.pos in ("CD", "$") and not any(child.relation in ("det", "nmod", "amod") for child in left[outer:]):
        items = [nominals.quantity([leaf for item in items for leaf in item.words()])]
    conjuncts = _leading_conjuncts(right)
    if conjuncts and all(map(_is_plain_noun, conjuncts)) and (_is_determined(word) or len(items) == 1):
        nouns = [
            nominals.nominal(_leaves(c)[len(_leaves(link)) if (link := _coordinator(c)) else 0 :]) for c in conjuncts
        ]
        first = 1 + max((at for at, c in enumerate(left[outer:]) if _is_determiner(c)), default=-1)
        items[first:] = [_conjoin(nominals.nominal(items[first:]), conjuncts, nouns)]
        right = right[len(conjuncts) :]
    takes_clause = (
        right and right[0].relation == "acl" and right[0].word in ("that", "whether") and not right[0].subtype
    )
    complements = [_phrase(right.pop(0))] if takes_clause else []
    core = _extend(nominals.noun_phrase(items, complements), right)
    return make.with_adjuncts([*map(_beside, left[:outer])], core)


def _is_outside(child: Word, noun: Word) -> bool:
    """Whether a dependent before a noun modifies the whole noun phrase."""
    if any(c.relation == "det" and c.position < child.position for c in noun.children):
        return False
    if child.relation == "advmod":
        return noun.pos not in ("CD", "$")
    return child.relation not in (*_NOMINAL, "nmod")


def _adjectival(word: Word, left: list[Word], right: list[Word]) -> Phrase:
    if right and right[0].subtype == "relcl" and word.pos == "WRB":  # "where it happened"
        core = extraction.wh_clause(
            make.head_final([*map(_phrase, left), _leaf(word)]), _phrase(right[0]), INDIRECT_QUESTION
        )
        return _extend(core, right[1:])
    names = [child for child in right if child.relation in ("fixed", "flat")]
    head = make.head_final([_leaf(word), *(leaf for name in names for leaf in _leaves(name))])
    own, later = _split([child for child in right if child not in names], "conj", "parataxis")
    before = [_beside(child) for child in left]
    for child, phrase in zip(left, before, strict=True):
        phrase.to(Role.ARGUMENT if child.relation == "obl" and phrase.category == NP else Role.ADJUNCT)
    after = [_beside(child) for child in own]
    if own and after[0].form == "to" and word.word in TOUGH:
        after[0] = extraction.abstract(after[0]).to(Role.ADJUNCT)
    if own and own[0].relation in (*_ARGUMENTS, "obl", "advcl", "nmod") and make.completes_adjective(after[0]):
        after[0].to(Role.ADJUNCT if own[0].subtype == "unmarked" else Role.ARGUMENT)
    core = make.adjectival(before, head, after) if word.pos != "UH" else make.headed(before, head, after)
    return _extend(core, later)
