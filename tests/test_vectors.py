import naive
import numpy as np
import pytest

import ccgnum
from ccgnum import CcgnumError, Settings
from ccgnum.formats.vectors import Vectors
from ccgnum.taggers import ngram
from ccgnum.training.setup import new_model

GLOVE = "the 0.5 -1e-2\nCat 1 2\n. . . 3 4\n"


@pytest.mark.parametrize(
    "text", [GLOVE, f"3 2\n{GLOVE}", "\ufeff" + GLOVE.replace("\n", " \r\n") + "\r\n", GLOVE.replace("t ", "t\t")]
)
def test_word2vec_and_glove_read_alike(tmp_path, text):
    (tmp_path / "v").write_bytes(text.encode())
    words, values = ccgnum.read_vectors(tmp_path / "v")
    assert words == ["the", "Cat", ". . ."]
    np.testing.assert_allclose(values, [[0.5, -0.01], [1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("text", "message"),
    [("a 1 2\nb 1\n", "v:2: expected"), ("a 1 x\n", "v:1: expected"), ("a nan 1\n", "v:1"), ("0 50\n", "no word")],
)
def test_bad_vectors_are_refused(tmp_path, text, message):
    (tmp_path / "v").write_text(text)
    with pytest.raises(CcgnumError, match=message):
        ccgnum.read_vectors(tmp_path / "v")


def test_vectors_give_words_their_first_rows_even_if_the_treebank_lacks_them(corpus):
    vectors = Vectors(["Cat", "cat", "zebra", "1984"], np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]], np.float32))
    model, _ = new_model(corpus, Settings.paper(states=4), None, print, vectors)
    rows = model.vocabulary.encode(["cat", "Zebra", "2001"])[:, 0]
    assert np.sign(model.network.embeddings.value[rows]).tolist() == [[1, 1], [1, -1], [-1, 1]]


def test_the_language_models_gradients_match_finite_differences(rng, monkeypatch):
    monkeypatch.setattr(ngram, "_UNITS", 4)
    arrays = {name: rng.standard_normal(shape) for name, shape in ngram.NgramModel.shapes(5, 2).items()}
    model, words = ngram.NgramModel(arrays, np.full(5, 0.2)), rng.integers(1, 5, 11, np.int32)
    naive.check_gradients(model.parameters, lambda: model.loss(words, np.array([2, 9]), words[:3], 0.5))


def test_words_that_predict_the_same_words_get_like_vectors(rng, tmp_path):
    groups = [("cat dog fox", "sleeps barks"), ("Paris Rome Oslo", "lies grows"), ("1 two few", "cats dogs")]
    text = [[str(rng.choice(each.split())) for each in groups[at]] for at in rng.integers(3, size=3000)]
    ccgnum.embed(text, tmp_path / "v", size=32, epochs=5)
    words, values = ccgnum.read_vectors(tmp_path / "v")
    values /= np.linalg.norm(values, axis=1, keepdims=True)
    for group in ({"cat", "dog", "fox"}, {"paris", "rome", "oslo"}, {"0", "two", "few"}):
        assert {words[at] for at in np.argsort(-values @ values[words.index(min(group))])[:3]} == group
