"""Which prepositional phrases and infinitives are a verb's arguments, for the treebanks that don't mark them."""

import tomllib
from functools import cache
from importlib.resources import files

from ccgnum.treebank.phrase import PP, Phrase


def _inflections(lemma: str) -> set[str]:
    """Every regular form that a verb could have, and some that it couldn't."""
    stems = {lemma, lemma.removesuffix("e"), lemma + lemma[-1], lemma.removesuffix("y") + "i"}
    return {lemma, lemma + "s"} | {stem + ending for stem in stems for ending in ("es", "ed", "ing")}


@cache
def _frames() -> frozenset[tuple[str, str]]:
    lexicon = tomllib.loads(files(__package__).joinpath("valency.toml").read_text("utf-8"))
    irregular = {lemma: forms for lemma, *forms in map(str.split, lexicon["irregular"].split(","))}
    return frozenset(
        (form, preposition)
        for preposition, lemmas in lexicon["verbs"].items()
        for lemma in lemmas.split()
        for form in (*_inflections(lemma), *irregular.get(lemma, ()))
    )


def selects(verb: Phrase, phrase: Phrase) -> bool:
    """Whether a prepositional phrase or an infinitive is an argument. A stranded preposition always is."""
    if phrase.category == PP:
        return (verb.head_word.word, phrase.head_word.word) in _frames() or bool(phrase.open_gaps())
    return phrase.category == r"S[to]\NP" and (verb.head_word.word, "infinitive") in _frames()
