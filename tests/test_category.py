import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccgnum import Category, CcgnumError
from ccgnum.grammar.category import atom, functor, unify

atoms = st.builds(atom, st.sampled_from(["S", "NP", "N", "PP"]), st.sampled_from(["", "dcl", "nb"]))
categories = st.recursive(atoms, lambda parts: st.builds(functor, parts, st.sampled_from("/\\"), parts), max_leaves=6)


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        (r"((S\NP))/NP", r"(S\NP)/NP"),
        (r"S\NP/NP", r"(S\NP)/NP"),
        (r"s:dcl\np", r"S[dcl]\NP"),
        ("NP[conj]", "NP[conj]"),
        (r"(S[dcl]\NP)[conj]", r"S[dcl]\NP[conj]"),
        (r"(S[dcl]\NP_1)/NP_2", r"(S[dcl]\NP)/NP"),
        (r"(S[dcl]\NP_8)/(S[b]_9\NP_8:B)_9", r"(S[dcl]\NP)/(S[b]\NP)"),
        (r"S[X]/(S[X]\NP)", r"S/(S\NP)"),
        ("lrb", "LRB"),
        (":", ":"),
    ],
)
def test_prints_in_normal_form(written, normal):
    assert Category(written) == normal


@pytest.mark.parametrize("text", ["", "S/", "/NP", "(S", "S)", "S NP", "S//NP", "()", "S[dcl", "NP(N)", "(" * 5000])
def test_refuses_what_is_not_a_category(text):
    with pytest.raises(CcgnumError):
        Category(text)


@given(categories)
def test_reads_back_what_it_prints(category):
    assert Category(f"({category})") is category
    assert pickle.loads(pickle.dumps(category)) is category


@given(st.text("SNP/\\()[]:_1,", max_size=12))
def test_any_text_is_a_category_or_a_clear_error(text):
    try:
        category = Category(text)
    except CcgnumError as error:
        assert text in str(error)
    else:
        assert Category(f" {category} ") is category


@pytest.mark.parametrize(
    ("first", "second", "values"),
    [
        (r"S\NP", r"S[dcl]\NP", ("dcl", "")),
        ("NP[nb]", "NP", ("", "")),
        ("S[dcl]", "S[b]", None),
        ("NP[thr]", "NP[expl]", None),
        ("S/NP", r"S\NP", None),
        ("S/S", "S[dcl]/S[b]", None),
    ],
)
def test_unification(first, second, values):
    assert unify(Category(first), Category(second)) == values
