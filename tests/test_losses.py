"""The objectives of the chain and the parser, against enumeration and finite differences."""

from itertools import product

import naive
import numpy as np
import pytest
from toy import GRAMMAR, parse_of, sentence

from ccgnum.chart.log_linear import Names
from ccgnum.decoders.oracle import Marking
from ccgnum.nn.weights import Weights
from ccgnum.taggers import sparse
from ccgnum.taggers.chain import Chain
from ccgnum.text.facts import word_facts
from ccgnum.training.chain import ChainTraining, Tagged, chain_loss
from ccgnum.training.forests import Lesson
from ccgnum.training.losses import softmax_margin
from ccgnum.training.parsing import ParserTraining

COSTS = {
    "likelihood": lambda n, d, c: 0,
    "decp": lambda n, d, c: d - n,
    "decr": lambda n, d, c: c - n,
    "decf1": lambda n, d, c: d + c - 2 * n,
    "precision": lambda n, d, c: 1 - n / d if d else 0,
    "recall": lambda n, d, c: 1 - n / c if c else 0,
    "f1": lambda n, d, c: 1 - 2 * n / (d + c) if d + c else 0,
}


def lesson(seed):
    found = sentence(seed)[1]
    gold = parse_of(found, naive.enumerate_forest(found.forest)[1])
    marking = Marking.of(found.parts, gold, GRAMMAR)
    return Lesson(found, marking, marking.gold_edges(found.forest, found.parts)), gold


@pytest.mark.parametrize("loss", COSTS)
@pytest.mark.parametrize("seed", range(8))
def test_the_parsers_objective_equals_enumeration(rng, loss, seed):
    (found, marking, kept), gold = lesson(seed)
    weight, wanted, everything, golden = rng.standard_normal(len(kept)), set(gold.dependencies), 0, 0
    for edges in naive.enumerate_forest(found.forest):
        parse = parse_of(found, edges)
        cost = COSTS[loss](len(wanted & set(parse.dependencies)), len(parse.dependencies), len(wanted))
        everything += np.exp(weight[edges].sum() + 1.7 * cost)
        golden += np.exp(weight[edges].sum()) * ((parse.supertags, set(parse.dependencies)) == (gold.supertags, wanted))
    found_loss, _ = softmax_margin(found.forest, found.parts, marking, kept, weight, loss, 1.7)
    assert found_loss == pytest.approx(np.log(everything / golden))


@pytest.mark.parametrize("loss", COSTS)
def test_the_parsers_gradient_matches_finite_differences(rng, loss):
    lessons = [lesson(seed)[0] for seed in range(4)]
    objective = ParserTraining(0.3 * rng.standard_normal(40), Names.of(GRAMMAR), (lessons, []), loss, 1.7, 0.4)
    naive.check_gradients(objective.parameters, lambda: objective.loss(np.array([0, 2, 3]), 0.5, 0, rng))


@pytest.mark.parametrize("tau", [0, 0.8])
def test_the_chains_objective_equals_enumeration_and_its_gradients_finite_differences(rng, tau):
    logits, transitions = Weights(rng.standard_normal((5, 3))), Weights(rng.standard_normal((4, 4)))
    gold, expected = np.array([2, 0, -1, 1, 1]), 0
    for rows in (range(4), range(4, 5)):
        everything = golden = 0
        for tags in product(range(3), repeat=len(rows)):
            score = logits.value[rows, tags].sum() + naive.chain_score(transitions.value, tags)
            errors = sum(wanted not in (tag, -1) for tag, wanted in zip(tags, gold[rows], strict=True))
            everything, golden = everything + np.exp(score + tau * errors), golden + np.exp(score) * (not errors)
        expected += np.log(everything / golden)

    def evaluate():
        loss, *slopes = chain_loss(Chain(transitions.value), logits.value, gold, np.array([4, 1]), tau)
        return loss, dict(zip((logits, transitions), slopes, strict=True))

    assert evaluate()[0] == pytest.approx(expected)
    naive.check_gradients({"logits": logits, "transitions": transitions}, evaluate)


def tagged(text, tags):
    words = text.replace("|", " ").split()
    lengths = np.array([len(each.split()) for each in text.split("|")])
    return Tagged(lengths, np.array(tags), sparse.context_keys(word_facts(words, [word[0] for word in words]), lengths))


def test_the_sparse_taggers_gradient_matches_finite_differences(rng):
    corpus = tagged("ax ay bx | ay bx | by", [0, 1, 2, 0, 1, 2])
    objective = ChainTraining(corpus, corpus, 3, 0.5, 0.3)
    objective.sparse = objective.sparse._replace(weights=rng.standard_normal(len(objective.sparse.tags)) / 3)
    objective.transitions.value = rng.standard_normal((4, 4))
    objective.parameters["features"].value = objective.sparse.weights[None]
    naive.check_gradients(objective.parameters, lambda: objective.loss(np.array([0, 2]), 0.5, 0, rng))


def test_a_common_word_has_its_own_dictionary_and_a_rare_one_its_pos_tags():
    corpus, new = tagged("ax ax ax ay bx", [0, 0, 1, 2, 3]), tagged("ax ay az cx", [0] * 4)
    model = sparse.Sparse.seen_in(corpus.keys, corpus.tags)
    allowed = sparse.emissions(model, model.contexts(new.keys), 4, 3) > -np.inf
    assert [np.flatnonzero(row).tolist() for row in allowed] == [[0, 1], [0, 1, 2], [0, 1, 2], [0, 1, 2, 3]]
