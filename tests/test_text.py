import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccgnum.text.features import features
from ccgnum.text.sentence import locate
from ccgnum.text.splitter import split_sentences
from ccgnum.text.tokeniser import CHUNK, tokenise

PROSE = [
    "The committee met on Monday to hear from Mr. Lee, who had come all the way from Leeds with Kim Brown.",
    "It was not a success.",
    '"Why are we here?" asked Dr. Jones, and nobody in the room could give her a good answer.',
    "They left at 5 p.m.",
    "The minutes were sent to London and to the U.S. Senate a week later.",
]


def sentences(text):
    return [" ".join(sentence.text.split()) for sentence in split_sentences(text.splitlines())]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Dogs don't fly.", "Dogs do n't fly ."),
        ("Dogs DON’T fly, I’d've said", "Dogs DO N’T fly , I ’d 've said"),
        ("I cannot, can't, won't; gonna", "I can not , ca n't , wo n't ; gon na"),
        ("the girls' coats and O'Neil's", "the girls ' coats and O'Neil 's"),
        ("Mr. Lee paid $3.50 at 9 a.m. on Jan. 5.", "Mr. Lee paid $ 3.50 at 9 a.m. on Jan. 5 ."),
        ("a well-known U.S.-led plan—pre- and post-war", "a well-known U.S.-led plan — pre- and post-war"),
        ("(1,200.5%) at 10:30 in 1990–95...", "( 1,200.5 % ) at 10:30 in 1990–95 ..."),
        ("See https://a.example/b?c=1, or me@a.example.", "See https://a.example/b?c=1 , or me@a.example ."),
        ("“Yes,” she said 👍🏽👨‍👩‍👧 :)", "“ Yes , ” she said 👍🏽 👨‍👩‍👧 :)"),
        ("cafe\u0301, AT&T and/or No. 5? No.", "cafe\u0301 , AT&T and/or No. 5 ? No ."),
        ("a  b\tc\u00a0d\u200be", "a b c d e"),
        ("(-5 or “.com”) in the '90s, US$5 for C++ #fun", "( -5 or “ .com ” ) in the '90s , US$ 5 for C++ #fun"),
        ("it ended.Then more", "it ended . Then more"),
    ],
)
def test_tokens(text, tokens):
    assert tokenise(text).tokens == tokens.split()


@given(st.text(st.one_of(st.sampled_from("aB1 .,'’\"-\n?n"), st.characters(codec="utf-8")), max_size=60))
def test_every_character_comes_out_once_at_its_offset(text):
    lines = text.split("\n")
    found = list(split_sentences(lines))
    assert "".join(token for each in found for token in each.tokens) == "".join(CHUNK.findall(text))
    for each in found:
        assert [each.text[start:end] for start, end in locate(each.text, each.tokens)] == each.tokens
        assert all(each.tokens)
        assert "\n".join(lines[each.place.line - 1 :])[each.place.column - 1 :].startswith(each.text)


@pytest.mark.parametrize("width", [40, 55, 70, 80, 100, 1000])
def test_wrapping_changes_no_sentence(width):
    assert sentences(textwrap.fill(" ".join(PROSE), width)) == PROSE


def test_a_title_above_a_paragraph():
    assert sentences("A wasted day\n" + textwrap.fill(" ".join(PROSE), 70)) == ["A wasted day", *PROSE]


@pytest.mark.parametrize(
    "lines",
    [
        PROSE,
        ["Dogs bark", "Cats sleep all day", "Kim left"],
        ["the dog barks at the postman every morning", "the cat sleeps on the warm kitchen floor", "birds sing"],
        ["The dog barks at the postman every morning", "Kim sleeps on the warm kitchen floor at noon", "Birds sing."],
        [
            "A long title that runs right up to the margin of the page",
            "The text under it is about just as long as that.",
        ],
        ["We need:", "- two eggs", "- some milk"],
        ["1. Open the box.", "2. Take it out."],
    ],
)
def test_a_sentence_a_line(lines):
    assert sentences("\n".join(lines)) == lines


@pytest.mark.parametrize(
    "parts",
    [
        ["it rained.", "we left."],
        ["He said “Go.”", "She went!", "(Nobody saw.)", "Why?"],
        ["It weighs 5 kg. or so, says J. K. Smith of Acme Inc. in Leeds."],
        ["I waited... and waited.", "Well...", "It came."],
    ],
)
def test_boundaries(parts):
    assert sentences(" ".join(parts)) == parts


@pytest.mark.parametrize(
    ("first", "second"), [("n’t", "n't"), ("“", "``"), ("-LRB-", "("), ("caf\u00e9", "cafe\u0301"), ("ﬁne", "fine")]
)
def test_typography_does_not_reach_the_network(first, second):
    assert features(first) == features(second)
