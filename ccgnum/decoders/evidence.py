"""What the taggers say of each sentence, in the form that a forest is built from."""

from typing import NamedTuple

import numpy as np

from ccgnum.chart.scores import Regrets, default_attachments, regrets
from ccgnum.jit import Floats, Ints
from ccgnum.taggers.chain import Chain
from ccgnum.tagging import Scored
from ccgnum.text.facts import IS_MARK


class Evidence(NamedTuple):
    """The beams cut `ranked`, or at their loosest `loose`. `attachments` are regrets."""

    emissions: Floats  # (words, supertags)
    attachments: Floats
    ranked: Regrets
    loose: Regrets
    facts: Ints


def gather(scored: Scored, chain: Chain | None, neural: str) -> list[Evidence]:
    """Supertags are ranked by the chain's marginals, if there is a chain."""
    lengths, facts = scored.lengths, scored.facts
    attachments = scored.attachments
    if neural == "none":  # only what is ruled out stays
        attachments = np.where(attachments == -np.inf, attachments, default_attachments(lengths, facts[:, IS_MARK]))

    def rank(logits: Floats) -> Regrets:
        ranked = regrets(logits, attachments)
        return chain.multitag(ranked, logits, attachments, lengths) if chain else ranked

    ranked = rank(scored.supertags)
    emissions, loose = (scored.supertags, ranked) if scored.loose is None else (scored.loose, rank(scored.loose))
    return [
        Evidence(emissions[rows], ranked.attachment[rows], ranked.words(rows), loose.words(rows), facts[rows])
        for rows in scored.rows
    ]
