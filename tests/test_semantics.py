from pathlib import Path

import pytest
from nltk.sem.logic import Expression
from test_conversion import CONSTRUCTIONS
from trees import converted

import ccgnum

READINGS = {
    "Every dog barks.": "all x.(dog(x) -> barks(x))",
    "No student likes a theorem.": "-exists x.(student(x) & exists y.(theorem(y) & likes(x, y)))",
    "Most cats sleep.": r"most(\x.cats(x), \x.sleep(x))",
    "Kim does not sleep.": "-sleep(kim)",
    "Kim, Lee or Sam sleeps.": "sleeps(kim) | sleeps(lee) | sleeps(sam)",
    "Some dog barks and bites.": "exists x.(dog(x) & barks(x) & bites(x))",
    "Kim bought and ate an apple.": "exists x.(apple(x) & bought(kim, x) & ate(kim, x))",
    "Every man who owns a donkey sleeps.": "all x.((man(x) & exists y.(donkey(y) & owns(x, y))) -> sleeps(x))",
    "The book that Kim read is red.": "red(iota x.(book(x) & read(kim, x)))",
    "Kim wants to leave.": "wants(kim, leave(kim))",
    "Kim persuaded Lee to leave.": "persuaded(kim, lee, leave(lee))",
    "Kim promised Lee to leave.": "promised(kim, lee, leave(kim))",
    "Who did Kim see?": r"who(\x.see(kim, x))",
    "Kim's dog runs quickly.": "quickly(runs(iota x.(dog(x) & of(x, kim))))",
    "A very big dog saw New York.": "exists x.(dog(x) & very(big(x)) & saw(x, new_york))",
    "Everyone thinks that nobody left.": "all x.(person(x) -> thinks(x, -exists y.(person(y) & left(y))))",
    "Kim can't swim.": "-can(kim, swim(kim))",
    "I saw X.": "saw(i_, x_)",
}


def test_the_talks_example(run):
    assert (
        run("parse", "-f", "lambda", input="Marcel proved completeness").stdout
        == "ID=1\nproved(marcel, completeness)\n"
    )


@pytest.mark.parametrize(("text", "reading"), READINGS.items())
def test_readings(parser, text, reading):
    assert Expression.fromstring(parser.parse(text).logical_form()) == Expression.fromstring(reading)


@pytest.mark.parametrize(
    ("words", "reading"),
    {
        "men who I think lied": r"\P.(think(i_, lied(men)) & P(men))",
        "men whose dogs bark": r"\P.(bark(iota x.(dogs(x) & of(x, men))) & P(men))",
        "towns in which we met": r"\P.(in(met(we), towns) & P(towns))",
        "dogs some of which bark": r"\P.(of(some_, dogs) & bark(some_) & P(dogs))",
        "I gave Kim tea and Lee milk": "gave(i_, kim, tea) & gave(i_, lee, milk)",
        "It was paid for": "paid(it, for(it))",
        "There are mice": "exists x.mice(x)",
    }.items(),
)
def test_readings_of_treebank_derivations(words, reading):
    (parse,) = (each for case in CONSTRUCTIONS.values() if (each := converted(case["penn"])).tokens == words.split())
    assert Expression.fromstring(parse.logical_form()) == Expression.fromstring(reading)


@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_nltk_reads_each_construction_and_no_variable_is_free(name):
    assert not Expression.fromstring(converted(CONSTRUCTIONS[name]["penn"]).logical_form()).free()


def test_a_noun_phrase_that_modifies_a_verb_phrase_is_not_its_subject(run):
    tree = r"(<T S 1 2> (<L NP NNP NNP Kim NP>) (<T S\NP 0 2> (<L S\NP VBD VBD left S\NP>) (<T (S\NP)\(S\NP) 0 1> (<L NP NNP NNP Monday NP>) ) ) )"
    Path("a.auto").write_text(tree)
    assert run("convert", "a.auto", "-f", "lambda").stdout == "ID=1\nwith(left(kim), monday)\n"


def test_fragments_skipped_sentences_and_forms_that_are_too_large(parser):
    assert (
        parser.parse(["the", "the"], supertags={0: "NP[nb]/N", 1: "NP[nb]/N"}).logical_form().startswith("fragments(")
    )
    assert parser.parse("a " * 300).format("lambda") == "ID=1 skipped 300 tokens; the limit is 250\n"
    clause = "(S (NP-SBJ (NP (PRP you)) (CC and) (NP (PRP I))) (VP (VBP say) {}))"
    tree = "(NP (PRP it))"
    for _ in range(25):
        tree = f"(SBAR (IN that) {clause.format(tree)})"
    assert converted(clause.format(tree)).format("lambda") == "ID=1; the logical form is too large\n"


def test_a_lexicon_overrides_by_word_lemma_and_category(run):
    Path("my.lexicon").write_text(
        "# events\n"
        "* S\\NP \\Q.Q(\\x.exists e.(WORD(e) & (agent(e) = x)))\n"
        "the\t*\t\\N P.exists x.(N(x) & all y.(N(y) -> (x = y)) & P(x))\n"
        "be (S\\NP)/(S\\NP) \\V Q.-V(Q)\n"
    )
    lines = run(
        "parse", "-f", "lambda", "--lexicon", "my.lexicon", input="The king sleeps. Kim is running."
    ).stdout.splitlines()
    russell = "exists x.(king(x) & all y.(king(y) -> (x = y)) & exists e.(sleeps(e) & (agent(e) = x)))"
    expected = [russell, "-exists e.(running(e) & (agent(e) = kim))"]
    assert [*map(Expression.fromstring, lines[1::2])] == [*map(Expression.fromstring, expected)]
    Path("my.lexicon").write_text("\nthe * \\x.(\n")
    with pytest.raises(ccgnum.CcgnumError, match=r"my\.lexicon:2: "):
        ccgnum.read_lexicon("my.lexicon")
