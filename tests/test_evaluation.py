from dataclasses import replace

import pytest
from catgram.ccg.dependencies import file_deps, score_sentence
from test_conversion import CONSTRUCTIONS
from trees import converted

from ccgnum import CcgnumError
from ccgnum.evaluation.gold import read_gold
from ccgnum.evaluation.scoring import score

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
