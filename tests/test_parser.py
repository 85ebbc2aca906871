from dataclasses import replace
from itertools import count, islice

import numpy as np
import pytest
from trees import links

from ccgnum import CcgnumError, Parser, Scores
from ccgnum.grammar.rules import Rule, identify
from ccgnum.taggers.network import Network

SENTENCES = [
    "Marcel proved completeness.",
    "We ask whether or not it works",
    "Fried and salty food sells",
    "a pot for tea and boiling water",
    "The lid of the jar that she bought in Rome last year broke when I dropped it.",
    "Yes",
    "Which book did the students promise to read?",
]


def test_the_example_of_the_interface(parser):
    parse = parser.parse("Marcel proved completeness.")
    assert parse.supertags == ["N", r"(S[dcl]\NP)/NP", "N", "."]
    assert parse.pos == ["NNP", "VBD", "NN", "."]
    assert parse.dependencies == [(1, r"(S[dcl]\NP)/NP", 1, 0), (1, r"(S[dcl]\NP)/NP", 2, 2)]
    assert (parse.status, parse.tree.category, parse.tree.end) == ("complete", "S[dcl]", 4)


@pytest.mark.parametrize("sentence", SENTENCES)
def test_each_step_can_be_verified(parser, sentence):
    parse = parser.parse(sentence)
    assert parse.status == "complete"
    for node in parse.tree:
        if node.children:
            assert identify(node.category, *(child.category for child in node.children)) == node.rule != Rule.UNKNOWN


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
def test_a_headline_in_any_case_has_its_verb(parser, case):
    parse = parser.parse(case("Council Backs Plan To Close Bridge"))
    assert parse.tree.category == "S[dcl]"
    assert "S[dcl]" in parse.supertags[1]


def test_a_long_range_dependency_from_raw_text(parser):
    assert "buy.2.house" in links(parser.parse("The house that they wanted to buy was sold."))


def test_roots(parser):
    assert parser.parse("Shut the door").tree.category == r"S[b]\NP"
    assert parser.parse("the old man sleeps", root="NP").tree.category == "NP"
    assert parser.parse("very big", root="any").status == "complete"
    with pytest.raises(CcgnumError, match="no category"):
        parser.parse("Shut the door", root="Q")


def test_no_spanning_parse_gives_marked_fragments(parser):
    parse = parser.parse("Dogs bark and cats sleep", root="RRB")
    assert (parse.status, parse.tree.category) == ("fragments", "FRAGMENTS")
    assert [leaf.word for leaf in parse.tree.leaves()] == parse.tokens
    assert "STATUS=fragments" in parse.format("auto")


def test_a_result_depends_on_neither_its_batch_nor_the_jobs(parser):
    alone = {sentence: parser.parse(sentence) for sentence in SENTENCES}
    mixed = list(np.random.default_rng(0).choice(SENTENCES, 700))
    for jobs in (1, 3):
        parses = list(parser.parse_many(map(str, mixed), jobs=jobs))
        assert [parse.id for parse in parses] == list(range(1, 701))
        assert [(p.steps, p.score) for p in parses] == [(alone[each].steps, alone[each].score) for each in mixed]


def test_the_floating_point_path_gives_the_same_parses(parser):
    network = parser.model.network
    exact = Parser(replace(parser.model, network=Network(network.tagger, network.sizes, network.arrays())))
    for sentence in SENTENCES[:2] + SENTENCES[-3:]:
        first, second = parser.parse(sentence), exact.parse(sentence)
        assert (first.steps, first.score) == (second.steps, pytest.approx(second.score, abs=0.3))


def test_parse_many_is_lazy(parser):
    assert len(list(islice(parser.parse_many(f"I saw {n} dogs" for n in count()), 5))) == 5


def test_extremes_get_records_and_spare_their_neighbours(parser):
    long = " and ".join(["the dog saw a cat"] * 40)
    parses = list(parser.parse_many([long, "word " * 100_000, "," * 300, ", " * 250, "", "Dogs bark."]))
    assert [len(parse.supertags) for parse in parses] == [239, 0, 0, 250, 0, 3]
    assert parses[1].reason == "100000 tokens; the limit is 250"
    assert parses[-1].steps == parser.parse("Dogs bark.").steps
    assert all(parse.format("json") and parse.format("deriv") for parse in parses)


def test_tag_gives_every_likely_supertag(parser):
    wide, narrow = (parser.tag("Time flies like an arrow", beta) for beta in (1e-9, 0.05))
    for best, all_tags, likely in zip(wide.supertags, wide.alternatives, narrow.alternatives, strict=True):
        assert sum(probability for _, probability in all_tags) == pytest.approx(1, abs=1e-4)
        assert likely == [each for each in all_tags if each.probability >= 0.05 * all_tags[0].probability]
        assert likely[0].category == best


def test_another_taggers_scores_decide_the_parse(parser):
    categories = ["N", r"(s:dcl\np)/np", r"S[dcl]\NP", "N/N", "Q"]
    likely = np.log([[0.7, 0.1, 0.05, 0.1, 0.05], [0.2, 0.5, 0.1, 0.1, 0.1], [0.6, 0.1, 0.1, 0.1, 0.1]])
    (parse,) = parser.parse_scores([Scores(["x", "y", "z"], categories, likely)])
    assert parse.supertags == ["N", r"(S[dcl]\NP)/NP", "N"]
    left_branching = [[0, 0, 0], [0, 0, 0], [0, -50, 0]]
    (parse,) = parser.parse_scores([Scores(["x", "y", "z"], categories, likely, left_branching)])
    assert (0, 2) in [(node.start, node.end) for node in parse.tree]


@pytest.mark.parametrize(
    ("scores", "message"),
    [([[0.0, 0.0]], "shape"), ([[np.nan]], "NaN")],
)
def test_bad_scores_are_refused(parser, scores, message):
    with pytest.raises(CcgnumError, match=message):
        list(parser.parse_scores([Scores(["x"], ["N"], scores)]))
