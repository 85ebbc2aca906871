"""The searches of a tag language model, through `tag_many` on one core."""

from itertools import islice

import pytest

import ccgnum


@pytest.fixture(scope="module")
def tagger(data, lines, tmp_path_factory):
    """The time hardly depends on the weights, so one epoch will do."""
    parses = list(islice(ccgnum.read_treebank([data / "treebanks" / "ewt-train.conllu.xz"]), len(lines)))
    settings = ccgnum.Settings(tagger="ss-train-1", epochs=1)
    return ccgnum.Parser(ccgnum.train(parses, tmp_path_factory.mktemp("model") / "m", settings=settings))


@pytest.mark.parametrize("search", ["greedy", "mixture", "beam"])
def test_tag_search(measure, tagger, lines, search):
    parser, sentences = tagger.using(tag_search=search), [line.split() for line in lines]
    assert len(measure(lambda: list(parser.tag_many(sentences, jobs=1)), len(lines), rounds=3)) == len(lines)
