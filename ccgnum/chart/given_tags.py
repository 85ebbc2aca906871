"""Parsing with each word's tag fixed."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ccgnum.chart.scores import certain, default_attachments, regrets
from ccgnum.chart.viterbi import decode
from ccgnum.grammar.category import Category
from ccgnum.grammar.derivation import Step
from ccgnum.grammar.tables import Grammar
from ccgnum.text.sentence import MAX_TOKENS

_BATCH = 64


def derive_tags(grammar: Grammar, sequences: Sequence[Sequence[Category]]) -> Iterator[list[Step] | None]:
    """A derivation of each sequence, or None where the grammar has none."""
    usable = [0 < len(tags) <= MAX_TOKENS and all(tag in grammar.tag_ids for tag in tags) for tags in sequences]
    found = _derive(grammar, (tags for tags, ok in zip(sequences, usable, strict=True) if ok))
    return (next(found) if ok else None for ok in usable)


def _derive(grammar: Grammar, sequences: Iterator[Sequence[Category]]) -> Iterator[list[Step] | None]:
    while batch := list(islice(sequences, _BATCH)):
        tags = [tag for sequence in batch for tag in sequence]
        lengths = np.array([len(sequence) for sequence in batch])
        logits = certain(np.array([grammar.tag_ids[tag] for tag in tags]), grammar.lexical)
        attachments = default_attachments(lengths, np.array([tag.is_punctuation for tag in tags]))
        for steps, complete, *_ in decode(grammar.tables(), regrets(logits, attachments), lengths):
            yield [grammar.steps[number] for number in steps] if complete else None
