"""From sentences to parses: batch, score, decode."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ccgnum.chart.scores import certain, regrets
from ccgnum.chart.viterbi import decode
from ccgnum.errors import CcgnumError
from ccgnum.grammar.category import Category
from ccgnum.grammar.tables import Grammar, Tables
from ccgnum.jit import Floats, Ints
from ccgnum.model import Model
from ccgnum.nn.embedding import ABSENT
from ccgnum.nn.softmax import softmax
from ccgnum.options import Options
from ccgnum.parse import NO_POS, Alternative, Parse, Status
from ccgnum.scores import Scores
from ccgnum.taggers.network import Logits
from ccgnum.taggers.tag_model import Feed
from ccgnum.text.sentence import MAX_TOKENS, Sentence
from ccgnum.text.splitter import split_sentences
from ccgnum.text.tokeniser import tokenise
from ccgnum.threads import ordered_map

Input = str | Sequence[str] | Sentence
Item = TypeVar("Item", Sentence, Scores)
BATCH_WORDS = 700
_MIXTURE = 5


class Parser:
    """A sentence is a string, or a list of its tokens.

    `root` demands a root category, or allows "any". `jobs` is a number of threads, by default one a core. Results
    don't depend on it, or on which sentences are parsed together.
    """

    def __init__(self, model: Model, options: Options | None = None) -> None:
        self.model, self.options = model, options or Options()
        network = model.network
        if self.options.tag_search and not network.tag_model:
            raise CcgnumError(f"a tag search is for a tag language model, and this model's tagger is {network.tagger}")
        search = self.options.tag_search or ("mixture" if network.kind.mixture > 1 else "beam")
        self._feed = Feed(self.options.tag_beam if search == "beam" else 1, _MIXTURE if search == "mixture" else 1)

    def using(self, **options: Any) -> "Parser":
        """A parser with the same model, and these options changed."""
        return Parser(self.model, replace(self.options, **options))

    def parse(self, sentence: Input, root: str | None = None) -> Parse:
        return next(self.parse_many([sentence], root, jobs=1))

    def parse_many(
        self, sentences: Iterable[Input], root: str | None = None, jobs: int | None = None
    ) -> Iterator[Parse]:
        """Lazily, and in order."""
        return _run(partial(self._parse, self.model.grammar.tables(root)), _as_sentences(sentences), jobs)

    def parse_text(self, text: str, root: str | None = None, jobs: int | None = None) -> Iterator[Parse]:
        """Find the sentences of running text, and parse each."""
        return self.parse_many(split_sentences(text.splitlines()), root, jobs)

    def parse_scores(
        self, scores: Iterable[Scores], root: str | None = None, jobs: int | None = None
    ) -> Iterator[Parse]:
        """Parse with the model's grammar and another tagger's scores."""
        return _run(partial(self._parse_scores, self.model.grammar.tables(root)), scores, jobs)

    def tag(self, sentence: Input, beta: float | None = None) -> Parse:
        """Each word's best supertag. With `beta`, `alternatives` has all that are at least beta times as likely."""
        return next(self.tag_many([sentence], beta, jobs=1))

    def tag_many(
        self, sentences: Iterable[Input], beta: float | None = None, jobs: int | None = None
    ) -> Iterator[Parse]:
        if beta is not None and not 0 < beta <= 1:
            raise CcgnumError("beta must be above 0 and at most 1")
        return _run(partial(self._tag, beta), _as_sentences(sentences), jobs)

    def _score(self, sentences: list[Sentence], parses: list[Parse]) -> tuple[Logits, Ints]:
        """Run the network, give the parses their POS tags, and hold the logits to any supertags that were given."""
        model = self.model
        lengths = np.array([len(sentence.tokens) for sentence in sentences])
        features = model.vocabulary.encode([word for sentence in sentences for word in sentence.tokens])
        given = _given_tags(sentences, lengths, model.grammar)
        logits, _ = model.network(features, lengths, feed=self._feed._replace(forced=given))
        logits.supertags[given != ABSENT] = certain(given[given != ABSENT], model.grammar.lexical)
        pos, start = [model.pos[at] for at in logits.pos.argmax(1).tolist()], 0
        for sentence, parse in zip(sentences, parses, strict=True):
            parse.pos = pos[start : start + len(sentence.tokens)]
            if sentence.pos:
                parse.pos = [given or found for given, found in zip(sentence.pos, parse.pos, strict=True)]
            start += len(sentence.tokens)
        return logits, lengths

    def _parse(self, tables: Tables, sentences: list[Sentence], parses: list[Parse]) -> None:
        logits, lengths = self._score(sentences, parses)
        self._decode(tables, logits.supertags, logits.attachments, lengths, parses)

    def _parse_scores(self, tables: Tables, batch: list[Scores], parses: list[Parse]) -> None:
        lengths = np.array([len(scores.tokens) for scores in batch])
        supertags, attachments = [], []
        for scores, parse, size in zip(batch, parses, lengths, strict=True):
            try:
                tags, links = scores.logits(self.model.grammar)
            except CcgnumError as error:
                raise scores.place.error(error) from None
            supertags.append(tags)
            attachments.append(np.pad(links, ((0, 0), (0, lengths.max() - size)), constant_values=-np.inf))
            parse.pos = list(scores.pos) or [NO_POS] * size
        self._decode(tables, np.concatenate(supertags), np.concatenate(attachments), lengths, parses)

    def _decode(
        self, tables: Tables, supertags: Floats, attachments: Floats, lengths: Ints, parses: list[Parse]
    ) -> None:
        steps, tags = self.model.grammar.steps, self.model.grammar.tags
        for parse, found in zip(parses, decode(tables, regrets(supertags, attachments), lengths), strict=True):
            parse.steps = [steps[number] for number in found.steps]
            parse.supertags = [tags[number] for number in found.steps if number >= 0]
            parse.status, parse.score = Status.COMPLETE if found.complete else Status.FRAGMENTS, found.score

    def _tag(self, beta: float | None, sentences: list[Sentence], parses: list[Parse]) -> None:
        logits, lengths = self._score(sentences, parses)
        tags = self.model.grammar.tags
        for parse, rows in zip(parses, np.split(logits.supertags, np.cumsum(lengths)[:-1]), strict=True):
            parse.supertags = [tags[at] for at in rows.argmax(1).tolist()]
            if beta is not None:
                parse.alternatives = [_likely(row, beta, tags) for row in softmax(rows)]


def _given_tags(sentences: list[Sentence], lengths: Ints, grammar: Grammar) -> Ints:
    given = np.full(lengths.sum(), ABSENT, np.int32)
    for sentence, start in zip(sentences, (np.cumsum(lengths) - lengths).tolist(), strict=True):
        for row, tag in enumerate(sentence.supertags, start):
            if tag and tag not in grammar.tag_ids:
                raise sentence.place.error(f"the model has no supertag {tag}")
            given[row] = grammar.tag_ids.get(tag, ABSENT)
    return given


def _likely(probabilities: Floats, beta: float, tags: Sequence[Category]) -> list[Alternative]:
    kept = np.flatnonzero(probabilities >= beta * probabilities.max()).tolist()
    return sorted((Alternative(tags[at], float(probabilities[at])) for at in kept), key=lambda each: -each.probability)


def _as_sentences(sentences: Iterable[Input]) -> Iterator[Sentence]:
    if isinstance(sentences, str):
        raise TypeError("expected sentences, not one string; parse_text finds the sentences in a string")
    return (
        each if isinstance(each, Sentence) else tokenise(each) if isinstance(each, str) else Sentence.of(each)
        for each in sentences
    )


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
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


def _blank(item: Sentence | Scores) -> Parse:
    """A sentence's record before it is analysed; or all of it, if the sentence is past a limit."""
    sentence, size = item if isinstance(item, Sentence) else Sentence.of(item.tokens), len(item.tokens)
    if 0 < size <= MAX_TOKENS:
        return Parse(sentence.tokens, [], [], text=sentence.text, offsets=sentence.offsets, place=item.place)
    reason = f"{size} tokens; the limit is {MAX_TOKENS}" if size else "no tokens"
    return Parse([], [], [], status=Status.SKIPPED, text=sentence.text, place=item.place, reason=reason)


def _run(
    analyse: Callable[[list[Item], list[Parse]], None], items: Iterable[Item], jobs: int | None
) -> Iterator[Parse]:
    def work(batch: list[Item]) -> list[Parse]:
        parses = [_blank(item) for item in batch]
        if kept := [at for at, parse in enumerate(parses) if parse.tokens]:
            analyse([batch[at] for at in kept], [parses[at] for at in kept])
        return parses

    number = 0
    for parses in ordered_map(work, _batches(items), jobs):
        for parse in parses:
            parse.id = number = number + 1
            yield parse
