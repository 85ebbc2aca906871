"""What holds for any text."""

import json
from unicodedata import normalize
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import Tree
from nltk.sem.logic import Expression
from samples import WRITTEN, written

import ccgnum
from ccgnum.formats.names import OUTPUTS
from ccgnum.grammar.derivation import depth
from ccgnum.grammar.rules import Rule, combine
from ccgnum.options import DECODERS
from ccgnum.text.escapes import unescape
from ccgnum.text.splitter import split_sentences
from ccgnum.text.tokeniser import CHUNK

WORDS = "the a dog Kim sees gave that who and or , . ? ( ) \" 's not is to of with very quickly sleeping 5 $".split()
awkward = st.text("()<>{}[]\\|&%_#/\"'`$^~;:=*+aé😀", min_size=1, max_size=5)
tokens = st.lists(st.one_of(st.sampled_from(WORDS), awkward), min_size=1, max_size=14)
texts = st.lists(st.one_of(st.sampled_from([*WORDS, " ", " ", "\n", "\n\n"]), st.text(max_size=4))).map(" ".join)


@given(texts)
def test_each_word_comes_out_once_and_in_order(parser, text):
    records = [json.loads(parse.format("json")) for parse in parser.parse_text(text, jobs=1)]
    assert "".join(word for record in records for word in record["tokens"]) == "".join(CHUNK.findall(text))
    for record in records:
        leaves, stack = [], record["trees"][::-1]
        while stack:
            node = stack.pop()
            stack += node.get("children", [])[::-1]
            leaves += [node["word"]] if "word" in node else []
        assert leaves == record["tokens"] == [record["text"][start:end] for start, end in record["offsets"]]


@given(st.text("éÉñaAn't.. \n-+#(", max_size=80))
def test_decomposed_accents_move_no_boundary(text):
    composed, decomposed = (
        [
            [normalize("NFC", token) for token in each.tokens]
            for each in split_sentences(normalize(form, text).split("\n"))
        ]
        for form in ("NFC", "NFD")
    )
    assert composed == decomposed


@pytest.mark.parametrize("decoder", DECODERS)
@given(tokens)
def test_every_derivation_verifies(parser, decoder, words):
    """Each step is a combinator's, or a change of type that the model's treebank has."""
    best = parser.using(decoder=decoder, nbest=None if decoder == "dd" else 3).parse(words)
    changes = {(result, *children) for result, *children in parser.model.usage.instances}
    for parse in (best, *best.runners_up):
        assert [leaf.word for tree in parse.trees for leaf in tree.leaves()] == words
        assert (len(parse.trees) == 1 or parse.status == "fragments") and depth(parse.steps) < 4 * len(words) + 2
        for node in (node for tree in parse.trees for node in tree if node.children):
            below = [child.category for child in node.children]
            if len(below) == 1:
                assert {(node.category, *below), (node.category, below[0].name)} & changes
            elif node.rule in (Rule.LEFT_TYPE_CHANGING, Rule.RIGHT_TYPE_CHANGING):
                assert (node.category, *below) in changes
            else:
                assert (node.rule, node.category) in combine(*below)
    readings = [(*parse.supertags, *parse.dependencies) for parse in (best, *best.runners_up)]
    assert len(set(readings)) == len(readings)


@pytest.mark.parametrize("format", WRITTEN)
@given(tokens, st.booleans())
def test_a_format_with_a_reader_reads_back(parser, tmp_path, format, words, in_fragments):
    parse = parser.parse(words, root="conj" if in_fragments else None)
    (path := tmp_path / WRITTEN[format]).write_text(written([parse], format), "utf-8")
    (back,) = ccgnum.read_treebank([path])
    assert (back.tokens, back.pos, back.supertags) == (words, parse.pos, parse.supertags)
    if format != "supertags":
        assert (back.status, back.dependencies) == (parse.status, parse.dependencies)
        assert back.format(format).count("\n") == parse.format(format).count("\n")


def _unescaped(words):
    return [unescape(word) for word in words]


def _bold(markup):
    return [text.text for text in ElementTree.fromstring(markup).iter() if text.get("font-weight")]


def _from_brackets(text):
    return _unescaped(Tree.fromstring(text.split("\n")[1], node_pattern=r"\S+", leaf_pattern=r"[^\s()]+").leaves())


WORDS_IN = {
    "deriv": lambda text: text.split("\n")[1].split(),
    "deps": lambda text: [
        item.split("|")[0].replace("-BAR-", "|") for item in text.split("\n<c> ")[-1].removeprefix("<c> ").split()
    ],
    "conll": lambda text: _unescaped(row.split("\t")[1] for row in text.split("\n") if "\t" in row),
    "ptb": _from_brackets,
    "svg": _bold,
    "html": lambda text: _bold(text[text.index("<svg") : text.index("</svg>") + 6]),
}


@pytest.mark.parametrize("format", [name for name in OUTPUTS if name not in (*WRITTEN, "latex", "lambda")])
@given(tokens)
def test_another_format_gives_its_words_back(parser, format, words):
    assert WORDS_IN[format](parser.parse(words).format(format)) == words


@given(tokens)
def test_nltk_reads_any_logical_form(parser, words):
    assert Expression.fromstring(parser.parse(words).logical_form()) is not None
