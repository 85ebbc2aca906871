import numpy as np
import pytest
from naive import enumerate_spans

from ccgnum import Category
from ccgnum.grammar.rules import combine, identify


@pytest.mark.parametrize(
    ("left", "right", "rule", "result"),
    [
        (r"(S[dcl]\NP)/NP", "NP", "fa", r"S[dcl]\NP"),
        ("NP[nb]/N", "N", "fa", "NP"),
        ("NP", r"S[dcl]\NP", "ba", "S[dcl]"),
        (r"S[pss]\NP", r"(S\NP)\(S\NP)", "ba", r"S[pss]\NP"),
        (r"S/(S\NP)", r"(S[dcl]\NP)/NP", "fc", "S[dcl]/NP"),
        (r"S[dcl]\NP", r"S\S", "bc", r"S[dcl]\NP"),
        ("S/S", r"S[dcl]\NP", "fx", r"S[dcl]\NP"),
        (r"(S[dcl]\NP)/NP", r"(S\NP)\(S\NP)", "bx", r"(S[dcl]\NP)/NP"),
        (r"(S[dcl]\NP)/(S[b]\NP)", r"((S[b]\NP)/PP)/NP", "gfc", r"((S[dcl]\NP)/PP)/NP"),
        (r"(S[dcl]\NP)\PP", r"S\S", "gbc", r"(S[dcl]\NP)\PP"),
        ("S/S", r"(S[dcl]\NP)/NP", "gfx", r"(S[dcl]\NP)/NP"),
        (r"((S[dcl]\NP)/PP)/NP", r"(S\NP)\(S\NP)", "gbx", r"((S[dcl]\NP)/PP)/NP"),
        ("conj", "NP", "conj", "NP[conj]"),
        ("conj", "NP", "conj", r"NP\NP"),
        ("NP", "NP[conj]", "coord", "NP"),
        ("LQU", "NP", "lp", "NP"),
        ("S[dcl]", ".", "rp", "S[dcl]"),
    ],
)
def test_each_combinator(left, right, rule, result):
    assert (rule, result) in combine(Category(left), Category(right))
    assert identify(Category(result), Category(left), Category(right)) == rule


@pytest.mark.parametrize(
    ("left", "right"), [("NP", "NP"), (r"S[dcl]\NP", "NP"), (r"(S[dcl]\NP)/(S[b]\NP)", r"S[ng]\NP"), ("N", "NP[conj]")]
)
def test_what_does_not_combine(left, right):
    assert combine(Category(left), Category(right)) == ()


@pytest.mark.parametrize(
    ("categories", "rule"),
    [
        ((r"S/(S\NP)", "NP"), "tr"),
        (("NP", "N"), "lex"),
        ((r"(S\NP)\(S\NP)", ",", "NP"), "ltc"),
        (("S/S", "S[dcl]/S[dcl]", ","), "rtc"),
        (("S[dcl]", "NP", "NP"), "unknown"),
    ],
)
def test_names_the_rules_that_are_not_combinators(categories, rule):
    assert identify(*map(Category, categories)) == rule


class Combinators:
    def binary(self, left, right):
        return [(rule, result, 0) for rule, result in combine(left, right)]

    def unary(self, child):
        return []


@pytest.mark.parametrize(("sequence", "readings"), [("A/B B/C C/D D/E E", 1), (r"S/S S S\S", 2), (r"S/S S/S S S\S", 3)])
def test_normal_form_leaves_one_derivation_a_reading(sequence, readings):
    tags = [Category(tag) for tag in sequence.split()]
    scores = np.where(np.eye(len(tags)), 0, -np.inf)
    assert len(enumerate_spans(Combinators(), tags, scores, np.zeros_like(scores))(0, len(tags))) == readings
