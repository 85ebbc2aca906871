"""The analyses of a supertagger in Vaswani et al. (2016)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ccgnum.chart.given_tags import derive_tags
from ccgnum.model import Model
from ccgnum.parse import Parse
from ccgnum.taggers.pairs import checksums

BETAS = (1.0, 0.1, 0.075, 0.03, 0.01, 0.005, 0.001)


def percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 2) if whole else 0.0


def sentence_counts(model: Model, gold: Sequence[Parse], tagged: Sequence[Parse]) -> list[Counter[str]]:
    """For each sentence: its `words`, those in `novel` pairs, how many of each are `right`, and if it `parses`."""
    novel = iter(
        ~np.isin(checksums(pair for p in gold for pair in zip(p.tokens, p.supertags, strict=True)), model.pairs)
    )
    result = []
    for truth, parse, steps in zip(
        gold, tagged, derive_tags(model.grammar, [p.supertags for p in tagged]), strict=True
    ):
        counts = Counter(sentences=1, parses=int(bool(steps)), words=len(truth.tokens))
        for at, wanted in enumerate(truth.supertags):
            kind, right = "novel" if next(novel) else "seen", parse.supertags[at : at + 1] == [wanted]
            counts.update({kind: 1, "right": int(right), f"{kind}_right": int(right)})
        result.append(counts)
    return result


def analyse(model: Model, gold: Sequence[Parse], tagged: Sequence[Parse]) -> dict[str, Any]:
    """`tagged` needs its alternatives down to the last of `BETAS`."""
    counts = sum(sentence_counts(model, gold, tagged), Counter())
    wanted = Counter(tag for truth in gold for tag in truth.supertags)
    right: Counter[str] = Counter()
    beams: defaultdict[float, Counter[str]] = defaultdict(Counter)
    for truth, parse in zip(gold, tagged, strict=True):
        for tag, best, choices in zip(truth.supertags, parse.supertags, parse.alternatives, strict=False):
            right[tag] += tag == best
            for beta in BETAS:
                kept = [category for category, chance in choices if chance >= beta * choices[0].probability]
                beams[beta]["tags"] += len(kept)
                beams[beta]["right"] += tag in kept

    words = counts["words"]
    report: dict[str, Any] = {"tagger_accuracy": percent(counts["right"], words)}
    if model.pairs.size:
        report |= {
            f"{kind}_pair_accuracy": percent(counts[f"{kind}_right"], counts[kind]) for kind in ("seen", "novel")
        }
        report["novel_pairs"] = counts["novel"]
    report["parseable"] = percent(counts["parses"], len(gold))
    report |= {"categories": len(wanted), "categories_used_correctly": len(+right)}
    report["by_supertag"] = {
        str(tag): {"gold": count, "accuracy": percent(right[tag], count)} for tag, count in wanted.most_common()
    }
    report["by_beta"] = [
        {"beta": beta, "accuracy": percent(each["right"], words), "ambiguity": round(each["tags"] / words, 3)}
        for beta, each in beams.items()
    ]
    return report
