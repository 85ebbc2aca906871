"""A small grammar, and random scores for it."""

from collections import Counter

import numpy as np

from ccgnum import Category, Parse
from ccgnum.chart.passes import inside
from ccgnum.decoders.beams import Forester
from ccgnum.decoders.decoder import steps_of
from ccgnum.decoders.evidence import gather
from ccgnum.grammar.compiler import compile_grammar
from ccgnum.grammar.usage import SeenRules, Usage
from ccgnum.tagging import Scored

TAGS = r"N N/N NP NP[nb]/N (S[dcl]\NP)/NP S[dcl]\NP (S\NP)\(S\NP) (NP\NP)/NP (NP\NP)/(S[dcl]/NP) S[pss]\NP conj ,"
TAGS = [Category(tag) for tag in TAGS.split()]
INSTANCES = {
    "NP N": 90,
    r"S/(S\NP) NP": 5,
    r"NP\NP S[pss]\NP": 3,
    r"NP\NP S[dcl]/NP": 1,
    r"NP\NP NP": 1,
    r"S[dcl]/NP S/(S\NP) (S[dcl]\NP)/NP": 5,
    r"(S[dcl]\NP)/NP (S[dcl]\NP)/NP (S\NP)\(S\NP)": 2,
    "N/N N/N N/N": 1,
    "NP[conj] conj NP": 9,
    "NP[conj] , NP": 2,
    "NP[conj] conj S[dcl]": 1,
    "NP NP ,": 4,
    r"S[dcl] NP S[dcl]\NP": 99,
}
RULES = SeenRules(
    Usage(
        Counter({tuple(map(Category, key.split())): count for key, count in INSTANCES.items()}),
        Counter({Category("S[dcl]"): 200, Category("NP"): 2}),
    )
)
GRAMMAR = compile_grammar(TAGS, RULES)


def random_scores(rng, size, choices=4):
    tags = np.full((size, len(TAGS)), -np.inf, np.float32)
    for row in tags:
        row[rng.choice(len(TAGS), choices, replace=False)] = rng.uniform(-5, 5, choices)
    return tags, np.where(np.tri(size, k=-1), rng.uniform(-4, 4, (size, size)), -np.inf).astype(np.float32)


def sentence(seed, neural="all", margin=1000):
    """A random sentence with a few parses or some hundreds: its evidence, and its lexicalised forest."""
    rng = np.random.default_rng(seed)
    while True:
        size = int(rng.integers(2, 7))
        words, pos = (rng.choice(each.split(), size).tolist() for each in ("a b , promise", "NN VB"))
        (evidence,) = gather(Scored(words, pos, np.array([size]), *random_scores(rng, size, 5)), None, neural)
        forester = Forester(GRAMMAR, GRAMMAR.tables(), size, neural, margin)
        found = forester.ast(evidence, 0)
        if found and 1.5 < inside(found.forest, np.zeros(len(found.forest.left)))[0] < 6:
            return evidence, found


def parse_of(found, edges):
    parse = Parse(["a"] * len(found.facts), [], [])
    parse.derive(GRAMMAR, steps_of(found.forest, edges), None)
    return parse
