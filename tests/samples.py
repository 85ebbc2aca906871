"""A small clean file for each reader."""

import json
import tomllib
from functools import cache
from pathlib import Path

from trees import as_conllu, converted

from ccgnum.formats.writers import as_document, render

CONSTRUCTIONS = tomllib.loads((Path(__file__).parent / "constructions.toml").read_text("utf-8"))
PENN = [
    "(S (NP-SBJ (NNP Zoë))\n  (VP (VBD sautéed) (NP (NNS crêpes) (CC and) (NN tea)))\n  (. .))",
    "(S (NP-SBJ (PRP I)) (VP (VBP do) (RB n't) (VP (VB know))))",
]
UD = [
    "Zoë/NNP/nsubj/2 sautéed/VBD/root/0 crêpes/NNS/obj/2 ././punct/2",
    "I/PRP/nsubj/4 do^/VBP/aux/4 n't/RB/advmod/4 know/VB/root/0",
]
TEXT = (
    "A café opened\n\nZoë sautéed crêpes for the émigré and his protégé at the café in\n"
    "Orléans.Émile did not, said Mr. Lee at 9 a.m. on Jan. 5. “Why?” I don't\nknow.\n"
)
# The name of a treebank in each format that a writer makes.
WRITTEN = {
    "auto": "a.auto",
    "auto-extended": "extended.auto",
    "json": "a.json",
    "xml": "a.xml",
    "jigg-xml": "jigg.xml",
    "prolog": "a.pl",
    "supertags": "a.stagged",
}
INPUTS = ["text", "lines", "tokens", "tagged", "conllu", "scores"]


def conllu(trees):
    return "".join("\n".join(as_conllu(tree)) + "\n\n" for tree in trees)


def written(parses, format):
    return as_document(format, render(parses, format)).decode()


def _pmb(parse):
    return "".join(f"{w}\t_\t_\t_\t{tag}\n" for w, tag in zip(parse.tokens, parse.supertags, strict=True)) + "\n"


def _parg(parse):
    rows = "".join(f"{d.argument}\t{d.head}\t{d.category}\t{d.slot}\ta b\n" for d in parse.dependencies)
    return f'<s id="{parse.id}"> {len(parse.tokens)}\n{rows}<\\s>\n'


def _scores(parse):
    supertags = [{tag: -0.1, "N/N": -3, "NP": -2.5} for tag in parse.supertags]
    rows = [[-0.5 * (j - i) for i in range(j)] for j in range(len(supertags))]
    return json.dumps({"tokens": parse.tokens, "pos": parse.pos, "supertags": supertags, "attachments": rows}, ensure_ascii=False) + "\n"  # fmt: skip


@cache
def samples(penn=tuple(PENN), ud=tuple(UD)):
    """By file name. That of an input of `parse` is its kind."""
    parses = [converted(tree) for tree in penn]
    for number, parse in enumerate(parses, 1):
        parse.id = number
    tokens = "".join(" ".join(parse.tokens) + "\n" for parse in parses)
    return {
        **{name: written(parses, format) for format, name in WRITTEN.items()},
        "a.conll": "".join(map(_pmb, parses)),
        "a.conllu": conllu(ud),
        "a.mrg": "\n".join(penn) + "\n",
        "a.parg": "".join(map(_parg, parses)),
        "text": TEXT,
        "lines": "Zoë's café (in Orléans) didn't open.\nSee www.a.example, or pay $3.50!\n",
        "tokens": tokens,
        "tagged": "Zoë|NNP [ sautéed| crêpes|NNS|N+NP ]\n" + written(parses, "supertags"),
        "conllu": conllu(ud),
        "scores": "".join(map(_scores, parses)),
        "vectors": "3 2\ncafé 0.5 -1e-2\n# 1 2\nthe 3 4\n",
        "lexicon": "café * \\x.bar(x)\n* S\\NP \\Q.Q(\\x.exists e.(WORD(e) & -(agent(e) = x)))\n",
    }


TREEBANKS = [*WRITTEN.values(), "a.conll", "a.conllu", "a.mrg"]
