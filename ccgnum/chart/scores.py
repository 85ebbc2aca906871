"""A batch's scores in the form that the search wants: as *regrets*, the shortfall from each word's best choice."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ccgnum.errors import CcgnumError
from ccgnum.jit import Floats, Ints, inlined, kernel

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
    likely = np.zeros(-(-tag_logits.shape[1] // 8), np.uint64)
    if not _rank_tags(np.ascontiguousarray(tag_logits, np.float32), likely, likely.view(np.uint8), result):
        raise CcgnumError("the model's scores are not numbers, because its weights are too large")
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


@inlined
def _ordered(bits: np.int32) -> np.int32:
    """Between a float's bits and an integer that orders as the float does. Only a maximum of integers vectorises."""
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@kernel
def _rank_tags(logits: Floats, eights: Ints, likely: Ints, out: Regrets) -> bool:
    """Whether each word has a finite best. Tags outside the beam are too unlikely to count towards the normaliser.

    `likely` has a byte for each tag, and `eights` is the same memory, in which they are passed over eight at a time.
    """
    bits, tags, ranked = logits.view(np.int32), out.tags, out.tag_regret
    for word in range(len(logits)):
        top = np.int32(-(1 << 31))
        for tag in range(logits.shape[1]):
            top = max(top, _ordered(bits[word, tag]))
        highest = np.int32(_ordered(top)).view(np.float32)
        floor, mass, count = highest - np.float32(MAX_REGRET), 0.0, 0
        for tag in range(logits.shape[1]):
            likely[tag] = not logits[word, tag] < floor  # a NaN goes on, to spoil the mass
        for group in range(len(eights)):
            left = np.int64(eights[group])
            while left:
                tag = 8 * group + (trailing_zeros(left) >> 3)
                left &= left - 1
                regret = highest - logits[word, tag]
                mass += np.exp(-regret)
                if regret < ranked[word, MAX_TAGS - 1]:
                    at = min(count, MAX_TAGS - 1)
                    while at and ranked[word, at - 1] > regret:
                        tags[word, at], ranked[word, at] = tags[word, at - 1], ranked[word, at - 1]
                        at -= 1
                    tags[word, at], ranked[word, at] = tag, regret
                    count += 1
        if not mass >= 1:
            return False
        out.best[word] = -np.log(mass)
    return True


@kernel
def _rank_attachments(logits: Floats, out: Regrets) -> None:
    attachment, never = out.attachment, np.float32(np.inf)
    for word in range(len(logits)):
        highest, mass, end = -never, 0.0, np.int32(0)
        for i in range(logits.shape[1]):
            end = max(end, np.int32(i + 1) if logits[word, i] > -never else np.int32(0))
        for i in range(end):
            highest = logits[word, i] if logits[word, i] > highest else highest
        for i in range(logits.shape[1]):
            regret = highest - logits[word, i]
            attachment[word, i] = regret if regret <= _RULED_OUT else never  # which takes care of NaN
        for i in range(end):
            if attachment[word, i] < MAX_REGRET:
                mass += np.exp(-attachment[word, i])
        if mass:
            out.best[word] -= np.log(mass)
