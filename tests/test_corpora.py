"""Floors under the figures in the docs. These need the corpora."""

from collections import Counter

import pytest

import ccgnum
from ccgnum.chart.given_tags import derive_tags
from ccgnum.files import read_lines
from ccgnum.grammar.compiler import compile_grammar
from ccgnum.grammar.usage import SeenRules, Usage
from ccgnum.text.splitter import split_sentences
from ccgnum.text.tokeniser import split_at_spaces
from ccgnum.treebank.conversion import Tally


@pytest.mark.parametrize("name", ["ewt-dev.conllu", "gum-dev.conllu", "craft-dev.ptb", "masc-dev.ptb"])
def test_treebanks_convert_and_are_parsed_well(data, parser, name):
    tally = Tally()
    report = ccgnum.evaluate(parser, ccgnum.read_treebank([data / "treebanks" / f"{name}.xz"], tally=tally))
    assert tally.converted >= 0.96 * tally.total
    assert report["labelled_f1"] >= 85


@pytest.mark.parametrize(
    ("name", "measure", "floor"),
    [
        ("genia.stagged", "supertag_accuracy", 92.5),
        ("questions.stagged", "supertag_accuracy", 91),
        ("geometry.auto", "unlabelled_f1", 89),
    ],
)
def test_accuracy_on_other_peoples_labels(data, parser, name, measure, floor):
    assert ccgnum.evaluate(parser, ccgnum.read_treebank([data / "check" / name]))[measure] >= floor


def test_tables_from_pmb_rederive_its_dev_tags(data):
    train, dev = (list(ccgnum.read_treebank([data / "ccg" / f"pmb3-en-{split}.auto.xz"])) for split in ("train", "dev"))
    usage = Usage()
    for parse in train:
        usage.add(parse.steps)
    grammar = compile_grammar(sorted({tag for parse in train for tag in parse.supertags}), SeenRules(usage))
    assert sum(map(bool, derive_tags(grammar, [parse.supertags for parse in dev]))) >= 0.98 * len(dev)


def test_training_on_pmb_supertags_gives_a_parser(data, tmp_path):
    train, dev = (
        list(ccgnum.read_treebank([data / "ccg" / f"pmb4-en-{split}.conll.xz"])) for split in ("train", "dev")
    )
    model = ccgnum.train(train, tmp_path / "m", settings=ccgnum.Settings(epochs=4))
    report = ccgnum.evaluate(ccgnum.Parser(model), dev)
    assert report["coverage"] >= 97
    assert report["supertag_accuracy"] >= 88


@pytest.mark.parametrize(
    ("name", "read"), [("features.txt", split_sentences), ("news.tokens", lambda lines: map(split_at_spaces, lines))]
)
def test_raw_text_gets_complete_derivations(data, parser, name, read):
    statuses = Counter(parse.status for parse in parser.parse_many(read(read_lines(data / "raw" / f"{name}.xz"))))
    assert statuses["complete"] >= 0.99 * statuses.total()
