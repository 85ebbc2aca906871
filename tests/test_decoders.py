"""The decoders as users meet them, with the shipped model and with trained ones."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import orjson
import pytest
import safetensors.numpy
from trees import links, toy_treebank

import ccgnum
from ccgnum import CcgnumError, Model, Options, Parser, Scores, Settings
from ccgnum.decoders import beams
from ccgnum.grammar.rules import identify
from ccgnum.nn.adam import Adam
from ccgnum.options import DECODERS
from ccgnum.text.sentence import Sentence
from ccgnum.training import descent
from ccgnum.training.settings import LOSSES

TEXTS = [
    "Kim bought and ate apples.",
    "The woman whom Kim persuaded to leave saw a man with a telescope, a dog and two cats.",
    "Yes",
    "",
    "a " * 251,
]
SEARCHES = [{"decoder": name} for name in DECODERS] + [{"decoder": name, "beam": "reverse"} for name in ("bp", "dd")]
TINY = Settings(epochs=4, embedding=16, states=8, units=32, hidden=32, learning_rate=0.01, dropout=0.1, passes=2)


@pytest.mark.parametrize("options", SEARCHES, ids=str)
def test_each_decoder_gives_sound_derivations_whatever_the_batch(parser, options):
    parser = parser.using(**options)
    parses = list(parser.parse_many(TEXTS, jobs=2))
    assert [parse.status for parse in parses] == ["complete"] * 3 + ["skipped"] * 2
    assert links(parses[0]) == {f"{v}.{x}" for v in ("bought", "ate") for x in ("1.Kim", "2.apples")}
    for parse in parses[:3]:
        assert all(identify(n.category, *(c.category for c in n.children)) == n.rule for n in parse.tree if n.children)
        assert parse.certified is (True if options["decoder"] == "dd" else None)
    assert [replace(parse, id=1) for parse in parses] == [parser.parse(text) for text in TEXTS]


@pytest.mark.parametrize("decoder", DECODERS)
def test_each_decoder_keeps_to_roots_and_given_tags_and_falls_back_on_fragments(parser, decoder):
    parser, words = parser.using(decoder=decoder), Sentence.of(["the", "old", "man", "sleeps"])
    assert parser.parse(words, root="NP").tree.category == "NP"
    assert parser.parse(words._replace(supertags=["", "N", "", ""])).supertags[1] == "N"
    assert parser.parse(words._replace(supertags=["NP[nb]/N"] * 4)).status == "fragments"
    scores = Scores(["Dogs", "bark"], ["N", r"S[dcl]\NP"], [[0, -9], [-9, 0]])
    assert links(next(parser.parse_scores([scores]))) == {"bark.1.Dogs"}


def test_a_forest_that_cannot_fit_gives_the_default_decoders_parse(parser, monkeypatch):
    monkeypatch.setattr(beams.Forester.__init__, "__defaults__", (3,))
    for options in ({"decoder": "bp"}, {"nbest": 3}):
        parse = parser.using(**options).parse(TEXTS[1])
        assert "no forest is within the limit" in parse.reason and replace(parse, reason="") == parser.parse(TEXTS[1])


def test_a_looser_beam_lets_in_more_supertags(parser):
    beams = [{"decoder": "ast"}, {"decoder": "ast", "first_beta": 0.002}, {"decoder": "reverse"}]
    counts = [sum(map(len, parser.using(**options).analyses(TEXTS[1]).supertags)) for options in beams]
    assert counts[0] < counts[1] <= counts[2]


def test_nbest_is_exact_whatever_the_first_margin(parser):
    lists = [parser.using(nbest=40, margin=margin).parse(TEXTS[0]) for margin in (0.1, 9, 25)]
    scores = [[each.score for each in (best, *best.runners_up)] for best in lists]
    assert scores[0] == pytest.approx(scores[2], abs=1e-3) and scores[1] == pytest.approx(scores[2], abs=1e-3)
    assert scores[1] == sorted(scores[1], reverse=True) and scores[1][0] == pytest.approx(
        parser.parse(TEXTS[0]).score, abs=1e-3
    )
    assert len(scores[1]) == 40


@pytest.mark.parametrize("options", [{}, {"decoder": "bp", "beam": "reverse", "margin": 15}], ids=str)
def test_no_two_of_the_best_have_the_same_supertags_and_dependencies(parser, options):
    best = parser.using(nbest=10, **options).parse("the lid of the jar broke")
    parses = [best, *best.runners_up]
    assert len({(*each.supertags, *each.dependencies) for each in parses}) == len(parses) > (1 if options else 9)
    assert 0.9 < sum(each.probability for each in parses) < 1 + 1e-9


@pytest.mark.parametrize("decoder", ["viterbi", "reverse", "bp"])
def test_marginals_add_up(parser, decoder):
    analyses = parser.using(decoder=decoder).analyses(TEXTS[1])
    size = len(analyses.tokens)
    assert [sum(chance for _, chance in choices) for choices in analyses.supertags] == pytest.approx([1] * size)
    assert analyses.spans[0, size] == pytest.approx(1)
    assert sum(analyses.spans.values()) == pytest.approx(2 * size - 1)
    (best,) = analyses.best()
    assert all(best.probability <= analyses.dependencies[each] + 1e-9 <= 1 + 2e-9 for each in best.dependencies)


def test_a_span_has_categories_even_if_no_likely_parse_uses_it(parser):
    analyses = parser.analyses(TEXTS[0])
    assert analyses.categories(1, 5)[0] == r"S[dcl]\NP"
    assert "S[dcl]/NP" in analyses.categories(0, 2)
    assert analyses.spans.get((0, 2), 0) < 0.01
    with pytest.raises(CcgnumError, match="no span"):
        analyses.categories(2, 9)


@pytest.mark.parametrize(
    "options", [{"decoder": "x"}, {"nbest": 0}, {"nbest": 1.5}, {"margin": math.nan}, {"decoder": "dd", "nbest": 2}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(CcgnumError):
        Options(**options)


def test_the_commands_options(run):
    def records(*options):
        return [*map(orjson.loads, run("parse", "-f", "json", *options, input=" ".join(TEXTS[:2])).stdout.splitlines())]

    assert [(each["id"], each["rank"]) for each in records("--nbest", 2)] == [(1, 1), (1, 2), (2, 1), (2, 2)]
    assert [each["rank"] for each in records("--nbest", 2, "--decoder", "bp", "--beam", "reverse")] == [1, 2] * 2
    assert records("--decoder", "dd", "--iterations", 500, "--parser-weight", 0.4)[0]["certified"] is True
    assert "certified" not in records()[0]
    run("parse", "-n", 2, "-o", "two.auto", input=TEXTS[0])
    assert "RANK=2" in (text := Path("two.auto").read_text()) and run("convert", "two.auto").stdout == text
    Path("toy.mrg").write_text(toy_treebank())
    report = orjson.loads(run("eval", "toy.mrg", "--json", "--oracle", "--decoder", "dd").stdout)
    assert report["oracle_f1"] >= report["labelled_f1"] > 90 and report["certified"] == 100


@pytest.fixture(scope="module")
def sparse(corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "sparse.ccgnum"
    ccgnum.train(corpus, path, settings=replace(TINY, tagger="sparse"))
    return path


@pytest.mark.parametrize("decoder", DECODERS)
def test_a_sparse_model_works_with_each_decoder(corpus, sparse, decoder):
    assert ccgnum.evaluate(ccgnum.load(sparse, decoder=decoder), corpus)["labelled_f1"] == 100
    assert [path.name for path in sparse.parent.iterdir()] == [sparse.name]


@pytest.mark.parametrize("loss", LOSSES)
def test_each_loss_trains_a_parser_and_leaves_the_network_alone(corpus, tmp_path, loss):
    old = Model.load(Path(__file__).parent / "models" / "format-1.ccgnum")
    new = ccgnum.train(corpus, tmp_path / "m", settings=replace(TINY, epochs=0, loss=(loss,)), init=old)
    assert all(np.array_equal(array, new.network.arrays()[name]) for name, array in old.network.arrays().items())
    assert new.chain.stored.any() and new.parser.stored[5:].any()
    assert ccgnum.evaluate(Parser(new, Options(decoder="bp")), corpus)["labelled_f1"] == 100


def test_a_run_that_is_interrupted_in_a_late_stage_resumes_to_the_same_model(corpus, sparse, tmp_path, monkeypatch):
    step, said = Adam.step, []

    def interrupted(self, gradients, rate, number):
        if said[-1].startswith("training the log-linear parser") and number == 9:
            raise KeyboardInterrupt
        return step(self, gradients, rate, number)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Adam, "step", interrupted)
        patch.setattr(descent, "_CHECKPOINT_SECONDS", 0)
        ccgnum.train(corpus, tmp_path / "m", settings=replace(TINY, tagger="sparse"), report=said.append)
    said.clear()
    ccgnum.train(corpus, tmp_path / "m", settings=replace(TINY, tagger="sparse"), report=said.append, jobs=1)
    assert sum(message.startswith("epoch") for message in said) == TINY.passes
    assert (tmp_path / "m").read_bytes() == sparse.read_bytes()


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("chain", lambda array: array[1:]),
        ("parser", lambda array: array[:3]),
        ("parser", lambda array: array + np.nan),
        ("sparse.tags", lambda array: array + 99),
        ("sparse.first", lambda array: array[::-1].copy()),
        ("sparse.counts", lambda array: array[1:]),
    ],
)
def test_altered_log_linear_tables_are_refused(sparse, tmp_path, name, change):
    tensors = safetensors.numpy.load_file(sparse)
    safetensors.numpy.save_file({**tensors, name: change(tensors[name])}, tmp_path / "m", {"ccgnum": "2"})
    with pytest.raises(CcgnumError, match="damaged"):
        ccgnum.load(tmp_path / "m")
