from dataclasses import replace
from itertools import product

import naive
import numpy as np
import pytest

import ccgnum
from ccgnum import CcgnumError, Parser, Settings
from ccgnum.nn.weights import Ragged
from ccgnum.taggers.kinds import KINDS, Sizes
from ccgnum.taggers.network import Network
from ccgnum.taggers.tag_model import Feed, TagModel
from ccgnum.text.features import SCHEMES
from ccgnum.text.sentence import Sentence
from ccgnum.training.examples import Batch
from ccgnum.training.tagging import gold_chance, loss_and_gradients

SIZES = Sizes(embedding=3, states=4, layers=2, hidden=5, attachment=2, units=4)
LENGTHS = np.array([4, 1, 3])
TINY = Settings(epochs=8, embedding=16, states=8, units=32, hidden=32, learning_rate=0.01, dropout=0.1)


def random_network(tagger, rng, supertags=6):
    shapes = Network.shapes(tagger, SIZES, 6, supertags, 3)
    return Network(tagger, SIZES, {name: 0.6 * rng.standard_normal(shape) for name, shape in shapes.items()})


def random_features(tagger, rng, words):
    return rng.integers(-1, 6, (words, len(SCHEMES[KINDS[tagger].features or "words"](""))), np.int32)


def random_batch(tagger, rng):
    heads = np.array([-1, 0, 1, 0, -1, -1, 0, -1])
    return Batch(
        random_features(tagger, rng, 8), LENGTHS, rng.integers(0, 6, 8, np.int32), rng.integers(-1, 3, 8), heads
    )


@pytest.mark.parametrize(("tagger", "rate"), [("bi-lstm", 0.0), *((tagger, 0.3) for tagger in KINDS)])
def test_every_gradient_matches_finite_differences(rng, monkeypatch, tagger, rate):
    network, batch, search, sampled = random_network(tagger, rng), random_batch(tagger, rng), TagModel.search, []

    def held_fixed(*arguments):
        sampled[:] = sampled or [search(*arguments)]
        return sampled[0]

    monkeypatch.setattr(TagModel, "search", held_fixed)
    settings = Settings(dropout=rate, schedule=1)
    naive.check_gradients(
        network.parameters, lambda: loss_and_gradients(network, batch, 0.5, settings, 1, np.random.default_rng(1))
    )
    assert bool(sampled) == KINDS[tagger].sampled


@pytest.mark.parametrize(("tagger", "other"), [("bi-lstm", "pos"), ("feed-forward-pos", "supertags")])
def test_without_joint_training_only_the_target_shapes_the_shared_layers(rng, tagger, other):
    network, batch = random_network(tagger, rng), random_batch(tagger, rng)

    def shared_gradient(batch, joint):
        gradients = loss_and_gradients(
            network, batch, 1, Settings(joint=joint, dropout=0.3), 0, np.random.default_rng(1)
        )[1]
        return gradients[network.hidden.weights]

    relabelled = batch._replace(**{other: np.zeros(8, np.int32)})
    assert np.array_equal(shared_gradient(batch, False), shared_gradient(relabelled, False))
    assert not np.allclose(shared_gradient(batch, True), shared_gradient(relabelled, True))


@pytest.mark.parametrize(
    ("tagger", "reached"),
    [
        ("forward", range(6, 12)),
        ("backward", range(1, 7)),
        ("bi-lstm", range(1, 12)),
        ("feed-forward", range(3, 10)),
        ("feed-forward-pos", range(4, 9)),
    ],
)
def test_a_word_reaches_the_scores_that_it_should(rng, tagger, reached):
    sizes = SIZES._replace(units=32, hidden=32)
    shapes = Network.shapes(tagger, sizes, 6, 6, 3)
    network = Network(tagger, sizes, {name: 0.6 * rng.standard_normal(shape) for name, shape in shapes.items()})
    features, lengths = random_features(tagger, rng, 14), np.array([1, 11, 2])
    before = network(features, lengths)[0].supertags
    features[6, 0] = (features[6, 0] + 1) % 6
    assert np.flatnonzero((network(features, lengths)[0].supertags != before).any(1)).tolist() == list(reached)


def searched(network, x, feed):
    model = network.tag_model
    return model.search(model.context(x)[0], Ragged.of(LENGTHS), feed)


def sentences(rows):
    return np.split(rows, np.cumsum(LENGTHS)[:-1])


@pytest.mark.parametrize("seed", range(6))
def test_a_wide_beam_equals_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    network, x = random_network("g-train", rng, 3), rng.standard_normal((8, 5))
    network.parameters["history.embeddings"].value *= 5  # so that the history matters
    forced = np.where(np.arange(8) == seed, seed % 3, -1)
    history, logits = searched(network, x, Feed(27, 1, forced))

    def score(rows, tags):
        return naive.tag_model(network.arrays(), rows, np.eye(3)[list(tags)])[range(len(tags)), tags].sum()

    expected = [
        max(product(*([tag] if tag >= 0 else range(3) for tag in given)), key=lambda tags: score(rows, tags))
        for rows, given in zip(sentences(x), sentences(forced), strict=True)
    ]
    assert history.tags[:, 0].tolist() == logits.argmax(1).tolist() == [tag for tags in expected for tag in tags]


@pytest.mark.parametrize("mixture", [1, 5, 9])
def test_a_beam_of_one_feeds_each_word_the_best_tags_of_the_last(rng, mixture):
    network, x = random_network("ss-train-5", rng), rng.standard_normal((8, 5))
    expected = []
    for rows in sentences(x):
        history = np.zeros((len(rows), 6))
        for at in range(len(rows)):
            expected.append(naive.tag_model(network.arrays(), rows, history)[at])
            best = np.argsort(-expected[-1])[:mixture]
            history[at, best] = np.exp(expected[-1][best]) / np.exp(expected[-1][best]).sum()
    np.testing.assert_allclose(naive.log_softmax(searched(network, x, Feed(1, mixture))[1]), expected, atol=1e-4)


def test_training_scores_a_history_as_the_search_does(rng):
    network, features = random_network("ss-train-5", rng), random_features("ss-train-5", rng, 8)
    feed = Feed(1, 5, np.array([-1, 2, -1, -1, 0, 1, -1, -1]))
    trained, found = (network(features, LENGTHS, 0.0, each, feed)[0].supertags for each in (rng, None))
    np.testing.assert_allclose(trained, found, atol=1e-9)


def test_the_gold_tag_is_fed_less_as_training_goes_on():
    assert [gold_chance(epoch, 5) for epoch in (0, 5, 10**6)] == pytest.approx([5 / 6, 5 / (5 + np.e), 0])


def test_the_papers_word_features():
    assert SCHEMES["words"]("B52s") == ["w b@@s"]
    assert SCHEMES["supertag-window"]("Running") == ["w running", "2 ng", "c A"]
    assert SCHEMES["pos-window"]("McCoy-22s") == ["w mccoy-@@s", "c AaAa*9a", "2 @s", "3 @@s", "p mc"]


@pytest.mark.parametrize("tagger", KINDS)
def test_each_tagger_learns_saves_and_parses(corpus, tmp_path, tagger):
    ccgnum.train(corpus, tmp_path / "m", settings=replace(TINY, tagger=tagger))
    parser = ccgnum.load(tmp_path / "m")
    report = ccgnum.evaluate(parser, corpus)
    assert (parser.model.network.tagger, report["coverage"]) == (tagger, 100)
    assert min(report["supertag_accuracy"], report["pos_accuracy"]) > 95
    tokens = [parse.tokens for parse in corpus]
    assert [parse.score for parse in parser.parse_many(tokens)] == [parser.parse(each).score for each in tokens]


def test_a_given_supertag_enters_the_history(corpus, tmp_path):
    parser = Parser(ccgnum.train(corpus, tmp_path / "m", settings=replace(TINY, tagger="g-train", epochs=1)))
    plain = Sentence.of(["Kim", "sleeps"])
    for search in ("greedy", "beam", "mixture"):
        free, held = (
            parser.using(tag_search=search).tag(each, 1e-6) for each in (plain, plain._replace(supertags=[".", ""]))
        )
        assert held.supertags[0] == "." != free.supertags[0]
        assert held.alternatives[1] != free.alternatives[1]


def test_a_tag_search_needs_a_tag_language_model(parser):
    with pytest.raises(CcgnumError, match="this model's tagger is bi-lstm"):
        parser.using(tag_search="beam")
