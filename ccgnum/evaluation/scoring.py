"""Supertag accuracy, coverage, and precision and recall over dependencies (Clark and Hockenmaier 2002)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ccgnum.errors import CcgnumError
from ccgnum.evaluation.tagging import BETAS, analyse, percent
from ccgnum.parse import Parse, Status, known_pos

if TYPE_CHECKING:
    from ccgnum.parser import Parser

Report = dict[str, Any]


def evaluate(parser: Parser, gold: Iterable[Parse], jobs: int | None = None, oracle: bool = False) -> Report:
    """Parse the gold tokens and score the outcome. The tagger is also scored by itself."""
    records = list(gold)
    gold = [parse for parse in records if parse.tokens]
    tokens = [parse.tokens for parse in gold]
    if oracle and not any(parse.steps for parse in gold):
        raise CcgnumError("the oracle needs gold derivations")
    parses = list(parser.parse_many(tokens, jobs=jobs))
    report = score(gold, parses)
    if len(gold) < len(records):
        report["skipped_in_gold"] = len(records) - len(gold)
    if parser.options.decoder == "dd":
        report["certified"] = percent(sum(bool(parse.certified) for parse in parses), len(gold) - report["failed"])
    if oracle:
        best = score(gold, parser.oracle(gold, jobs))
        report |= {f"oracle_{name}": best[f"labelled_{name}"] for name in ("precision", "recall", "f1")}
    return report | analyse(parser.model, gold, list(parser.tag_many(tokens, BETAS[-1], jobs)))


def _precision_and_recall(counts: Counter[str], prefix: str = "") -> Report:
    right, found, wanted = (counts[prefix + name] for name in ("right", "found", "wanted"))
    return {
        f"{prefix}precision": percent(right, found),
        f"{prefix}recall": percent(right, wanted),
        f"{prefix}f1": percent(2 * right, found + wanted),
    }


def _agreements(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(a == b for a, b in zip(first, second, strict=False))


def _has_dependencies(truth: Parse, parse: Parse) -> bool:
    return bool(truth.steps) and parse.status is not Status.TAGGED


def sentence_counts(truth: Parse, parse: Parse) -> Counter[str]:
    """All that the scores need to know of one sentence."""
    pos, complete = known_pos(truth), parse.status is Status.COMPLETE
    counts = Counter(words=len(truth.tokens), supertags=_agreements(truth.supertags, parse.supertags))
    counts.update(complete=int(complete), pos_words=len(pos), pos=_agreements(pos, parse.pos))
    if _has_dependencies(truth, parse):
        labelled = set(truth.dependencies), set(parse.dependencies)
        unlabelled = [{(each.head, each.argument) for each in side} for side in labelled]
        counts.update(derivations=1, exact=int(complete and labelled[0] == labelled[1]))
        for kind, (wanted, found) in (("labelled", labelled), ("unlabelled", unlabelled)):
            for name, dependencies in (("wanted", wanted), ("found", found), ("right", wanted & found)):
                counts[f"{kind}_{name}"] = len(dependencies)
    return counts


def score(gold: Sequence[Parse], predicted: Iterable[Parse]) -> Report:
    """In percent, over every sentence. Fragments count for what they get right, and a skipped sentence for nothing.

    A labelled dependency is right if its head, category, slot and argument are; an unlabelled one, if its head and
    argument are.
    """
    if not gold:
        raise CcgnumError("the gold data has no sentences")
    counts: Counter[str] = Counter()
    by_category: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for truth, parse in zip(gold, predicted, strict=True):
        counts.update(sentence_counts(truth, parse))
        if _has_dependencies(truth, parse):
            wanted, found = set(truth.dependencies), set(parse.dependencies)
            for name, dependencies in (("wanted", wanted), ("found", found), ("right", wanted & found)):
                for dependency in dependencies:
                    by_category[dependency.category][name] += 1

    report: Report = {"sentences": len(gold), "words": counts["words"], "failed": len(gold) - counts["complete"]}
    report["coverage"] = percent(counts["complete"], len(gold))
    report["supertag_accuracy"] = percent(counts["supertags"], counts["words"])
    if counts["pos_words"]:
        report["pos_accuracy"] = percent(counts["pos"], counts["pos_words"])
    if counts["derivations"]:
        report |= _precision_and_recall(counts, "labelled_") | _precision_and_recall(counts, "unlabelled_")
        report["exact_match"] = percent(counts["exact"], counts["derivations"])
        ranked = sorted(by_category.items(), key=lambda pair: (-pair[1]["wanted"], pair[0]))
        report["by_category"] = {
            str(category): {"gold": each["wanted"], **_precision_and_recall(each)} for category, each in ranked
        }
    return report
