import json

import pytest
from trees import converted, links

from ccgnum import CcgnumError
from ccgnum.formats import auto, conllu, deriv, parg, pmb, ptb, supertags
from ccgnum.formats.inputs import READERS

PROVED = "(S (NP-SBJ (NNP Marcel)) (VP (VBD proved) (NP (NN completeness))))"
# In the manner of CCGbank's own files: co-indexed leaves, NP[nb] on a node, [conj], and a type change at a comma.
CCGBANK_STYLE = r"""ID=doc_0001.1 PARSER=GOLD NUMPARSE=1
(<T S[dcl] 1 2> (<T NP 0 2> (<T NP[nb] 1 2> (<L NP[nb]/N DT DT The NP[nb]_7/N_7>) (<L N NN NN cat N>) ) (<T NP[conj] 1 2> (<L conj CC CC and conj>) (<L NP PRP PRP I NP>) ) ) (<T S[dcl]\NP 0 2> (<L S[dcl]\NP VBD VBD left S[dcl]\NP_3>) (<T (S\NP)\(S\NP) 1 2> (<L , , , , ,>) (<T NP 0 1> (<L N NNP NNP Sam N>) ) ) ) ) 
"""  # noqa: W291


def test_reads_ccgbanks_own_notation():
    (parse,) = auto.read(CCGBANK_STYLE.splitlines(), "test")
    assert parse.id == "doc_0001.1"
    assert [step.rule for step in parse.steps if step.arity] == ["ba", "coord", "fa", "conj", "ba", "ltc", "lex"]
    assert links(parse) == {"The.1.cat", "left.1.cat", "left.1.I"}


def test_coordination_written_as_a_modifier_has_the_same_dependencies():
    (parse,) = auto.read(CCGBANK_STYLE.replace("NP[conj]", r"NP\NP").splitlines(), "test")
    assert links(parse) == {"The.1.cat", "left.1.cat", "left.1.I"}


def test_auto_layout():
    assert converted(PROVED).format("auto").splitlines()[1] == (
        r"(<T S[dcl] 1 2> (<T NP 0 1> (<L N NNP NNP Marcel N>) ) (<T S[dcl]\NP 0 2> "
        r"(<L (S[dcl]\NP)/NP VBD VBD proved (S[dcl]\NP)/NP>) (<T NP 0 1> (<L N NN NN completeness N>) ) ) )"
    )


def test_deriv_layout():
    assert converted(PROVED).format("deriv").splitlines()[1:] == [
        r"Marcel      proved      completeness",
        r"  N     (S[dcl]\NP)/NP       N",
        r"---lex                  ---------lex",
        r"  NP                         NP",
        r"        --------------------------->",
        r"                 S[dcl]\NP",
        r"-----------------------------------<",
        r"               S[dcl]",
    ]


def test_deriv_fits_a_width(parser):
    parse = parser.parse("The theorem that he wanted to prove next was much harder than the first one.")
    lines = deriv.write(parse, width=60).splitlines()
    assert max(map(len, lines)) <= 60
    assert [word for line in lines for word in line.split() if word in parse.tokens[:-1]] == parse.tokens[:-1]


def test_json_tree_and_dependencies():
    record = json.loads(converted(PROVED).format("json"))
    assert record["offsets"] == [[0, 6], [7, 13], [14, 26]]
    assert record["dependencies"] == [
        {"head": 1, "category": r"(S[dcl]\NP)/NP", "slot": 1, "argument": 0},
        {"head": 1, "category": r"(S[dcl]\NP)/NP", "slot": 2, "argument": 2},
    ]
    (tree,) = record["trees"]
    assert (tree["category"], tree["rule"]) == ("S[dcl]", "ba")
    assert tree["children"][0]["children"] == [{"category": "N", "word": "Marcel", "index": 0}]


def test_a_skipped_sentence_reads_back(parser):
    parse = parser.parse("a " * 300)
    (back,) = auto.read(parse.format("auto").splitlines(), "test")
    assert (back.status, back.reason) == ("skipped", parse.reason)


def test_pmb_rows():
    text = "# newdoc id = 1\n# tok:gold\tb\tc\td\tcat:gold\nNew~York\t_\t_\t_\tn\n#\t_\t_\t_\ts:dcl\\np\n\n\nGo\t_\t_\t_\ts:b\\np"
    assert [(p.tokens, p.supertags) for p in pmb.read(text.splitlines(), "test")] == [
        (["New~York", "#"], ["N", r"S[dcl]\NP"]),
        (["Go"], [r"S[b]\NP"]),
    ]


@pytest.mark.parametrize(
    ("reader", "text"),
    [
        (auto, "ID=1\n(<T NP 0 1> (<L N NN NN a N>)"),
        (auto, "ID=1\n(<L N/ NN NN a N/>)"),
        (auto, "ID=1\nhello"),
        (supertags, "a|DT|NP\nb|NN"),
        (pmb, "# comment\nword\tn"),
        (conllu, "# comment\n1 a a X X _ 0 root _ _"),
        (conllu, "# comment\nx\ta\ta\tX\tX\t_\t0\troot\t_\t_"),
        (ptb, "(NP (NN a))\n(NP (NN b)\n"),
        (ptb, "(NP (NN a))\n(NP (NN b)))"),
        (parg, '<s id="1"> 1\n0 1 N/N'),
        ("scores", '\n{"tokens": ["a"]}'),
        ("scores", "\n{"),
    ],
)
def test_bad_input_is_named_by_file_and_line(reader, text):
    with pytest.raises(CcgnumError, match=r"^some\.file:2: "):
        list((READERS.get(reader) or reader.read)(text.splitlines(), "some.file"))
