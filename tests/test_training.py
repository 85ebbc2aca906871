from dataclasses import replace

import numpy as np
import pytest
from trees import converted, links

import ccgnum
from ccgnum import CcgnumError, Model, Parser, Settings
from ccgnum.grammar.derivation import attachments
from ccgnum.nn.adam import Adam
from ccgnum.training import descent
from ccgnum.training.examples import Examples

TINY = Settings(epochs=6, embedding=16, states=8, learning_rate=0.01, dropout=0.1)


@pytest.fixture(scope="module")
def trained(corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "toy.ccgnum"
    ccgnum.train(corpus, path, settings=TINY)
    return path


def test_learns_from_derivations(corpus, trained):
    report = ccgnum.evaluate(ccgnum.load(trained), corpus)
    assert (report["labelled_f1"], report["pos_accuracy"]) == (100, 100)
    assert [path.name for path in trained.parent.iterdir()] == ["toy.ccgnum"]


def test_learns_a_grammar_from_supertags_alone(corpus, tmp_path):
    model = ccgnum.train([replace(parse, steps=[]) for parse in corpus], tmp_path / "m", settings=TINY)
    assert ccgnum.evaluate(Parser(model), corpus)["labelled_f1"] == 100


def test_the_seed_decides_the_model_and_the_jobs_do_not(corpus, trained, tmp_path):
    ccgnum.train(corpus, tmp_path / "same", settings=TINY, jobs=1)
    other = ccgnum.train(corpus, tmp_path / "other", settings=replace(TINY, seed=1))
    assert (tmp_path / "same").read_bytes() == trained.read_bytes()
    assert not np.array_equal(other.network.embeddings.value, Model.load(trained).network.embeddings.value)


def test_an_interrupted_run_resumes_to_the_same_model(corpus, trained, tmp_path, monkeypatch):
    step, path, said = Adam.step, tmp_path / "m", []
    path.write_text("the old model")

    def interrupted(self, gradients, rate, number):
        if number == 70:
            raise KeyboardInterrupt
        return step(self, gradients, rate, number)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Adam, "step", interrupted)
        patch.setattr(descent, "_CHECKPOINT_SECONDS", 0)
        ccgnum.train(corpus, path, settings=TINY)
    assert path.read_text() == "the old model"
    with pytest.raises(CcgnumError, match="other data or options"):
        ccgnum.train(corpus[1:], path, settings=TINY)
    ccgnum.train(corpus, path, settings=TINY, report=said.append)
    assert any(message.startswith("resuming") and message.endswith("epoch 3") for message in said)
    assert path.read_bytes() == trained.read_bytes()


def test_stops_early_when_dev_scores_stall(corpus, tmp_path):
    said = []
    ccgnum.train(corpus, tmp_path / "m", settings=replace(TINY, epochs=40, patience=2), report=said.append)
    assert sum(message.startswith("epoch") for message in said) < 20


def test_fine_tuning_adds_words_and_tags_and_keeps_the_old(corpus, trained, tmp_path):
    new = [converted("(S (NP-SBJ (DT the) (JJ red) (NN fox)) (VP (VBZ sleeps)) (. .))")] * 20
    settings = replace(TINY, learning_rate=0.005, epochs=15)
    parser = Parser(ccgnum.train(new + corpus[::9], tmp_path / "m", settings=settings, init=Model.load(trained)))
    assert "red.1.fox" in links(parser.parse("the red fox sleeps ."))
    assert ccgnum.evaluate(parser, corpus)["labelled_f1"] > 95


def test_a_varied_sentence_keeps_its_labels(corpus, trained):
    examples = Examples(corpus[:1], Model.load(trained))
    batches = (examples.batch(np.array([0]), 1.0, np.random.default_rng(seed)) for seed in range(30))
    whole = tuple(attachments(corpus[0].steps))
    assert {tuple(batch.attachments) for batch in batches} == {whole, whole[:-1]}
