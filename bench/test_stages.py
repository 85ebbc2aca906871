"""Each stage by itself, on one core."""

from dataclasses import replace

import pytest

import ccgnum
from ccgnum.chart.scores import regrets
from ccgnum.chart.viterbi import decode
from ccgnum.formats.writers import render
from ccgnum.model import SHIPPED
from ccgnum.taggers.vocabulary import Vocabulary
from ccgnum.text.splitter import split_sentences


@pytest.fixture(scope="module")
def parses(parser, lines):
    return list(parser.parse_many(lines))


def test_load(measure):
    assert measure(lambda: ccgnum.load().model.grammar.tables(), 1, "models").binary.any()


def test_split_and_tokenise(measure, lines):
    assert len(measure(lambda: list(split_sentences(lines)), len(lines))) > 0.9 * len(lines)


def test_features_of_new_words(measure, parser, lines):
    words = " ".join(lines).split()
    names = parser.model.vocabulary.names
    assert len(measure(lambda: Vocabulary(names).encode(words), len(lines))) == len(words)


@pytest.mark.parametrize("model", SHIPPED)
def test_network(measure, model, batches, lines):
    network = ccgnum.Model.load(model).network  # the two have one vocabulary
    assert measure(lambda: sum(len(network(*batch)[0].pos) for batch in batches), len(lines)) > len(lines)


def test_decoder(measure, parser, scored, lines):
    tables = parser.model.grammar.tables()

    def run():
        return [each for x, lengths in scored for each in decode(tables, regrets(x.supertags, x.attachments), lengths)]

    assert len(measure(run, len(lines))) == len(lines)


def test_dependencies(measure, parses):
    assert measure(lambda: sum(len(replace(parse).dependencies) for parse in parses), len(parses)) > len(parses)


def test_auto_writer(measure, parses):
    assert measure(lambda: render(parses, "auto"), len(parses))


@pytest.mark.parametrize("name", ["ewt-dev.conllu", "masc-dev.ptb"])
def test_convert(measure, data, name):
    def run():
        return list(ccgnum.read_treebank([data / "treebanks" / f"{name}.xz"]))

    assert measure(run, len(run()), rounds=3, warm=False)
