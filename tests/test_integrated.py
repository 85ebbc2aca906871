"""The chain, belief propagation and dual decomposition, against enumeration."""

from itertools import product

import naive
import numpy as np
import pytest
from toy import TAGS, parse_of, sentence

from ccgnum.decoders.belief import propagate
from ccgnum.decoders.dual import decompose
from ccgnum.decoders.integrated import Integrated
from ccgnum.decoders.risk import PRICE, least_risk
from ccgnum.taggers.chain import Chain, Lattice, best_path


@pytest.mark.parametrize("size", [1, 2, 5])
def test_forward_backward_and_viterbi_on_the_chain(rng, size):
    chain, kept = Chain(2 * rng.standard_normal((5, 5))), rng.random((size, 4)) < 0.6
    kept[:, 1] = True
    lattice = Lattice.of(np.tile(np.arange(4), (size, 1)), kept)
    emissions, pairs = 3 * rng.standard_normal(len(lattice.tags)), np.zeros((5, 5))
    paths = np.array(list(product(*map(range, lattice.first, lattice.first[1:]))))
    scores = np.array([emissions[path].sum() + naive.chain_score(chain.stored, lattice.tags[path]) for path in paths])
    chances = np.exp(scores) / np.exp(scores).sum()
    partition, marginals = chain.marginals(lattice, emissions, pairs=pairs)
    assert partition == pytest.approx(np.log(np.exp(scores).sum()))
    np.testing.assert_allclose(marginals, np.bincount(paths.ravel(), np.repeat(chances, size)))
    assert pairs.sum() == pytest.approx(size + 1)
    best, path = best_path(lattice, emissions, chain.transitions)
    assert (best, path.tolist()) == (pytest.approx(scores.max()), paths[scores.argmax()].tolist())


def intersection(seed, strength):
    """An integrated model, and each derivation's edges and score under it."""
    rng = np.random.default_rng(seed)
    evidence, found = sentence(seed)
    chain = Chain(strength * rng.standard_normal((len(TAGS) + 1,) * 2))
    model = Integrated.of(found.forest, rng.standard_normal(len(found.forest.left)), evidence.emissions, chain)
    derivations, scores = naive.enumerate_forest(found.forest), []
    for edges in derivations:
        tags = [TAGS.index(tag) for tag in parse_of(found, edges).supertags]
        tagger = evidence.emissions[range(len(tags)), tags].sum(dtype=float) + naive.chain_score(chain.stored, tags)
        scores.append(model.weight[edges].sum() + tagger)
    return model, derivations, np.array(scores), found


def exact_marginals(model, derivations, scores):
    marginals = np.zeros(len(model.weight))
    for edges, chance in zip(derivations, np.exp(scores) / np.exp(scores).sum(), strict=True):
        marginals[edges] += chance
    return marginals


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("iterations", [1, 50])
def test_belief_propagation_is_exact_without_transitions(seed, iterations):
    model, derivations, scores, _ = intersection(seed, 0)
    beliefs = propagate(model, iterations)
    np.testing.assert_allclose(beliefs.marginals, exact_marginals(model, derivations, scores), atol=1e-9)
    assert (beliefs.iterations, beliefs.converged) == ((1, False) if iterations == 1 else (2, True))


def test_iterating_brings_the_beliefs_nearer_to_the_truth():
    errors = np.zeros(2)
    for seed in range(40):
        model, derivations, scores, _ = intersection(seed, 0.5)
        truth = exact_marginals(model, derivations, scores)
        errors += [np.abs(propagate(model, each).marginals - truth).max() for each in (1, 100)]
    assert errors[1] < 0.7 * errors[0]


def test_a_certified_parse_is_the_best_of_the_exact_intersection():
    certified = []
    for seed, limit in product(range(60), (2, 1000)):
        model, derivations, scores, _ = intersection(seed, 1)
        solution = decompose(model, limit)
        own = next(
            score for edges, score in zip(derivations, scores, strict=True) if np.array_equal(edges, solution.edges)
        )
        assert solution.score == pytest.approx(own)
        assert not solution.certified or own == pytest.approx(scores.max())
        certified.append(solution.certified)
    assert sum(certified[::2]) < 45 < sum(certified[1::2])


@pytest.mark.parametrize("seed", range(10))
def test_minimum_risk_has_the_highest_expected_gain(seed):
    model, derivations, scores, found = intersection(seed, 0)
    parses = [set(parse_of(found, edges).dependencies) for edges in derivations]
    chances = np.exp(scores) / np.exp(scores).sum()

    def gain(proposed):
        return chances @ [len(proposed & truth) for truth in parses] - PRICE * len(proposed)

    edges = least_risk(found.forest, found.parts, propagate(model, 1).marginals)
    assert gain(set(parse_of(found, edges).dependencies)) == pytest.approx(max(map(gain, parses)), abs=0.05)
