"""The forests that the parser learns from."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ccgnum.chart.forest import Overflow
from ccgnum.chart.scores import Regrets
from ccgnum.decoders.beams import Forester, Hypotheses
from ccgnum.decoders.evidence import gather
from ccgnum.decoders.oracle import Marking
from ccgnum.grammar.derivation import attachments
from ccgnum.grammar.tables import Grammar
from ccgnum.jit import Ints, Mask
from ccgnum.parse import Parse
from ccgnum.taggers.chain import Chain
from ccgnum.tagging import Scored

MAX_EDGES = 30_000
MARGIN = 12.0  # wider than in parsing, so that the parser has met whatever it meets there


class Lesson(NamedTuple):
    found: Hypotheses
    marking: Marking
    gold: Mask  # over the edges


def lessons(
    grammar: Grammar, scored: Scored, chain: Chain | None, neural: str, parses: Sequence[Parse]
) -> Iterator[Lesson]:
    """A sentence's forest is that of the reverse beam, with the gold parse helped into it.

    A sentence with no forest within the limit is left out.
    """
    forester = Forester(grammar, grammar.tables(), int(scored.lengths.max()), neural, MARGIN, MAX_EDGES)
    for evidence, parse in zip(gather(scored, chain, neural), parses, strict=True):
        tags = np.array([grammar.tag_ids.get(tag, -1) for tag in parse.supertags])
        ranked, loose = (
            _favouring(each, tags, np.array(attachments(parse.steps))) for each in (evidence.ranked, evidence.loose)
        )
        with suppress(Overflow):
            if found := forester.reverse(evidence._replace(ranked=ranked, loose=loose)):
                marking = Marking.of(found.parts, parse, grammar)
                yield Lesson(found, marking, marking.gold_edges(found.forest, found.parts))


def _favouring(scores: Regrets, tags: Ints, heads: Ints) -> Regrets:
    """With no regret for the gold supertags and attachments. It decides only what is pruned."""
    regret = np.where(scores.tags == tags[:, None], np.inf, scores.tag_regret)
    regret = np.hstack([np.where(tags < 0, np.inf, 0)[:, None], regret]).astype(np.float32)
    order = np.argsort(regret, 1, kind="stable")[:, :-1]
    candidates = np.hstack([tags.clip(0)[:, None], scores.tags]).astype(scores.tags.dtype)
    attachment, words = scores.attachment.copy(), np.flatnonzero(heads >= 0)
    attachment[words, heads[words]] = 0
    return Regrets(
        np.take_along_axis(candidates, order, 1), np.take_along_axis(regret, order, 1), attachment, scores.best
    )
