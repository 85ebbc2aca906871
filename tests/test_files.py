"""A file as people really save it gives what the clean one does, whatever reads it."""

import bz2
import gzip
import json
import lzma
import os
import re
import sys
import textwrap
from pathlib import Path
from unicodedata import normalize

import pytest
from samples import INPUTS, TREEBANKS, samples

import ccgnum
from ccgnum.files import expand, read_lines
from ccgnum.formats import parg
from ccgnum.formats.names import OUTPUTS

NAMES = [*TREEBANKS, *INPUTS, "a.parg", "vectors", "lexicon"]
# A suffix for the file's name, and its bytes.
FORMS = {
    "byte-order mark": lambda text: ("", text.encode("utf-8-sig")),
    "CRLF": lambda text: ("", text.replace("\n", "\r\n").encode()),
    "CR": lambda text: ("", text.replace("\n", "\r").encode()),
    "no final line end": lambda text: ("", text.rstrip("\n").encode()),
    "blank lines": lambda text: ("", ("\n \n" + text.replace("\n\n", "\n\t\n\n") + "\n\n").encode()),
    "trailing spaces": lambda text: ("", text.replace("\n", " \t\n").encode()),
    "indented": lambda text: ("", textwrap.indent(text, "  ").encode()),
    "decomposed accents": lambda text: ("", normalize("NFD", text).encode()),
    "gzip": lambda text: (".gz", gzip.compress(text.encode())),
    "xz": lambda text: (".XZ", lzma.compress(text.encode())),
    "bzip2": lambda text: (".bz2", bz2.compress(text.encode())),
}
COMMENTS = {"a.xml": "<!-- {} -->", "jigg.xml": "<!-- {} -->", "a.pl": "% {}\n/* ccg(9,\n{} */"}


@pytest.fixture
def result(run, parser):
    def read(name, path, encoding="utf-8"):
        if name in TREEBANKS or name in INPUTS:
            command = ["convert"] if name in TREEBANKS else ["parse", "-i", name]
            output = run(*command, path, "-f", "json", "--encoding", encoding).stdout
            wanted = "id status tokens pos supertags dependencies".split()
            found = [[record.get(key) for key in wanted] for record in map(json.loads, output.splitlines())]
        elif name == "a.parg":
            found = parg.read(read_lines(Path(path), encoding), name)
        elif name == "vectors":
            words, values = ccgnum.read_vectors(path, encoding=encoding)
            found = words, values.tolist()
        else:
            found = parser.parse("A café opened").logical_form(ccgnum.read_lexicon(path, encoding))
        assert found
        return normalize("NFC", json.dumps(found, ensure_ascii=False))

    return read


def clean(name):
    Path("clean").mkdir()
    (path := Path("clean", name)).write_text(samples()[name], "utf-8")
    return path


@pytest.mark.parametrize("name", NAMES)
def test_each_form_of_a_file_gives_the_clean_result(result, name):
    expected = result(name, clean(name))
    for form, save in FORMS.items():
        suffix, content = save(samples()[name])
        Path(name + suffix).write_bytes(content)
        assert result(name, name + suffix) == expected, form
    for encoding in ("utf-16", "cp1252"):
        Path(name).write_bytes(samples()[name].encode(encoding))
        assert result(name, name, encoding) == expected, encoding


@pytest.mark.parametrize("name", [name for name in NAMES if name not in ("text", "lines", "tokens")])
def test_comments_are_passed_over(result, name):
    comment = COMMENTS.get(name, "  # {}").replace("{}", "Zoë's notes (a draft")
    *before, last = samples()[name].splitlines()
    Path(name).write_text("\n".join([*before, comment, last, comment]), "utf-8")
    assert result(name, name) == result(name, clean(name))


@pytest.mark.parametrize("name", [*TREEBANKS, *INPUTS])
def test_a_file_that_cannot_be_read_is_named_with_its_line_and_the_cause(run, name):
    command = ["convert", "-f", "json"] if name in TREEBANKS else ["parse", "-i", name]
    Path(name).write_bytes(samples()[name].encode("cp1252"))
    assert re.search(rf"{name}:\d+: column \d+ is not utf-8 .*--encoding", run(*command, name, status=1).stderr)
    for suffix, library in {".gz": gzip, ".xz": lzma, ".bz2": bz2}.items():
        for content in (library.compress(samples()[name].encode())[:-9], b"plain text, of some length"):
            Path(name + suffix).write_bytes(content)
            assert re.search(rf"{name}{suffix}:\d+: cannot decompress", run(*command, name + suffix, status=1).stderr)


@pytest.mark.parametrize("name", TREEBANKS)
def test_an_empty_treebank_has_no_sentences_and_prose_is_no_treebank(run, name):
    Path(name).write_text("\ufeff\n")
    assert run("convert", name).output == ""
    Path(name).write_text("\nDear Kim, hello.\n")
    assert f"{name}:2: " in run("convert", name, status=1).stderr


@pytest.mark.parametrize("format", [name for name in OUTPUTS if name != "json"])  # its offsets count the accents
def test_decomposed_accents_change_nothing_else_in_any_format(run, format):
    text = samples()["text"]
    composed, decomposed = (run("parse", "-f", format, input=normalize(form, text)).stdout for form in ("NFC", "NFD"))
    assert normalize("NFC", decomposed) == composed


def test_conllu_with_multiword_tokens_empty_nodes_and_spaces_in_words(run):
    Path("plain.conllu").write_text(text := samples()["a.conllu"].replace("Zoë", "New~York"), "utf-8")
    text = text.replace("2\tdo\t", "2-3\tdon't" + "\t_" * 8 + "\n2\tdo\t").replace("SpaceAfter=No", "_")
    text = text.replace("4\tknow", "3.1\treally\t_\t_\t_\t_\t_\t_\t4:advmod\t_\n4\tknow").replace("~", "\u00a0 ")
    Path("full.conllu").write_text("# sent_id = 1\n" + text, "utf-8")
    for command in (["convert"], ["parse", "-i", "conllu"]):
        assert run(*command, "full.conllu").stdout == run(*command, "plain.conllu").stdout != ""


def test_an_id_line_without_a_tree_keeps_its_place(run):
    Path("a.auto").write_text("ID=1\n\nID=2\n(<L N NN NN a N>)\nID=3\n")
    assert [(p.id, p.status) for p in ccgnum.read_treebank(["a.auto"])] == [
        (1, "skipped"),
        (2, "complete"),
        (3, "skipped"),
    ]


def test_a_treebanks_folder_may_hold_other_files(run):
    Path("bank/part").mkdir(parents=True)
    for name in ("README.md", ".hidden.auto", "._a.auto"):
        Path("bank", name).write_text("Notes.")
    assert "README.md: a treebank's name ends in" in run("convert", "bank", status=1).stderr
    Path("bank/part/a.auto").write_text(samples()["a.auto"], "utf-8")
    done = run("convert", "bank")
    assert done.stdout == samples()["a.auto"] and "passed over for their extensions: 1" in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="it makes links")
def test_a_folders_links_are_followed_once_and_a_broken_one_is_named(run):
    for folder in ("texts", "more"):
        Path(folder).mkdir()
        Path(folder, "a.txt").write_text("Go.")
    Path("texts/linked").symlink_to("../more")
    Path("more/back").symlink_to("../texts")
    assert expand(["texts"]) == [Path("texts/a.txt"), Path("texts/linked/a.txt")]
    Path("texts/gone.txt").symlink_to("nowhere")
    assert "gone.txt: No such file" in run("parse", "texts", status=1).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="others refuse the name")
def test_a_file_name_need_not_be_utf_8(run):
    Path(name := os.fsdecode(b"caf\xe9.txt")).write_text("Go.")
    assert json.loads(run("parse", name, "-f", "json").stdout)["file"] == r"caf\xe9.txt"


@pytest.mark.parametrize(("suffix", "library"), [(".gz", gzip), (".xz", lzma), (".bz2", bz2)])
def test_output_is_compressed_by_its_name_and_the_same_each_time(run, suffix, library):
    contents = [(run("parse", "-o", f"a{suffix}", input="Go."), Path(f"a{suffix}").read_bytes())[1] for _ in range(2)]
    assert contents[0] == contents[1] and library.decompress(contents[0]) == run("parse", input="Go.").stdout_bytes
