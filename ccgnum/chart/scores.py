"""A batch's scores in the form that the search wants: as *regrets*, the shortfall from each word's best choice."""

from typing import NamedTuple

import numpy as np

from ccgnum.errors import CcgnumError
from ccgnum.jit import Floats, Ints, kernel

MAX_TAGS = 32  # candidates for a word
MAX_REGRET = 12.0  # a candidate is at least e^-12 times as likely as the word's best
_RULED_OUT = 1000.0  # the regret of an attachment; sums of larger ones would round away the rest
_TIE_BREAK = 0.005


class Regrets(NamedTuple):
    """A row a word, with sentences end to end."""

    tags: Ints  # (words, MAX_TAGS), the best first
    tag_regret: Floats  # the same shape; infinite after the last candidate
    attachment: Floats  # [j, i]: of word j starting a right child whose sibling starts at word i of its sentence
    best: Floats  # the log probability of each word's best tag and best attachment together

    def words(self, rows: slice) -> "Regrets":
        return Regrets(self.tags[rows], self.tag_regret[rows], self.attachment[rows], self.best[rows])


def regrets(tag_logits: Floats, attachment_logits: Floats) -> Regrets:
    """Logits need not be normalised. An attachment is minus infinity where i >= j; each word needs a finite tag."""
    shape = len(tag_logits), MAX_TAGS
    result = Regrets(
        np.zeros(shape, np.int16),
        np.full(shape, np.inf, np.float32),
        np.empty_like(attachment_logits),
        np.empty(len(tag_logits), np.float32),
    )
    if not np.isfinite(highest := tag_logits.max(1)).all():
        raise CcgnumError("the model's scores are not numbers, because its weights are too large")
    _rank_tags(tag_logits, highest, result)
    _rank_attachments(attachment_logits, result)
    return result


def certain(tags: Ints, count: int) -> Floats:
    """Logits that leave each word no choice of tag."""
    logits = np.full((len(tags), count), -np.inf, np.float32)
    logits[np.arange(len(tags)), tags] = 0
    return logits


def default_attachments(lengths: Ints, is_punctuation: Ints) -> Floats:
    """Logits that only break ties, for when nothing scores attachments: words attach low, and punctuation high."""
    positions = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    between = positions[:, None] - np.arange(lengths.max())
    slope = np.where(is_punctuation, _TIE_BREAK, -_TIE_BREAK)[:, None]
    return np.where(between > 0, slope * between, -np.inf).astype(np.float32)


@kernel
def _rank_tags(logits: Floats, highest: Floats, out: Regrets) -> None:
    """Tags outside the beam are too unlikely to count towards the normaliser."""
    for word in range(len(logits)):
        row, tags, ranked = logits[word], out.tags[word], out.tag_regret[word]
        floor, mass, count = highest[word] - np.float32(MAX_REGRET), 0.0, 0
        for tag in range(len(row)):
            if row[tag] < floor:
                continue
            regret = highest[word] - row[tag]
            mass += np.exp(-regret)
            if regret < ranked[MAX_TAGS - 1]:
                at = min(count, MAX_TAGS - 1)
                while at and ranked[at - 1] > regret:
                    tags[at], ranked[at] = tags[at - 1], ranked[at - 1]
                    at -= 1
                tags[at], ranked[at] = tag, regret
                count += 1
        out.best[word] = -np.log(mass)


@kernel
def _rank_attachments(logits: Floats, out: Regrets) -> None:
    for word in range(len(logits)):
        row, highest, mass = logits[word], -np.inf, 0.0
        for logit in row:
            highest = max(highest, logit)
        for i in range(len(row)):
            regret = highest - row[i]
            out.attachment[word, i] = regret if regret <= _RULED_OUT else np.inf  # which takes care of NaN
            if regret < MAX_REGRET:
                mass += np.exp(-regret)
        if mass:
            out.best[word] -= np.log(mass)
