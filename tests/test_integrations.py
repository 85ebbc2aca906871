"""lambeq, spaCy, NLTK and notebooks; and control over a parse."""

import pickle
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from command import PYTHON
from samples import CONSTRUCTIONS
from trees import converted, links

from ccgnum import CcgnumError
from ccgnum.options import DECODERS

TELESCOPE = "Kim saw the man with the telescope"


def spans(parse):
    return {(node.start, node.end) for node in parse.tree}


@pytest.mark.parametrize("decoder", DECODERS)
def test_required_spans_and_restricted_supertags(parser, decoder):
    parser = parser.using(decoder=decoder)
    assert "with.1.man" in links(parser.parse(TELESCOPE, spans=[(2, 7)]))
    for span in ((1, 4), (0, 2), (3, 5)):
        parse = parser.parse(TELESCOPE, spans=[span])
        assert parse.status == "complete" and span in spans(parse)
    assert parser.parse("Time flies", supertags={1: ["N", "NP"]}).supertags[1] == "N"
    assert parser.parse("Open doors", root=["NP", "PP"]).tree.category == "NP"


def test_control_from_the_command(run):
    def parse(line, *options, status=0):
        return run("parse", "-i", "tagged", "-f", "deps", *options, input=line, status=status)

    assert "with_5 (NP\\NP)/NP 1 man_4" in parse("Kim| saw| [ the| man| with| a| stick| ]").stdout
    assert "flies|NNS|N" in parse("Time| flies|NNS|N+NP").stdout
    assert "Open|JJ|N/N" in parse("Open|JJ doors|", "--root", "NP", "--root", "PP").stdout
    assert "not closed" in parse("[ a|", status=1).stderr
    assert "<stdin>:1: there is no span" in parse("a| [ ]", status=1).stderr


@pytest.mark.parametrize("control", [{"spans": [(0, 3), (2, 5)]}, {"spans": [(0, 9)]}, {"supertags": {7: "N"}}])
def test_impossible_control_is_refused(parser, control):
    with pytest.raises(CcgnumError):
        parser.parse(TELESCOPE, **control)


def test_parsers_and_parses_can_be_pickled_and_shared_among_threads(parser):
    parser = parser.using(decoder="bp")
    texts = [f"{TELESCOPE} {n} times" for n in range(40)] + ["very " * 240 + "good"]
    parses = list(map(parser.parse, texts))
    assert parses[-1].tree and pickle.loads(pickle.dumps(parses)) == parses
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pickle.loads(pickle.dumps(parser)).parse, texts)) == parses


def test_notebooks_and_nltk(parser):
    parse = parser.parse("Dogs bark")
    assert parse._repr_svg_().startswith('<svg xmlns="http://www.w3.org/2000/svg"')
    assert parse.to_nltk().pos() == [("Dogs", "N"), ("bark", parse.supertags[1])]
    assert (parser.parse("").to_nltk(), parser.parse("")._repr_svg_()) == (None, None)


@pytest.mark.parametrize(
    ("blocked", "code", "extra"),
    [
        ("lambeq", "import ccgnum.integrations.lambeq", "lambeq"),
        ("spacy", "import ccgnum.integrations.spacy", "spacy"),
        ("distributed", "import ccgnum.integrations.cluster", "dask"),
        ("nltk", "import ccgnum; ccgnum.Parse([], [], []).to_nltk()", "nltk"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(blocked, code, extra):
    done = subprocess.run([*PYTHON, "-c", f"import sys; sys.modules['{blocked}'] = None; {code}"], capture_output=True)
    assert f"pip install 'ccgnum[{extra}]'".encode() in done.stderr


def test_shell_completion(run, monkeypatch):
    for name, value in {
        "_MAIN_COMPLETE": "bash_complete",
        "COMP_WORDS": "main parse --format ji",
        "COMP_CWORD": "3",
    }.items():
        monkeypatch.setenv(name, value)
    assert run().stdout.split() == ["plain,jigg-xml"]


def test_lambeq():
    lambeq = pytest.importorskip("lambeq")
    from ccgnum.integrations.lambeq import CcgnumParser, to_lambeq

    parser = CcgnumParser(verbose="suppress", device="cpu")
    n, s = lambeq.AtomicType.NOUN, lambeq.AtomicType.SENTENCE
    words = [(box.name, box.cod) for box in parser.sentence2diagram("Alice loves Bob .").boxes[:3]]
    assert words == [("Alice", n), ("loves", n.r @ s @ n.l), ("Bob", n)]
    assert CcgnumParser(root_cats=["NP"]).sentence2diagram(["Open", "doors"], tokenised=True).cod == n
    assert parser.sentences2diagrams(["", "Dogs bark"], suppress_exceptions=True)[0] is None
    with pytest.raises(lambeq.BobcatParseError):
        parser.sentence2tree("a " * 300)
    for name in CONSTRUCTIONS.keys() - {"relative-without-pronoun"}:  # lambeq can't change its type after composition
        parse = converted(CONSTRUCTIONS[name]["penn"])
        assert to_lambeq(parse).to_diagram().boxes
        assert lambeq.CCGBankParser(".").sentence2diagram(parse.format("auto").splitlines()[1]).boxes


@pytest.mark.parametrize("with_sentences", [False, True])
def test_spacy(with_sentences):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    if with_sentences:
        nlp.add_pipe("sentencizer")
    nlp.add_pipe("ccgnum", config={"options": {"nbest": 2}})
    doc, empty = nlp.pipe(["A well-known  dog barks.\n\nKim sleeps.", ""])
    doc = spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert [parse.tokens for parse in doc._.ccg] == ["A well - known dog barks .".split(), ["Kim", "sleeps", "."]]
    assert [token._.supertag for token in doc[-4:]] == [None, "N", r"S[dcl]\NP", "."]
    assert (links(doc[-3:]._.ccg), len(doc[-3:]._.ccg.runners_up), doc[:2]._.ccg, empty._.ccg) == (
        {"sleeps.1.Kim"},
        1,
        None,
        [],
    )
