"""Supertag accuracy, coverage, and precision and recall over dependencies (Clark and Hockenmaier 2002)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ccgnum.errors import CcgnumError
from ccgnum.parse import Parse, Status, known_pos

if TYPE_CHECKING:
    from ccgnum.parser import Parser

Report = dict[str, Any]


def evaluate(parser: Parser, gold: Iterable[Parse], jobs: int | None = None) -> Report:
    """Parse the gold tokens and score the outcome. `tagger_accuracy` is that of the best tags before parsing."""
    gold = [parse for parse in gold if parse.tokens]
    tokens = [parse.tokens for parse in gold]
    report = score(gold, parser.parse_many(tokens, jobs=jobs))
    return {**report, "tagger_accuracy": score(gold, parser.tag_many(tokens, jobs=jobs))["supertag_accuracy"]}


def _percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 2) if whole else 0.0


def _precision_and_recall(counts: Counter[str], prefix: str = "") -> Report:
    right, found, wanted = (counts[prefix + name] for name in ("right", "found", "wanted"))
    return {
        f"{prefix}precision": _percent(right, found),
        f"{prefix}recall": _percent(right, wanted),
        f"{prefix}f1": _percent(2 * right, found + wanted),
    }


def _agreements(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(a == b for a, b in zip(first, second, strict=False))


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
        counts["words"] += len(truth.tokens)
        counts["supertags"] += _agreements(truth.supertags, parse.supertags)
        counts["complete"] += parse.status is Status.COMPLETE
        if pos := known_pos(truth):
            counts["pos_words"] += len(pos)
            counts["pos"] += _agreements(pos, parse.pos)
        if not truth.steps or parse.status is Status.TAGGED:
            continue
        wanted, found = set(truth.dependencies), set(parse.dependencies)
        wanted_pairs, found_pairs = ({(d.head, d.argument) for d in side} for side in (wanted, found))
        counts["derivations"] += 1
        counts["exact"] += wanted == found and parse.status is Status.COMPLETE
        for name, labelled, unlabelled in (
            ("wanted", wanted, wanted_pairs),
            ("found", found, found_pairs),
            ("right", wanted & found, wanted_pairs & found_pairs),
        ):
            counts[f"labelled_{name}"] += len(labelled)
            counts[f"unlabelled_{name}"] += len(unlabelled)
            for dependency in labelled:
                by_category[dependency.category][name] += 1

    report: Report = {"sentences": len(gold), "words": counts["words"], "failed": len(gold) - counts["complete"]}
    report["coverage"] = _percent(counts["complete"], len(gold))
    report["supertag_accuracy"] = _percent(counts["supertags"], counts["words"])
    if counts["pos_words"]:
        report["pos_accuracy"] = _percent(counts["pos"], counts["pos_words"])
    if counts["derivations"]:
        report |= _precision_and_recall(counts, "labelled_") | _precision_and_recall(counts, "unlabelled_")
        report["exact_match"] = _percent(counts["exact"], counts["derivations"])
        ranked = sorted(by_category.items(), key=lambda pair: (-pair[1]["wanted"], pair[0]))
        report["by_category"] = {
            str(category): {"gold": each["wanted"], **_precision_and_recall(each)} for category, each in ranked
        }
    return report
