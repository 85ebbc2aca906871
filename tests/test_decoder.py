from collections import Counter

import naive
import numpy as np
import pytest
from toy import GRAMMAR, RULES, TAGS, random_scores

from ccgnum.chart import astar, viterbi
from ccgnum.chart.scores import regrets
from ccgnum.grammar.derivation import attachments, build_trees
from ccgnum.grammar.rules import identify


def decode_one(tags, links):
    return next(viterbi.decode(GRAMMAR.tables(), regrets(tags, links), np.array([len(tags)])))


def test_best_score_equals_enumeration():
    rng, outcomes = np.random.default_rng(0), Counter()
    for _ in range(400):
        size = int(rng.integers(1, 7))
        tags, links = random_scores(rng, size)
        spans = naive.enumerate_spans(RULES, TAGS, naive.log_softmax(tags), naive.log_softmax(links))
        best = max((score - RULES.root(category) for category, _, score in spans(0, size)), default=-np.inf)
        found = decode_one(tags, links)
        assert found.complete == (best > -np.inf)
        if found.complete:
            assert found.score == pytest.approx(best, abs=1e-3)
        outcomes[found.complete] += 1
    assert min(outcomes[True], outcomes[False]) > 30


def test_the_derivation_has_the_score_that_is_reported():
    rng = np.random.default_rng(1)
    for _ in range(100):
        size = int(rng.integers(4, 14))
        tags, links = random_scores(rng, size, choices=8)
        found = decode_one(tags, links)
        steps = [GRAMMAR.steps[number] for number in found.steps]
        (tree,) = build_trees(steps, [""] * size, [""] * size)
        score = sum(naive.log_softmax(tags)[leaf.start, TAGS.index(leaf.category)] for leaf in tree.leaves())
        score += sum(naive.log_softmax(links)[j, i] for j, i in enumerate(attachments(steps)) if j)
        for node in tree:
            if children := [child.category for child in node.children]:
                assert identify(node.category, *children) == node.rule
                outcomes = (RULES.unary if len(children) == 1 else RULES.binary)(*children)
                score -= min(cost for _, result, cost in outcomes if result == node.category)
        assert found.score == pytest.approx(score - RULES.root(tree.category), abs=1e-3)


def test_fragments_are_the_best_cover():
    rng, checked = np.random.default_rng(2), 0
    while checked < 60:
        size = int(rng.integers(2, 7))
        tags, links = random_scores(rng, size, choices=2)
        found = decode_one(tags, links)
        if found.complete:
            continue
        spans = naive.enumerate_spans(RULES, TAGS, *(x - x.max(1, keepdims=True).clip(-99) for x in (tags, links)))
        best = [0]
        for j in range(1, size + 1):
            pieces = ((i, score) for i in range(j) for *_, score in spans(i, j) if -score <= viterbi.FRAGMENT_BUDGET)
            best.append(max(best[i] + score - viterbi.FRAGMENT_COST for i, score in pieces))
        ceiling = naive.log_softmax(tags).max(1).sum() + naive.log_softmax(links)[1:].max(1).sum()
        assert found.score == pytest.approx(ceiling + best[size], abs=1e-3)
        assert sum(number >= 0 for number in found.steps) == size
        checked += 1


def test_a_full_chart_gives_fragments_with_every_word(monkeypatch):
    monkeypatch.setattr(viterbi, "MAX_ITEMS", 1)
    found = decode_one(np.zeros((60, len(TAGS)), np.float32), random_scores(np.random.default_rng(3), 60)[1] / 99)
    assert not found.complete
    assert sum(number >= 0 for number in found.steps) == 60


def test_astar_equals_viterbi_without_calling_on_it(monkeypatch):
    rng = np.random.default_rng(5)
    cases = [random_scores(rng, int(rng.integers(1, 14)), choices=5) for _ in range(200)]
    expected = [decode_one(*case) for case in cases]
    for (tags, links), best in sorted(zip(cases, expected, strict=True), key=lambda pair: pair[1].complete):
        if best.complete:
            monkeypatch.setattr(viterbi, "decode", None)
        (found,) = astar.decode(GRAMMAR.tables(), regrets(tags, links), np.array([len(tags)]))
        assert (found.complete, found.score) == (best.complete, pytest.approx(best.score, abs=1e-3))
    assert 20 < sum(best.complete for best in expected) < 200
