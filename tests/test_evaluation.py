from dataclasses import replace

import numpy as np
import pytest
from catgram.ccg.dependencies import file_deps, score_sentence
from test_conversion import CONSTRUCTIONS
from trees import converted

from ccgnum import CcgnumError
from ccgnum.evaluation.bootstrap import estimate
from ccgnum.evaluation.gold import read_gold
from ccgnum.evaluation.scoring import score
from ccgnum.evaluation.tagging import analyse
from ccgnum.parse import Alternative
from ccgnum.taggers.pairs import checksums

HIGH = "(S (NP-SBJ (PRP I)) (VP (VBD saw) (NP (NNS men)) (PP (IN near) (NP (NNS boats)))))"
LOW = "(S (NP-SBJ (PRP I)) (VP (VBD saw) (NP (NP (NNS men)) (PP (IN near) (NP (NNS boats))))))"


def test_scores_of_one_wrong_attachment():
    report = score([converted(HIGH)] * 2, [converted(LOW), converted(HIGH)])
    assert (report["labelled_f1"], report["unlabelled_f1"]) == (75, 87.5)  # 6 of 8, and 7 of 8
    assert (report["supertag_accuracy"], report["exact_match"], report["coverage"]) == (90, 50, 100)
    assert report["by_category"][r"((S\NP)\(S\NP))/NP"] == {"gold": 4, "precision": 100, "recall": 50, "f1": 66.67}


def test_a_sentence_that_failed_counts_against_recall(parser):
    report = score([converted(HIGH)] * 2, [parser.parse(""), converted(HIGH)])
    assert (report["failed"], report["coverage"], report["supertag_accuracy"]) == (1, 50, 50)
    assert (report["labelled_precision"], report["labelled_recall"]) == (100, 50)


def test_supertags_alone_give_no_dependency_scores():
    assert "labelled_f1" not in score([replace(converted(HIGH), steps=[])], [converted(LOW)])


@pytest.mark.parametrize(("labelling", "name"), [("full", "labelled"), (None, "unlabelled")])
def test_agrees_with_catgram(parser, tmp_path, labelling, name):
    gold = [converted(case["penn"]) for case in CONSTRUCTIONS.values()]
    parses = list(parser.parse_many([parse.tokens for parse in gold], root="S[dcl]"))
    for file, side in (("gold", gold), ("found", parses)):
        (tmp_path / file).write_text("".join(parse.format("deps") + "\n" for parse in side))
    pairs = zip(file_deps(tmp_path / "gold"), file_deps(tmp_path / "found"), strict=True)
    theirs = [score_sentence(*pair, labelling=labelling, ignore_root=True) for pair in pairs]
    wanted, found, right = (sum(each[k] for each in theirs) for k in range(3))
    report = score(gold, parses)
    assert 0 < right < wanted
    assert report[f"{name}_precision"] == round(100 * right / found, 2)
    assert report[f"{name}_recall"] == round(100 * right / wanted, 2)


def test_parg_gives_the_gold_dependencies(tmp_path):
    for folder in ("AUTO", "PARG"):
        (tmp_path / folder).mkdir()
    (tmp_path / "PARG" / "a.parg").write_text('<s id="1"> 4\n0 \t 1 \t (S[dcl]\\NP)/NP \t 1 \t I saw <XB>\n<\\s>\n')
    with pytest.raises(CcgnumError, match=r"a\.auto"):
        list(read_gold([tmp_path]))
    (tmp_path / "AUTO" / "a.auto").write_text(converted(HIGH).format("auto"))
    report = score(list(read_gold([tmp_path])), [converted(HIGH)])
    assert (report["sentences"], report["labelled_recall"], report["labelled_precision"]) == (1, 100, 25)


def test_the_analyses_of_a_tagger(parser):
    gold = converted(HIGH)
    model = replace(parser.model, pairs=checksums(zip(["i", "SAW", "men", "near"], gold.supertags, strict=False)))
    right = replace(gold, alternatives=[[Alternative(tag, 1.0)] for tag in gold.supertags])
    wrong = replace(right, supertags=[*gold.supertags[:4], gold.supertags[1]])
    wrong.alternatives = [*right.alternatives[:4], [Alternative(gold.supertags[1], 0.95), Alternative("N", 0.05)]]
    report = analyse(model, [gold] * 2, [right, wrong])
    assert [report[f"{name}_accuracy"] for name in ("tagger", "seen_pair", "novel_pair")] == [90, 100, 50]
    assert (report["parseable"], report["categories"], report["categories_used_correctly"]) == (50, 4, 4)
    assert report["by_supertag"]["N"] == {"gold": 4, "accuracy": 75}
    beams = {row["beta"]: (row["accuracy"], row["ambiguity"]) for row in report["by_beta"]}
    assert (beams[0.075], beams[0.03]) == ((90, 1), (100, 1.1))
    assert analyse(model, [gold], [replace(wrong, supertags=gold.supertags[::-1])])["categories_used_correctly"] == 1


def test_an_interval_is_as_wide_as_the_binomial_says():
    counts = np.array([(at % 5 > 0, 1) for at in range(1600)])
    assert estimate(counts) == pytest.approx((80, 78.04, 81.96), abs=0.15)
    assert estimate(counts, counts) == (0, 0, 0)
