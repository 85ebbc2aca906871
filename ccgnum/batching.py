"""Sentences go to threads in batches, and their records come back in order."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np

from ccgnum.errors import Refusal
from ccgnum.options import Options
from ccgnum.parse import Parse
from ccgnum.scores import Scores
from ccgnum.text.sentence import Sentence
from ccgnum.threads import ordered_map

Item = TypeVar("Item", Sentence, Scores, Parse)
BATCH_WORDS = 1000

# glibc keeps freed memory up to twice the largest block that it has freed. Without this block, each batch's arrays go
# back to the system and are faulted in again.
np.empty(30 << 20, np.uint8)


def batch_words(options: Options) -> int:
    """Fewer for long n-best lists, so that a batch's records take no more memory."""
    return BATCH_WORDS * 10 // max(options.nbest or 1, 10)


def batches(items: Iterable[Item], size: int = BATCH_WORDS) -> Iterator[list[Item]]:
    batch: list[Item] = []
    words = 0
    for item in items:
        batch.append(item)
        words += len(item.tokens) or 1
        if words >= size:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch


def run(
    prepare: Callable[[Item], Any],
    analyse: Callable[[list[Any], list[Parse]], None],
    batches: Iterable[list[Item]],
    jobs: int | None,
) -> Iterator[Parse]:
    """`analyse` gets what `prepare` makes of each item, and fills in its record. A refused one is skipped instead."""

    def work(batch: list[Item]) -> list[Parse]:
        parses, prepared, blanks = [], [], []
        for item in batch:
            sentence = item if isinstance(item, Sentence) else Sentence.of(item.tokens)
            try:
                sentence.check()
                prepared.append(prepare(item))
                blanks.append(parse := Parse(sentence.tokens, [], [], text=sentence.text, place=item.place))
            except Refusal as refusal:
                parse = Parse.skipped(str(refusal), sentence.text.encode(errors="replace").decode(), item.place)
            parses.append(parse)
        if blanks:
            analyse(prepared, blanks)
        return parses

    number = 0
    for parses in ordered_map(work, batches, jobs):
        for parse in parses:
            parse.id = number = number + 1
            for other in parse.runners_up:
                other.id = number
            yield parse
