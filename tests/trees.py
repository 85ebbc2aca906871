"""Short ways to write trees in tests."""

from ccgnum.formats import conllu, ptb
from ccgnum.treebank import penn, ud
from ccgnum.treebank.conversion import Tally, convert


def as_conllu(text):
    """From `word/TAG/relation/head`, with heads counted from 1. A word that ends in ^ has no space after it."""
    rows = []
    for number, item in enumerate(text.split(), 1):
        word, tag, relation, head = item.rsplit("/", 3)
        form, misc = word.rstrip("^"), "SpaceAfter=No" if word.endswith("^") else "_"
        form, _, lemma = form.partition("=")
        rows.append("\t".join([str(number), form, lemma or form, "_", tag, "_", head, relation, "_", misc]))
    return rows


def converted(text, tally=None):
    """The derivation of a Penn-style tree or of a UD tree, or None."""
    if text.startswith("( ") or (text[1:2].isupper() and text[0] == "("):
        trees, reader = ptb.read(text.splitlines(), "test"), penn.to_phrase
    else:
        trees, reader = conllu.read(as_conllu(text), "test"), ud.to_phrase
    return next(convert(trees, reader, "test", tally or Tally()), None)


def links(parse):
    """Dependencies as `head.slot.argument`."""
    return {f"{parse.tokens[d.head]}.{d.slot}.{parse.tokens[d.argument]}" for d in parse.dependencies}


def toy_treebank():
    """Every sentence of a tiny grammar, as Penn-style trees."""
    phrases = [f"(NP{{}} (DT the) (NN {noun}))" for noun in ("cat", "dog", "fox")] + ["(NP{} (NNP Kim))"]
    predicates = ["(VBZ sleeps)"] + [f"(VBZ {v}) {o.format('')}" for v in ("sees", "likes") for o in phrases]
    return "\n".join(
        f"(S {subject.format('-SBJ')} (VP {predicate} {adverb}) (. .))"
        for subject in phrases
        for predicate in predicates
        for adverb in ("", "(ADVP (RB often))")
    )
