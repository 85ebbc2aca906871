"""Past a limit, a sentence gets a record that says so, and its neighbours are unharmed."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from samples import INPUTS, WRITTEN, conllu, samples, written

import ccgnum
from ccgnum import CcgnumError, Scores
from ccgnum.chart import viterbi
from ccgnum.decoders import beams
from ccgnum.files import MAX_LINE
from ccgnum.formats import auto, records
from ccgnum.formats.names import OUTPUTS
from ccgnum.text.splitter import split_sentences


def outcomes(result):
    return [(r["status"], r.get("reason"), r["supertags"]) for r in map(json.loads, result.stdout.splitlines())]


def check_refusal(run, command, name, text, reason):
    """Of `text`, between two copies of a good file."""
    Path(name).write_text(good := samples()[name], "utf-8")
    expected = outcomes(run(*command, name, "-f", "json"))
    Path(name).write_text(f"{good}\n{text}\n\n{good}", "utf-8")
    result = run(*command, name, "-f", "json")
    found = outcomes(result)
    status, said, supertags = found.pop(len(expected))
    assert (status, supertags, found) == ("skipped", [], 2 * expected)
    assert reason in said and "skipped: 1" in result.stderr


def row(words):
    return conllu([" ".join(f"{word}/NN/root/0" for word in words)])


@pytest.mark.parametrize(
    ("kind", "text", "reason"),
    [
        *((kind, "a " * 100_000, "100000 tokens; the limit is 250") for kind in ("text", "lines", "tokens")),
        ("text", ", " * 300, "300 tokens"),
        ("lines", "a" * 50_001, "50001 characters; the limit is 50000"),
        ("tagged", "[ a|DT ] " * 30_000, "30000 tokens"),
        ("tagged", "a|DT|" + "N/" * 300 + "N", "characters in a category; the limit is 400"),
        ("tagged", "a|DT|Q", "the model has no supertag Q"),
        ("conllu", row("a" * 251), "251 tokens"),
        ("scores", json.dumps({"tokens": ["a"] * 251, "supertags": []}), "251 tokens"),
        ("scores", '{"tokens": ["a"], "supertags": [{"Q": 0}]}', "none of the supertags for 'a'"),
        *((kind, None, "a line of more than 10000000 characters") for kind in INPUTS if kind != "conllu"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_sentence_past_a_limit(run, kind, text, reason):
    check_refusal(run, ["parse", "-i", kind], kind, text or "Go on. " * (MAX_LINE // 3), reason)


def chain(words, unary=0, tag="N/N"):
    """An AUTO tree that branches to the right."""
    inner = "(<T N 0 1> " * unary + "(<L N NN NN a N>)" + " )" * unary
    return f"(<T N 1 2> (<L {tag} JJ JJ a {tag}>) " * (words - 1) + inner + " )" * (words - 1)


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.auto", chain(1001), "1001 words; the limit is 1000"),
        ("a.auto", chain(1, 100_000), "100001 levels in a derivation; the limit is 500"),
        ("a.auto", chain(2, tag="(" * 5000 + "N" + ")" * 5000), "characters in a category"),
        ("a.auto", chain(2, tag="N/" * 150 + "N"), "characters in a category"),
        ("a.stagged", "a|DT|" + "N/" * 300 + "N", "characters in a category"),
        ("a.conll", "a\t_\t_\t_\t" + "n/" * 300 + "n", "characters in a category"),
        ("a.pl", "ccg(7, t(" + "(" * 5000 + "n" + ")" * 5000 + ", a)).", "nested too deeply"),
        ("a.json", '{"trees": [' + '{"category": "N", "children": [' * 5000 + "]}" * 5001, "500 levels"),
        ("a.mrg", "(S " * 30_000 + "(NN a)" + ")" * 30_000, "30001 levels in a tree; the limit is 100"),
        ("a.mrg", "(NP " + "(NN a) " * 1001 + ")", "1001 words"),
        ("a.mrg", "(VP (VB go) " + "(ADVP " * 60 + "(RB a)" + " (RB b))" * 60 + ")", "characters in a category"),
        ("a.conllu", row("a" * 1001), "1001 words"),
        ("a.conllu", conllu([" ".join(f"a/NN/nmod/{at}" for at in range(300))]), "300 levels in a tree"),
        ("a.conllu", conllu(["go/VB/root/0" + " a/NN/obj/1" * 150]), "characters in a category"),
        *((name, None, "a line of more than") for name in ("a.auto", "a.json", "a.stagged")),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_tree_past_a_limit(run, name, text, reason):
    check_refusal(run, ["convert"], name, text or "(" * (MAX_LINE + 1), reason)


@pytest.mark.parametrize("format", [name for name in WRITTEN if name != "supertags"])
def test_the_deepest_derivation_reads_back_and_one_deeper_is_skipped(run, monkeypatch, format):
    with monkeypatch.context() as patch:
        patch.setattr(records, "MAX_DEPTH", 600)
        parses = list(auto.read(["ID=1", chain(500), "ID=2", chain(501), "ID=3", chain(2)], "test"))
    Path(WRITTEN[format]).write_text(written(parses, format))
    assert [parse.steps for parse in ccgnum.read_treebank([WRITTEN[format]])] == [parses[0].steps, [], parses[2].steps]


@pytest.mark.parametrize("format", OUTPUTS)
def test_the_deepest_derivation_can_be_written(format):
    (parse,) = auto.read([chain(500)], "test")
    text = parse.format(format)
    assert parse.status == "complete" and (text.count("a") >= 500 or "the logical form is too large" in text)


def test_a_line_of_just_the_limit_is_read_and_a_longer_one_is_named_where_it_cannot_be_skipped(run):
    assert "STATUS=complete" in run("parse", input="Go.".ljust(MAX_LINE) + "\n").stdout
    Path("a.xml").write_text("<candc>\n" + " " * (MAX_LINE + 1))
    assert "a.xml:2: a line of more than" in run("convert", "a.xml", status=1).stderr


@pytest.mark.parametrize("unit", ["a,", ". ", "🇬🇧", "\u0301", "'", "www.", "a@", "n't", "1.", '." '])
def test_a_long_run_of_anything_is_split_without_hanging(unit):
    text = "Well " + unit * 100_000 + " then"
    assert "".join(token for each in split_sentences([text]) for token in each.tokens) == text.replace(" ", "")


@pytest.mark.parametrize("decoder", ["viterbi", "ast", "dd"])
def test_a_full_chart_gives_fragments_and_says_why(parser, monkeypatch, decoder):
    monkeypatch.setattr(viterbi, "MAX_ITEMS", 0)
    monkeypatch.setattr(beams, "MAX_ITEMS", 0)
    parse = parser.using(decoder=decoder).parse("The dog that Kim saw barks.")
    assert (parse.status, parse.reason) == ("fragments", "the search met the limit on its chart")
    assert [leaf.word for leaf in parse.tree.leaves()] == parse.tokens
    assert next(auto.read(parse.format("auto").splitlines(), "test")).reason == parse.reason


@pytest.mark.parametrize("decoder", ["viterbi", "astar"])
def test_scores_that_leave_everything_open_meet_the_charts_limit(parser, decoder):
    parser, tags = parser.using(decoder=decoder), parser.model.grammar.tags[:32]
    (parse,) = parser.parse_scores([Scores(["a"] * 250, tags, np.zeros((250, 32)), np.zeros((250, 250)))])
    assert (len(parse.supertags), parse.reason) == (250, "the search met the limit on its chart")


def test_an_nbest_list_that_a_full_forest_cuts_short_says_so(parser, monkeypatch):
    parser, text = parser.using(nbest=100), "Kim saw the dog in the park with a telescope."
    whole = parser.parse(text)
    monkeypatch.setattr("ccgnum.decoders.decoder.Forester", partial(beams.Forester, limit=100))
    cut = parser.parse(text)
    assert (len(whole.runners_up), whole.reason) == (99, "") and "cut this list short" in cut.reason
    scores = [each.score for each in cut.runners_up]
    assert 0 < len(scores) < 99 and scores == pytest.approx([each.score for each in whole.runners_up[: len(scores)]])


def test_the_longest_nbest_list_and_one_longer(parser, run):
    best = parser.using(nbest=1000).parse(" and ".join(["the dog saw a cat in the park"] * 5))
    scores = [each.score for each in (best, *best.runners_up)]
    assert len(scores) == 1000 and np.diff(scores).max() < 1e-6
    assert "1<=x<=1000" in run("parse", "--nbest", 1001, status=2).stderr


def test_the_api_skips_what_is_not_text_and_refuses_a_supertag_that_it_is_given_by_name(parser):
    assert "surrogate" in parser.using(decoder="bp").parse("caf\udce9 opens").format("json")
    with pytest.raises(CcgnumError, match="no supertag Q"):
        parser.parse("Go", supertags={0: "Q"})
