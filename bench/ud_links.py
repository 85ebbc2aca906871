"""How many of a UD treebank's relations a system's dependencies link.

    python bench/ud_links.py conversion FILE.conllu...
    python bench/ud_links.py parsers FILE.conllu... [--model MODEL] [--spacy PYTHON]

`conversion` scores the derivations that `ccgnum convert` gives, on the subjects and objects of verbs. `parsers` scores
ccgnum and spaCy from each sentence's raw text, on subjects, objects, adjectives and prepositions. PYTHON is an
interpreter that has spaCy and en_core_web_sm.

A link counts in either direction, between gold words, with hyphenated words whole. Both systems get the same leeway
where conventions differ: any word of a flat name or of `$ 5` stands for it, a relative pronoun's antecedent stands for
the pronoun and, from raw text, a copula or an auxiliary stands for its predicate.
"""

import json
import subprocess
from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path

import click

import ccgnum
from ccgnum.files import read_lines
from ccgnum.formats import conllu
from ccgnum.treebank.ud_tokens import rejoin_rows

KINDS = {"nsubj": "subjects", "obj": "objects", "iobj": "objects", "amod": "adjectives", "case": "prepositions"}
SPACY = """
import json, sys, spacy
for doc in spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"]).pipe(json.load(sys.stdin)):
    print(json.dumps([[t.idx, t.head.idx] for t in doc if t.head != t and not t.is_punct]))
"""


def sentences(path):
    return {line: rejoin_rows(rows) for line, rows in conllu.read(read_lines(Path(path)), path)}


def relations(rows, verbs_only):
    """Each relation's kind, with the words that may stand at its two ends."""
    children = defaultdict(list)
    for at, row in enumerate(rows):
        children[row.head].append(at)

    def having(at, *names):
        return {child for child in children[at] if rows[child].relation.split(":")[0] in names}

    def name(at):
        return {at} | having(at, "flat", *(["nummod"] if rows[at].upos == "SYM" else []))

    def governor(at):
        return name(at) if verbs_only else name(at) | having(at, "cop", "aux")

    for at, row in enumerate(rows):
        kind = KINDS.get(row.relation.split(":")[0])
        if kind is None or (verbs_only and (kind not in ("subjects", "objects") or rows[row.head].upos != "VERB")):
            continue
        if row.relation == "nsubj:outer":
            yield kind, name(at), having(row.head, "cop")
        elif kind != "prepositions":
            antecedents = [head for relation, head in row.enhanced if relation == "ref"]
            yield kind, name(at).union(*map(name, antecedents)), governor(row.head)
        elif row.upos == "ADP" and (copulas := having(row.head, "cop")):
            yield kind, {at}, copulas
        elif row.upos == "ADP" and rows[row.head].relation.split(":")[0] in ("obl", "nmod"):
            yield kind, {at} | having(at, "fixed"), governor(rows[row.head].head)


def tally(counts, rows, links, verbs_only=False):
    links = {frozenset(link) for link in links}
    for kind, dependents, heads in relations(rows, verbs_only):
        linked = any(frozenset((a, b)) in links for a in dependents for b in heads)
        for key in (kind, "all"):
            counts[key, "gold"] += 1
            counts[key, "linked"] += linked
    counts["links"] += len(links)


def show(title, counts):
    kinds = [kind for kind in (*dict.fromkeys(KINDS.values()), "all") if counts[kind, "gold"]]
    shares = ", ".join(f"{kind} {100 * counts[kind, 'linked'] / counts[kind, 'gold']:.2f}" for kind in kinds)
    click.echo(f"{title}: {shares} (of {counts['all', 'gold']:,}, with {counts['links']:,} links)")


@click.group(help=__doc__)
def main():
    pass


@main.command()
@click.argument("files", nargs=-1, required=True)
def conversion(files):
    for path in files:
        gold, counts = sentences(path), Counter()
        for parse in ccgnum.read_treebank([path]):
            tally(counts, gold[parse.place.line], [(d.head, d.argument) for d in parse.dependencies], verbs_only=True)
        show(Path(path).name, counts)


@main.command()
@click.argument("files", nargs=-1, required=True)
@click.option("--model", default="english")
@click.option("--spacy", metavar="PYTHON")
def parsers(files, model, spacy):
    parser = ccgnum.load(model)
    for path in files:
        gold = list(sentences(path).values())
        pieces = [[row.form + " " * row.space_after for row in rows] for rows in gold]
        texts = ["".join(words).rstrip() for words in pieces]
        systems = {
            "ccgnum": [
                [(parse.offsets[d.head][0], parse.offsets[d.argument][0]) for d in parse.dependencies]
                for parse in parser.parse_many(texts)
            ]
        }
        if spacy:
            done = subprocess.run([spacy, "-c", SPACY], input=json.dumps(texts), stdout=-1, text=True, check=True)
            systems["spaCy"] = [json.loads(line) for line in done.stdout.splitlines()]
        for system, outputs in systems.items():
            counts = Counter()
            for rows, words, links in zip(gold, pieces, outputs, strict=True):
                ends = list(accumulate(map(len, words)))
                tally(counts, rows, [[bisect_right(ends, offset) for offset in link] for link in links])
            show(f"{Path(path).name}, {system}", counts)


if __name__ == "__main__":
    main()
