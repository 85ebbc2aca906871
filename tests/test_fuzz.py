"""Damaged files give results or a clear error, and nothing else. CCGNUM_FUZZ sets the number for each reader."""

import os
import re
from pathlib import Path
from random import Random

import pytest
from mutation import mutated
from samples import CONSTRUCTIONS, INPUTS, TREEBANKS, WRITTEN, samples, written

import ccgnum
from ccgnum import Category, CcgnumError
from ccgnum.files import read_lines
from ccgnum.formats import parg
from ccgnum.formats.inputs import read_input
from ccgnum.formats.names import OUTPUTS
from ccgnum.options import DECODERS

COUNT = int(os.environ.get("CCGNUM_FUZZ", 300))
NAMES = [*TREEBANKS, *INPUTS, "a.parg", "vectors", "lexicon", "category"]


def seeds(name):
    if name == "category":
        return [r"(S[dcl]\NP_1)/(S[b]_2\NP_1:B)_2", r"((s:dcl\np)/pp)/np", r"S[X]/(S[X]\NP)[conj]", ","]
    cases = [((case["penn"],), (case["ud"],)) for case in CONSTRUCTIONS.values() if "ud" in case]
    return list(dict.fromkeys(each[name] for each in (samples(), *(samples(*case) for case in cases))))


def _write_and_read_back(parses, folder, rng):
    format = rng.choice(OUTPUTS if all(parse.status != "tagged" for parse in parses) else ["json", "supertags"])
    text = written(parses, format)
    if format in WRITTEN and format != "supertags":
        (path := folder / f"back-{WRITTEN[format]}").write_text(text, "utf-8")
        try:
            back = [each for parse in ccgnum.read_treebank([path]) for each in (parse, *parse.runners_up)]
        except CcgnumError as error:
            raise AssertionError(f"{format} does not read back: {error}") from None
        sizes = [len(each.tokens) for parse in parses for each in (parse, *parse.runners_up)]
        assert all(len(p.tokens) == size or "limit" in p.reason for p, size in zip(back, sizes, strict=True))


def use(name, path, parser, rng):
    """Read a file, and do what a user would with what it holds."""
    if name in TREEBANKS:
        _write_and_read_back(list(ccgnum.read_treebank([path])), path.parent, rng)
    elif name in INPUTS:
        parser = parser.using(decoder=rng.choice(DECODERS)) if name in ("scores", "tagged") else parser
        items = list(read_input([path], name, "utf-8"))[:4]
        parses = list((parser.parse_scores if name == "scores" else parser.parse_many)(items, jobs=1))
        assert [parse.tokens or item.tokens for parse, item in zip(parses, items, strict=True)] == [i.tokens for i in items]  # fmt: skip
        _write_and_read_back(parses, path.parent, rng)
    elif name == "a.parg":
        parg.read(read_lines(path), str(path))
    elif name == "vectors":
        words, values = ccgnum.read_vectors(path)
        assert len(words) == len(values)
    elif name == "lexicon":
        parser.parse("A café opened").logical_form(ccgnum.read_lexicon(path))
    else:
        category = Category(path.read_text("utf-8", "replace"))
        assert Category(f" {category}") is category


def attempt(name, text, folder, parser, rng):
    (path := Path(folder, name)).write_text(text, "utf-8", "surrogateescape")
    try:
        use(name, path, parser, rng)
    except CcgnumError as error:
        names_no_line = name == "category" or re.search("no word vectors|logical form is too large", str(error))
        assert names_no_line or re.match(rf"{re.escape(str(path))}:\d+: ", str(error)), error
    except BaseException as error:
        error.add_note(f"{name}: {text!r}")
        raise


@pytest.fixture(scope="module")
def fast():
    return ccgnum.load("english-fast")


@pytest.mark.parametrize("name", NAMES)
def test_a_damaged_file_is_read_or_refused(name, tmp_path, fast):
    texts = seeds(name)
    for seed in range(COUNT):
        rng = Random(seed)
        attempt(name, mutated(texts, rng), tmp_path, fast, rng)


FINDS = [
    ("a.auto", r"(<T NP 0 2> (<L NP X X a NP>) (<L NP[conj] X X b NP[conj]>) )"),
    ("a.auto", r"(<T FRAGMENTS 0 2> (<L S X X a S>) (<T SL 0 2> (<L FRAGMENTS X X b N/S>) (<L , X X c S\PRP>) ) )"),
    ("a.auto", r"(<T S[99] 1 2> (<L NP['] X X a NP[']>) (<L S[99]\NP X X b S[99]\NP>) )"),
    ("a.mrg", "(S (NP (NN a)) (WITH (NN b)) (VP (VB go)))"),
    ("a.mrg", "(NP (NP (NNS books)) (SBAR (PRN (-NONE- ²)) (S (NP (PRP I)) (VP (VBD read)))))"),
    ("a.mrg", "(ADJP (JJ easy) (SBAR (WHNP-1 (-NONE- 0)) (-LRB- -LRB-)))"),
    ("a.mrg", "(NP (NP (NN tea)) (CC (-NONE- *T*-1)) (NP (NN milk)))"),
    ("a.pl", "ccg(1, lx(np, n, fa(n, ba(n/n, t, conj((n/n)\\(n/n), n/n, t(conj, and), t(n/n, a))), t(n, b))))."),
    ("a.pl", "ccg(1, ba(s, ba(np, lx(np, n, t(n, a)) (x), conj(np\\np, np, t(comma, b), t(np, c))), t(s\\np, d)))."),
    (
        "a.xml",
        '<candc><ccg><rule cat="S"><rule cat="NP"><x cat="N"/></rule><lf cat="N" word="a"/></rule></ccg></candc>',
    ),
]


@pytest.mark.parametrize(("name", "text"), FINDS)
def test_what_longer_runs_have_found(name, text, tmp_path, fast):
    for seed in range(4 * len(OUTPUTS)):  # it picks the output format
        attempt(name, text, tmp_path, fast, Random(seed))
