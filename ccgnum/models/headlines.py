"""Headlines made by rule from the short clauses of derivations.

`The council backed a plan.` gives `Council Backs Plan`, and `A man was arrested.` gives `Man arrested`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random

from ccgnum.grammar.derivation import Tree
from ccgnum.parse import Parse
from ccgnum.text.features import capitalised

_FEWEST_WORDS, _MOST_WORDS = 3, 14
_PRONOUNS = ("PRP", "EX", "WP", "WDT")
_DROPPED_BEFORE = (r"S[pss]\NP", r"S[ng]\NP", r"S[to]\NP")


def headlines(parse: Parse, lemmas: Mapping[str, str], rng: Random) -> Iterator[Parse]:
    """`lemmas` maps the past forms of verbs to their stems."""
    for clause in (node for tree in parse.trees for node in tree):
        is_clause = [child.category for child in clause.children] == ["NP", r"S[dcl]\NP"]
        if not is_clause or not _FEWEST_WORDS <= clause.end - clause.start <= _MOST_WORDS:
            continue
        if any(leaf.pos in _PRONOUNS or not leaf.word[0].isalnum() for leaf in clause.leaves()):
            continue
        subject, predicate = map(_without_articles, clause.children)
        nouns = [leaf.pos for leaf in subject.leaves() if leaf.category == "N"]
        if nouns and (present := _in_headline_tense(predicate, nouns[0].endswith("S"), lemmas)):
            made = Parse.of(Tree.over(present.category.result, subject, present))
            spell = rng.choices((capitalised, str, str.lower, str.upper), (4, 3, 2, 1))[0]
            made.tokens = [spell(capitalised(made.tokens[0])), *map(spell, made.tokens[1:])]
            yield made


def _without_articles(tree: Tree) -> Tree:
    children = tuple(map(_without_articles, tree.children))
    if (
        tree.category == "NP"
        and children
        and children[0].word.lower() in ("a", "an", "the")
        and children[-1].category == "N"
    ):
        return Tree.over(tree.category, children[-1])
    return replace(tree, children=children)


def _in_headline_tense(predicate: Tree, plural: bool, lemmas: Mapping[str, str]) -> Tree | None:
    """Without its auxiliary `be`, or else with its verb in the present. None if it has another auxiliary."""
    if predicate.children and predicate.children[0].word in ("is", "are", "was", "were"):
        complement = predicate.children[-1]
        return complement if complement.category in _DROPPED_BEFORE else None
    if predicate.children:
        children = list(predicate.children)
        head = _in_headline_tense(children[predicate.head], plural, lemmas)
        if head is None or head.category != children[predicate.head].category or predicate.rule == "coord":
            return None
        children[predicate.head] = head
        return replace(predicate, children=tuple(children))
    if predicate.word in ("has", "have", "had", "does", "do", "did"):
        return None
    if predicate.pos in ("VBZ", "VBP"):
        return predicate
    stem = lemmas.get(predicate.word)
    if predicate.pos != "VBD" or stem is None:
        return None
    return replace(predicate, word=stem, pos="VBP") if plural else replace(predicate, word=_with_s(stem), pos="VBZ")


def _with_s(stem: str) -> str:
    if stem.endswith("y") and stem[-2:-1] not in "aeiou":
        return stem[:-1] + "ies"
    return stem + ("es" if stem.endswith(("s", "sh", "ch", "x", "z", "o")) else "s")
