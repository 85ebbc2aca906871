from random import Random

import pytest
from samples import CONSTRUCTIONS
from trees import as_conllu, converted, links

from ccgnum import Category
from ccgnum.formats import conllu
from ccgnum.grammar.rules import Origin, Rule, identify, normal_form
from ccgnum.models.headlines import headlines
from ccgnum.models.questions import questions
from ccgnum.treebank import ud
from ccgnum.treebank.conversion import Tally, convert


def origin(tree):
    """How a tree was built, having checked that each step is a rule's, in normal form."""
    if not tree.children:
        return Origin.PLAIN
    assert identify(tree.category, *(child.category for child in tree.children)) == tree.rule != Rule.UNKNOWN
    result = normal_form(tree.rule, *map(origin, tree.children))
    assert result is not None
    return result


@pytest.mark.parametrize("reader", ["penn", "ud"])
@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_construction_has_ccgbanks_categories_and_dependencies(name, reader):
    case, tally = CONSTRUCTIONS[name], Tally()
    parse = converted(case[reader], tally)
    assert parse, tally
    assert parse.supertags == [Category(tag.replace("V", r"(S\NP)")) for tag in case["tags"].split()]
    assert links(parse) >= set(case["links"].split())
    assert not links(parse) & set(case.get("not", "").split())
    origin(parse.tree)


@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_the_two_readers_agree(name):
    penn, universal = (converted(CONSTRUCTIONS[name][reader]) for reader in ("penn", "ud"))
    assert (penn.tokens, penn.steps) == (universal.tokens, universal.steps)


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ("(X (. !))", "no words"),
        ("(S (NP-SBJ (PRP I)) (VP (VBP like) (NP (-NONE- *T*-1))))", "gap without a filler"),
        (
            "(S (S (NP-SBJ-1 (PRP I)) (VP (VBD ate) (NP-2 (NN fish)))) (CC and) (S (NP=1 (PRP you)) (NP=2 (NN rice))))",
            "gapping",
        ),
        ("a/DT/det/2 b/NN/obj/1 c/VB/root/0", "not a tree"),
    ],
)
def test_failures_are_counted_by_cause(tree, cause):
    tally = Tally()
    assert converted(tree, tally) is None
    assert tally.failures == {cause: 1}


def test_ud_without_penn_tags_converts_from_universal_ones():
    rows = [
        "1\tDogs\tdog\tNOUN\t_\t_\t2\tnsubj\t_\t_",
        "2\tbarked\tbark\tVERB\t_\tTense=Past|VerbForm=Fin\t0\troot\t_\t_",
    ]
    (parse,) = convert(conllu.read(rows, "test"), ud.to_phrase, "test", Tally())
    assert (parse.pos, parse.supertags) == (["NN", "VBD"], ["N", r"S[dcl]\NP"])


def test_questions_made_from_a_statement():
    statement = "The/DT/det/2 river/NN/nsubj/3 runs=run/VBZ/root/0 through/IN/case/5 town/NN/obl/3 ././punct/3"
    ((_, rows),) = conllu.read(as_conllu(statement), "test")
    trees = [(1, question) for seed in range(200) for question in questions(rows, Random(seed))]
    made = {" ".join(parse.tokens): parse for parse in convert(trees, ud.to_phrase, "test", Tally())}
    assert "through.1.town" in links(made["What town does the river run through ?"])
    assert "runs.1.river" in links(made["What river runs through town ?"])


@pytest.mark.parametrize(
    ("statement", "headline"),
    [
        (
            "(S (NP-SBJ (DT The) (NN team)) (VP (VBD tried) (NP (DT a) (NN trick))) (. .))",
            "(S (NP-SBJ (NN team)) (VP (VBZ tries) (NP (NN trick))))",
        ),
        (
            "(S (NP-SBJ (DT A) (NN man)) (VP (VBD was) (VP (VBN held) (PP-LOC (IN in) (NP (NNP Leeds))))))",
            "(S (NP-SBJ (NN man)) (VP (VBN held) (PP-LOC (IN in) (NP (NNP leeds)))))",
        ),
    ],
)
def test_a_headline_made_from_a_statement(statement, headline):
    (made,) = headlines(converted(statement), {"tried": "try"}, Random(0))
    expected = converted(headline)
    assert ([word.lower() for word in made.tokens], made.pos, made.steps) == (
        expected.tokens,
        expected.pos,
        expected.steps,
    )
