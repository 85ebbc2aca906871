"""Each format against its own reader, and against the program that it is for."""

import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from samples import CONSTRUCTIONS
from trees import converted

import ccgnum
from ccgnum.formats.names import OUTPUTS
from ccgnum.formats.nodes import exported, peer_name
from ccgnum.grammar.derivation import build_trees

READABLE = {"auto": "auto", "auto-extended": "auto", "json": "json", "xml": "xml", "jigg-xml": "xml", "prolog": "pl"}
AWKWARD = (
    r"""<b>it's</b> &amp; "50%" \end{document} a_b^c~#$ [x] (é) 中文 😀 ]]> --> %s \ '' <script>alert(1)</script>"""
)
TAGGED = "\n".join(
    [
        "Kim|NNP and|CC Lee|NNP ,|, who|WP left|VBD ,|, saw|VBD mice|NNS .|.",
        " ".join(f"{word}|NN" for word in AWKWARD.split()),
        "the|DT|NP[nb]/N the|DT|NP[nb]/N",
        "a|DT " * 251,
    ]
)


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name}")


@pytest.fixture
def export(run):
    """Write a sound sentence, an awkward one, fragments and a skipped one, with a runner-up each."""

    def write(format, name):
        run("parse", "-i", "tagged", "-n", 2, "-f", format, "-o", name, input=TAGGED)
        return Path(name)

    return write


@pytest.mark.parametrize("format", READABLE)
def test_a_format_reads_back(run, export, format):
    path, expected = export(format, f"a.{READABLE[format]}"), export("json", "expected.json")

    def facts(source):
        parses = [each for parse in ccgnum.read_treebank([source]) for each in (parse, *parse.runners_up)]
        return [(p.id, p.rank, p.status, p.reason, p.tokens, p.pos, p.steps, p.dependencies) for p in parses]

    assert [row[:3] for row in facts(path)][1::2] == [(1, 2, "complete"), (2, 2, "complete"), (4, 1, "skipped")]
    assert facts(path) == facts(expected)
    clean = path.read_text("utf-8")
    assert run("convert", path, "-f", format).stdout == clean
    path.write_bytes(f"\ufeff\n\n{clean}".replace("\n", "\r\n").encode())
    assert run("convert", path, "-f", format).stdout == clean
    path.write_text("")
    assert run("convert", path).stdout == ""


@pytest.mark.parametrize("format", READABLE)
def test_each_construction_survives_a_format(run, format):
    Path("gold.auto").write_text(
        "".join(converted(case["penn"]).format("auto") + "\n" for case in CONSTRUCTIONS.values())
    )
    run("convert", "gold.auto", "-f", format, "-o", name := f"other.{READABLE[format]}")
    assert run("convert", name).stdout == Path("gold.auto").read_text()


def test_the_meaning_banks_prolog_reads_and_round_trips(run, data):
    source = data / "ccg" / "pmb5-en.pl.xz"
    parses = list(ccgnum.read_treebank([source]))
    assert (len(parses), parses[0].tokens, parses[0].lemmas[1]) == (860, ["Let", "'s", "have", "sushi", "."], "speaker")
    assert sum(step.rule == "unknown" for parse in parses for step in parse.steps) == 1  # a raised NP with two features
    run("convert", source, "-f", "prolog", "-o", "again.pl")
    assert [(p.steps, p.lemmas) for p in ccgnum.read_treebank(["again.pl"])] == [(p.steps, p.lemmas) for p in parses]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '\n{"trees": [{"category": "N"}]}'),
        ("a.json", '\n{"text": "b", "trees": [{"category": "N", "word": "a"}]}'),
        ("a.xml", '<candc>\n<ccg><rule cat="N"/></ccg></candc>'),
        ("a.xml", "<candc>\n</ccg>"),
        ("a.xml", '<root>\n<sentence><ccg root="a"><span id="a" category="N" child="a"/></ccg></sentence></root>'),
        ("a.pl", "\nccg(1, fa(np, t(np/n, 'a')"),
        ("a.pl", "\nccg(1, fa(np))."),
        ("a.auto", "ID=1\n(<T NP lex 0 1> (<L N a a NN XX N>) )"),
    ],
)
def test_a_bad_file_is_named_with_its_line(run, name, text):
    Path(name).write_text(text)
    assert f"{name}:2: " in run("convert", name, status=1).stderr


@pytest.mark.parametrize("format", OUTPUTS)
def test_no_input_and_the_api_give_whole_documents(run, parser, format):
    assert run("parse", "-f", format, input="").exit_code == 0
    if format not in ("json", "html"):  # these two say more in the command: where the sentence is, and other tags
        assert run("parse", "-f", format, input="Dogs bark.").stdout == parser.parse("Dogs bark.").format(format) + "\n"


def test_lemmas(parser):
    assert parser.parse("The mice didn't see London's better leaves.").lemmas[:5] == [
        "the",
        "mouse",
        "do",
        "not",
        "see",
    ]


def depccg_tree(parse):
    depccg = pytest.importorskip("depccg.printer", reason="needs depccg")
    from depccg.cat import Category
    from depccg.tree import ScoredTree, Tree
    from depccg.types import Token

    def build(node):
        category = Category.parse(node.category)
        if not node.children:
            return Tree.make_terminal(
                Token(word=node.word, lemma=parse.lemmas[node.start], pos=node.pos, entity="XX", chunk="XX"), category
            )
        return Tree(category, [*map(build, node.children)], peer_name(node.rule), "", node.head == 0)

    (root,) = build_trees([*map(exported, parse.steps)], parse.tokens, parse.pos)
    return depccg, [[ScoredTree(build(root), parse.score)]]


@pytest.mark.parametrize("format", ["auto-extended", "conll", "ptb", "xml", "jigg-xml", "prolog"])
def test_matches_depccgs_printer(parser, format):
    parse = parser.parse("... The man that Sam likes, Kim and Lee did not say that it rains.")
    assert {"conj", "coord", "tr", "fc", "bx", "lex", "lp", "rp"} <= {step.rule for step in parse.steps}
    printer, trees = depccg_tree(parse)
    ours, theirs = parse.format(format), printer.to_string(trees, format.replace("-", "_"))
    if "xml" in format:
        assert ElementTree.canonicalize(ours, strip_text=True) == ElementTree.canonicalize(theirs, strip_text=True)
    else:
        skip = format == "auto-extended"  # its ID line is AUTO's
        assert ours.strip().splitlines()[skip + (format == "prolog") :] == theirs.strip().splitlines()[skip:]


@pytest.mark.parametrize(
    ("format", "reader"), [("auto", "read_auto"), ("xml", "read_xml"), ("jigg-xml", "read_jigg_xml")]
)
def test_depccg_reads_it(export, format, reader):
    found = list(getattr(pytest.importorskip("depccg.tools.reader"), reader)(str(export(format, "a"))))
    assert [len(each.tree.leaves) for each in found] == [10, 10, *[len(AWKWARD.split())] * 2, 2]


def test_swi_prolog_loads_it_and_finds_the_words(export):
    query = (
        "set_stream(user_output, encoding(utf8)), once(ccg(2, T)), forall(sub_term(t(_, W, _, _, _, _), T), writeln(W))"
    )
    done = subprocess.run([program("swipl"), "-g", query, "-t", "halt", export("prolog", "a.pl")], capture_output=True)
    assert (done.stderr, done.stdout.decode().split()) == (b"", AWKWARD.split())


def test_latex_compiles_to_a_page_a_derivation(export):
    done = subprocess.run(
        [program("pdflatex"), "-halt-on-error", export("latex", "a.tex")], capture_output=True, stdin=-3
    )
    assert re.search(rb"Output written on a\.pdf \(6 pages", done.stdout), done.stdout[-600:]


def test_svg_is_one_document_whose_words_stay_text(export):
    root = ElementTree.parse(export("svg", "a.svg")).getroot()
    words = [[text.text for text in drawing if text.get("font-weight")] for drawing in root[1:]]
    assert (len(words), words[2]) == (6, AWKWARD.split())
    assert sum(int(drawing.get("height")) for drawing in root[1:]) == int(root.get("height"))


def test_chromium_finds_the_pages_parts_and_no_markup_from_the_text(export, tmp_path):
    flags = "--headless --no-sandbox --disable-gpu --no-first-run --disable-background-networking --dump-dom".split()
    command = [
        program("chromium"),
        *flags,
        f"--user-data-dir={tmp_path}/profile",
        export("html", "a.html").resolve().as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    assert (dom.count("<section"), dom.count("<figure"), dom.count("<script"), dom.count("<b>")) == (4, 5, 0, 0)
    assert all(part in dom for part in ('<g class="arc">', "alternative supertags", "rank 2", "&lt;script&gt;", "250"))
