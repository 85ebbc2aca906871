import gzip
import json
import subprocess
from pathlib import Path

import pytest
from command import command
from trees import as_conllu, toy_treebank

TEXT = "Dogs don’t fly. Cats sleep\nall day.\n\nA café opened\n"


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_parse_reads_standard_input_and_writes_auto(run):
    lines = run("parse", input=TEXT).stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["ID=1", "(<T", "ID=2", "(<T", "ID=3", "(<T"]


def test_a_record_says_where_it_came_from(run):
    Path("texts").mkdir()
    Path("texts/a.txt").write_text(TEXT, "utf-8")
    Path("texts/b.txt").write_text("Go.")
    found = [
        (r["id"], Path(r["file"]).name, r["line"], r["column"]) for r in records(run("parse", "texts", "-f", "json"))
    ]
    assert found == [(1, "a.txt", 1, 1), (2, "a.txt", 1, 17), (3, "a.txt", 4, 1), (4, "b.txt", 1, 1)]


@pytest.mark.parametrize("space", ["  ", "\t", "\u00a0", "\u200b", "\x1b[1;31m \x1b[0m"])
def test_any_space_between_words_gives_the_same_parse(run, space):
    assert run("parse", input=TEXT.replace(" ", space)).stdout == run("parse", input=TEXT).stdout


def test_an_empty_file_gives_no_output(run):
    assert run("parse", input="").output == ""


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        (
            "lines",
            " It rained. We left.",
            {"text": " It rained. We left.", "tokens": ["It", "rained", ".", "We", "left", "."]},
        ),
        ("tokens", "don't  go.", {"tokens": ["don't", "go."], "offsets": [[0, 5], [7, 10]]}),
        ("tagged", "Dogs|A|N/N bark|B", {"pos": ["A", "B"], "supertags": ["N/N", "N"]}),
        ("conllu", "\n".join(as_conllu("Dogs/NNS/nsubj/2 bark/VBP/root/0")), {"tokens": ["Dogs", "bark"]}),
        (
            "scores",
            r'{"tokens": ["x", "y"], "supertags": [{"NP": -1, "N/N": -9}, {"S[dcl]\\NP": 0}], "attachments": [[], [0]]}',
            {"supertags": ["NP", r"S[dcl]\NP"], "status": "complete"},
        ),
    ],
)
def test_each_kind_of_input(run, kind, text, expected):
    (record,) = records(run("parse", "--input", kind, "--format", "json", input=text))
    assert {key: record[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        (
            "parse a.txt",
            b"Fine.\ncaf\xe9",
            "a.txt:2: column 4 is not utf-8 text; name the file's encoding with --encoding",
        ),
        ("parse a.txt", "Hello".encode("utf-16-le"), "a.txt:1: column 2 is a NUL, so this is not utf-8"),
        ("parse missing.txt", b"", "missing.txt: No such file"),
        ("parse a.txt -o a.txt", b"Hello", "a.txt is also an input"),
        ("parse a.txt -o nowhere/b", b"Hello", "there is no folder nowhere"),
        ("parse a.txt -m a.txt", b"Hello", "a.txt: not a ccgnum model"),
        ("parse a.txt -m french", b"Hello", "french: no such model"),
        ("parse a.txt --root S/", b"Hello", "'S/' is not a category"),
        ("parse a.txt -i tagged", b"a|DT\nb", "a.txt:2: 'b' is not word|POS"),
        ("train a.txt -o m", b"", "a.txt: a treebank's name ends in"),
        ("train a.txt -o m --treebank-format auto", b"", "the training data has no sentence"),
        ("convert a.txt --treebank-format stagged", b"a|DT|NP", "a.txt:1: this has only supertags"),
        ("inspect --category Q", b"", "the model has no supertag Q"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, content, message):
    Path("a.txt").write_bytes(content)
    result = run(*arguments.split(), status=1)
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert Path("a.txt").read_bytes() == content


def test_a_failed_run_leaves_the_old_output(run):
    Path("out").write_text("old")
    run("parse", "-o", "out", input=b"Fine.\n\n" * 2000 + b"\xff", status=1)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("out", "old")]


def test_tag(run):
    assert run("tag", input="Dogs bark.").stdout.split()[-1] == ".|.|."
    rows = [row.split("\t") for row in run("tag", "--beta", "0.0001", input="Time flies.").stdout.splitlines()]
    assert [row[0] for row in rows] == ["Time", "flies", ".", ""]
    assert float(rows[1][3]) >= float(rows[1][5]) > 0


def test_convert_train_inspect_eval_and_parse(run):
    Path("toy.mrg").write_text(toy_treebank() + "\n(X (. .))")
    report = run("convert", "toy.mrg", "-o", "toy.auto.gz").stderr
    assert "converted 72 of 73" in report and "1  no words" in report
    assert run("convert", "toy.auto.gz").stdout == gzip.decompress(Path("toy.auto.gz").read_bytes()).decode()
    assert "dev supertags" in run("train", "toy.auto.gz", "-o", "m", "--epochs", 5, "--states", 16).stderr
    assert records(run("inspect", "m", "--json"))[0]["training"]["treebanks"] == ["toy.auto.gz"]
    assert records(run("eval", "toy.mrg", "--model", "m", "--json"))[0]["labelled_f1"] == 100
    assert r"(S[dcl]\NP)/NP" in run("eval", "toy.mrg", "--model", "m", "--by-category").stdout
    assert "sees_2 (S[dcl]\\NP)/NP 2 fox_4" in run("parse", "-m", "m", "-f", "deps", input="Kim sees the fox.").stdout


def test_embed_then_train_the_papers_tagger_and_analyse_it(run, corpus):
    Path("toy.mrg").write_text(toy_treebank())
    Path("raw.txt").write_text("\n".join(" ".join(parse.tokens) for parse in corpus))
    run("embed", "raw.txt", "-o", "v.txt.gz", "--size", 6)
    run(*"train toy.mrg -o m --tagger ss-train-1 --preset paper --vectors v.txt.gz --states 8 --epochs 3".split())
    facts = records(run("inspect", "m", "--json"))[0]
    assert [facts["network"][name] for name in ("embedding", "states", "layers", "hidden")] == [6, 8, 1, 512]
    assert (facts["tagger"], len(facts["training"]["dev_perplexity_by_epoch"])) == ("ss-train-1", 3)
    run("inspect", "m", "--plot", "curve.svg")
    assert ">epoch<" in Path("curve.svg").read_text()
    assert "no record of its epochs" in run("inspect", "--plot", "other.svg", status=1).stderr
    report = run("eval", "toy.mrg", "-m", "m", "--by-beta", "--tag-search", "greedy").stdout
    assert "seen pair accuracy" in report and "tags a word" in report
    assert run("tag", "-m", "m", "--tag-beam", 3, input="Kim sleeps.").stdout.startswith("Kim|")
    assert "keeps its model's tagger" in run(*"train toy.mrg -o n --init m --tagger forward".split(), status=2).stderr


def test_inspect_finds_similar_categories(run):
    assert "CC BY-SA 4.0" in run("inspect").stdout
    nearest = records(run("inspect", "--category", r"s:pss\np", "--json"))[0]["nearest"]
    assert len(nearest) == 10
    assert all(category.startswith(r"(S[pss]\NP)/") for category in list(nearest)[:2])


def test_help_does_not_import_numba():
    check = "import atexit, sys; atexit.register(lambda: print('numba' in sys.modules))"
    assert subprocess.check_output(command("parse", "--help", before=check), text=True).endswith("False\n")


def test_lemmas_do_not_wait_for_an_installed_spacy(tmp_path):
    (tmp_path / "spacy.py").write_text("raise SystemExit('imported')")
    arguments = command("parse", "-f", "prolog", before=f"import sys; sys.path.insert(0, {str(tmp_path)!r})")
    assert "'barked', 'bark'" in subprocess.check_output(arguments, input="Dogs barked.", text=True)
