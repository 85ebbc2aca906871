"""Sentences go to threads in batches, and their records come back in order."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np

from ccgnum.parse import Parse, Status
from ccgnum.scores import Scores
from ccgnum.text.sentence import MAX_TOKENS, Sentence
from ccgnum.threads import ordered_map

Item = TypeVar("Item", Sentence, Scores, Parse)
BATCH_WORDS = 1000

# glibc keeps freed memory up to twice the largest block that it has freed. Without this block, each batch's arrays go
# back to the system and are faulted in again.
np.empty(30 << 20, np.uint8)


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    words = 0
    for item in items:
        batch.append(item)
        words += len(item.tokens) or 1
        if words >= BATCH_WORDS:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch


def blank(item: Sentence | Scores | Parse) -> Parse:
    """A sentence's record before it is analysed; or all of it, if the sentence is past a limit."""
    sentence, size = item if isinstance(item, Sentence) else Sentence.of(item.tokens), len(item.tokens)
    if 0 < size <= MAX_TOKENS:
        return Parse(sentence.tokens, [], [], text=sentence.text, place=item.place)
    reason = f"{size} tokens; the limit is {MAX_TOKENS}" if size else "no tokens"
    return Parse([], [], [], status=Status.SKIPPED, text=sentence.text, place=item.place, reason=reason)


def run(analyse: Callable[[list[Item], list[Parse]], None], items: Iterable[Item], jobs: int | None) -> Iterator[Parse]:
    """`analyse` fills in the blank records of the sentences that are within the limits."""

    def work(batch: list[Item]) -> list[Parse]:
        parses = [blank(item) for item in batch]
        if kept := [at for at, parse in enumerate(parses) if parse.tokens]:
            analyse([batch[at] for at in kept], [parses[at] for at in kept])
        return parses

    number = 0
    for parses in ordered_map(work, batches(items), jobs):
        for parse in parses:
            parse.id = number = number + 1
            for other in parse.runners_up:
                other.id = number
            yield parse
