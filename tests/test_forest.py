"""Forests and the passes over them, against enumeration."""

from collections import Counter

import naive
import numpy as np
import pytest
from test_conversion import CONSTRUCTIONS
from toy import GRAMMAR, TAGS, parse_of, sentence
from trees import converted

from ccgnum import Category
from ccgnum.chart.forest import Overflow
from ccgnum.chart.kbest import kbest
from ccgnum.chart.lexicalised import DEPENDENCY, KIND
from ccgnum.chart.log_linear import LogLinear, Names
from ccgnum.chart.passes import inside_outside, viterbi
from ccgnum.decoders.beams import Forester
from ccgnum.decoders.decoder import steps_of
from ccgnum.decoders.oracle import Marking, oracle
from ccgnum.decoders.readings import Readings
from ccgnum.evaluation.scoring import score
from ccgnum.grammar.compiler import compile_grammar
from ccgnum.grammar.usage import SeenRules, Usage

SEEDS = range(25)


def all_derivations(evidence):
    tags = evidence.emissions - evidence.emissions.max(1, keepdims=True)
    return naive.enumerate_derivations(GRAMMAR, GRAMMAR.acyclic[0], tags, -evidence.attachments)


def scored_derivations(forest, weight):
    pairs = [(tuple(steps_of(forest, edges)), weight[edges].sum()) for edges in naive.enumerate_forest(forest)]
    assert len(pairs) == len(dict(pairs))
    return dict(pairs)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_lexicalised_forest_holds_each_derivation_once_with_its_score_and_its_dependencies(seed):
    evidence, found = sentence(seed)
    weights = LogLinear.untrained(64, "all").weights
    weight = found.weights(Names.of(GRAMMAR), weights)
    assert scored_derivations(found.forest, weight) == pytest.approx(all_derivations(evidence), abs=1e-3)
    first, members, table = found.parts
    for edges in naive.enumerate_forest(found.forest):
        rows = table[np.concatenate([members[first[edge] : first[edge + 1]] for edge in edges])]
        held = sorted((head, TAGS[tag], slot, other) for _, tag, head, slot, other in rows[rows[:, KIND] == DEPENDENCY])
        assert held == parse_of(found, edges).dependencies


@pytest.mark.parametrize("seed", SEEDS)
def test_a_margin_keeps_just_the_edges_of_the_derivations_within_it(seed):
    evidence, _ = sentence(seed)
    forester = Forester(GRAMMAR, GRAMMAR.tables(), len(evidence.facts), "all", 0)
    budget = forester.least_regret(evidence.ranked, exact=True) + 4
    forest, regret = forester.categories(evidence.ranked, budget)
    within = {steps for steps, score in all_derivations(evidence).items() if -score <= budget}
    good = [edges for edges in naive.enumerate_forest(forest) if regret[edges].sum() <= budget]
    assert {tuple(steps_of(forest, edges)) for edges in good} == within
    assert len(set(np.concatenate(good))) == len(regret)


@pytest.mark.parametrize("seed", SEEDS)
def test_viterbi_inside_outside_and_kbest(seed, rng):
    forest = sentence(seed)[1].forest
    weight, derivations = 2 * rng.standard_normal(len(forest.left)), naive.enumerate_forest(forest)
    scores = np.array([weight[edges].sum() for edges in derivations])
    expected = np.zeros(len(weight))
    for edges, chance in zip(derivations, np.exp(scores) / np.exp(scores).sum(), strict=True):
        expected[edges] += chance
    partition, marginals = inside_outside(forest, weight)
    assert partition == pytest.approx(np.log(np.exp(scores).sum()))
    np.testing.assert_allclose(marginals, expected, atol=1e-12)
    ranked = [(pytest.approx(scores[at]), derivations[at].tolist()) for at in np.argsort(-scores)]
    for k in (1, 7, 1000):
        assert [(score, edges.tolist()) for score, edges in kbest(forest, weight, k, weight)] == ranked[:k]
    best, edges = viterbi(forest, weight)
    assert (best, edges.tolist()) == ranked[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_best_readings_and_their_probabilities(seed, rng):
    found = sentence(seed)[1]
    weight, groups = rng.standard_normal(len(found.forest.left)), {}
    for edges in sorted(naive.enumerate_forest(found.forest), key=lambda edges: -weight[edges].sum()):
        parse = parse_of(found, edges)
        groups.setdefault((*parse.supertags, *parse.dependencies), []).append(edges)
    partition = inside_outside(found.forest, weight)[0]
    readings = Readings(found.forest, found.parts, weight, partition)
    expected = [
        (group[0].tolist(), pytest.approx(sum(np.exp(weight[edges].sum() - partition) for edges in group)))
        for group in groups.values()
    ]
    for count in (3, 1000):
        assert [(edges.tolist(), readings.probability(edges)) for edges in readings.best(count)] == expected[:count]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_oracle_has_the_highest_f1(seed, rng):
    found = sentence(seed)[1]
    parses = [parse_of(found, edges) for edges in naive.enumerate_forest(found.forest)]
    gold = parse_of(found, naive.enumerate_forest(found.forest)[0])
    every = sorted({each for parse in parses for each in parse.dependencies})
    gold.dependencies = [each for each in every if rng.random() < 0.4]
    best = parse_of(found, oracle(found.forest, found.parts, Marking.of(found.parts, gold, GRAMMAR)))
    assert score([gold], [best])["labelled_f1"] == max(score([gold], [parse])["labelled_f1"] for parse in parses)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_gold_edges_leave_just_the_derivations_with_the_gold_tags_and_dependencies(seed):
    found = sentence(seed)[1]
    derivations = naive.enumerate_forest(found.forest)
    gold = parse_of(found, derivations[-1])
    kept = Marking.of(found.parts, gold, GRAMMAR).gold_edges(found.forest, found.parts)
    for edges in derivations:
        parse = parse_of(found, edges)
        assert kept[edges].all() == ((parse.supertags, parse.dependencies) == (gold.supertags, gold.dependencies))


def test_a_forest_past_its_limit_narrows_and_then_overflows():
    evidence, whole = sentence(3)
    limit = len(whole.forest.left) - 1
    narrower = Forester(GRAMMAR, GRAMMAR.tables(), 6, "all", 1000, limit).reverse(evidence)
    assert 0 < len(narrower.forest.left) <= limit
    with pytest.raises(Overflow):
        Forester(GRAMMAR, GRAMMAR.tables(), 6, "all", 1000, 2).ast(evidence)


def test_a_cycle_of_unary_rules_loses_its_rarest():
    np_, n, s = map(Category, ("NP", "N", "S"))
    grammar = compile_grammar([n], SeenRules(Usage(Counter({(np_, n): 9, (s, np_): 5, (n, s): 1}), Counter({s: 100}))))
    rules, depth = grammar.acyclic
    assert [grammar.symbols[at] for at in rules.result[rules.cost == np.inf]] == ["N"]
    assert dict(zip(grammar.symbols, depth.tolist(), strict=True)) == {"N": 0, "NP": 1, "S": 2}


def test_the_english_forests_agree_with_their_own_parses(parser):
    for case in CONSTRUCTIONS.values():
        analyses = parser.using(margin=3).analyses(converted(case["penn"]).tokens)
        parses, expected = analyses.best(1000), Counter()
        assert sum(parse.probability for parse in parses) == pytest.approx(1)
        for parse in parses:
            expected.update(dict.fromkeys(parse.dependencies, parse.probability))
        assert analyses.dependencies == pytest.approx(dict(expected))
