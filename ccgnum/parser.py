"""From sentences to parses: batch, score, decode."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ccgnum.batching import batch_words, batches, run
from ccgnum.chart import astar, viterbi
from ccgnum.chart.scores import regrets
from ccgnum.errors import CcgnumError, Refusal
from ccgnum.grammar.category import Category
from ccgnum.grammar.tables import Root, Tables
from ccgnum.jit import Floats
from ccgnum.model import Model
from ccgnum.nn.softmax import softmax
from ccgnum.options import NEURAL_DECODERS, Options
from ccgnum.parse import NO_POS, Alternative, Parse
from ccgnum.scores import Scores
from ccgnum.taggers.tag_model import Feed
from ccgnum.tagging import Scored, fixed_tags, score
from ccgnum.text.sentence import Sentence
from ccgnum.text.splitter import split_sentences
from ccgnum.text.tokeniser import tokenise

if TYPE_CHECKING:
    from ccgnum.analyses import Analyses
    from ccgnum.decoders.decoder import Answer, Decoder

Input = str | Sequence[str] | Sentence
_MIXTURE = 5
_CHART_LIMIT = "the search met the limit on its chart"
_LIST_LIMIT = "the limit on a forest has cut this list short"
_FOREST_LIMIT = "no forest is within the limit, so this is the default decoder's parse"


class Parser:
    """A sentence is a string, or a list of its tokens.

    `root` demands a root category or one of several, or allows "any". `jobs` is a number of threads, by default one a
    core. Results don't depend on it, or on which sentences are parsed together.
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

    def __repr__(self) -> str:
        return f"<ccgnum.Parser: {self.model.about.get('name', self.model.network.tagger)}, {self.options.decoder}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Parser, (self.model, self.options)

    def parse(
        self,
        sentence: Input,
        root: Root = None,
        *,
        supertags: Mapping[int, str | Sequence[str]] | None = None,
        spans: Sequence[tuple[int, int]] = (),
    ) -> Parse:
        """`supertags` fixes or restricts those of some tokens, by index. Each of `spans` has to be a constituent."""
        (one,) = _as_sentences([sentence])
        if supertags or spans:
            one = self._checked(one.constrained(supertags, spans))
        return next(self.parse_many([one], root, jobs=1))

    def parse_many(self, sentences: Iterable[Input], root: Root = None, jobs: int | None = None) -> Iterator[Parse]:
        """Lazily, and in order."""
        analyse = partial(self._parse, self.model.grammar.tables(root))
        return self._run(self._checked, analyse, _as_sentences(sentences), jobs)

    def parse_text(self, text: str, root: Root = None, jobs: int | None = None) -> Iterator[Parse]:
        """Find the sentences of running text, and parse each."""
        return self.parse_many(split_sentences(text.splitlines()), root, jobs)

    def parse_scores(self, scores: Iterable[Scores], root: Root = None, jobs: int | None = None) -> Iterator[Parse]:
        """Parse with the model's grammar and another tagger's scores."""
        return self._run(self._logits, partial(self._parse_logits, self.model.grammar.tables(root)), scores, jobs)

    def tag(self, sentence: Input, beta: float | None = None) -> Parse:
        """Each word's best supertag. With `beta`, `alternatives` has all that are at least beta times as likely."""
        return next(self.tag_many([sentence], beta, jobs=1))

    def tag_many(
        self, sentences: Iterable[Input], beta: float | None = None, jobs: int | None = None
    ) -> Iterator[Parse]:
        if beta is not None and not 0 < beta <= 1:
            raise CcgnumError("beta must be above 0 and at most 1")
        return self._run(self._checked, partial(self._tag, beta), _as_sentences(sentences), jobs)

    def analyses(self, sentence: Input, root: Root = None) -> "Analyses":
        """The sentence's packed forest, with its marginals and its n-best lists."""
        from ccgnum.analyses import Analyses

        (one,) = _as_sentences([sentence])
        one.check()
        parse = Parse(one.tokens, [], [], text=one.text, place=one.place)
        return Analyses(self._decoder, self.model.grammar.tables(root), self._score([one], [parse]), parse)

    def oracle(self, gold: Iterable[Parse], jobs: int | None = None) -> Iterator[Parse]:
        """For each gold parse, the parse with the highest labelled F1 in the decoder's forest."""

        def analyse(truths: list[Parse], parses: list[Parse]) -> None:
            scored = self._score([Sentence.of(truth.tokens) for truth in truths], parses)
            forests = (found for _, found in self._decoder.forests(tables, scored))
            self._fill(tables, scored, parses, map(self._decoder.oracle, forests, truths))

        tables = self.model.grammar.tables()
        return self._run(lambda truth: truth, analyse, gold, jobs)

    def _run(
        self, prepare: Callable[[Any], Any], analyse: Callable[..., None], items: Iterable[Any], jobs: int | None
    ) -> Iterator[Parse]:
        return run(prepare, analyse, batches(items, batch_words(self.options)), jobs)

    def _checked(self, sentence: Sentence) -> Sentence:
        """Raises Refusal if it is held to a supertag that the model lacks."""
        if sentence.supertags:
            list(fixed_tags(sentence, self.model.grammar))
        return sentence

    def _score(self, sentences: list[Sentence], parses: list[Parse]) -> Scored:
        scored = score(self.model, sentences, self._feed)
        for parse, rows in zip(parses, scored.rows, strict=True):
            parse.pos = scored.pos[rows]
        return scored

    def _parse(self, tables: Tables, sentences: list[Sentence], parses: list[Parse]) -> None:
        self._decode(tables, self._score(sentences, parses), parses)

    def _logits(self, scores: Scores) -> tuple[Sequence[str], Floats, Floats]:
        try:
            return scores.pos, *scores.logits(self.model.grammar)
        except Refusal:
            raise
        except CcgnumError as error:
            raise scores.place.error(error) from None

    def _parse_logits(
        self, tables: Tables, batch: list[tuple[Sequence[str], Floats, Floats]], parses: list[Parse]
    ) -> None:
        given, supertags, links = zip(*batch, strict=True)
        lengths = np.array([*map(len, links)])
        padded = [np.pad(each, ((0, 0), (0, lengths.max() - len(each))), constant_values=-np.inf) for each in links]
        for parse, tags in zip(parses, given, strict=True):
            parse.pos = list(tags) or [NO_POS] * len(parse.tokens)
        words, pos = [word for parse in parses for word in parse.tokens], [tag for parse in parses for tag in parse.pos]
        self._decode(tables, Scored(words, pos, lengths, np.concatenate(supertags), np.concatenate(padded)), parses)

    @cached_property
    def _decoder(self) -> "Decoder":
        from ccgnum.decoders.decoder import Decoder  # the default decoder has no need of it

        return Decoder(self.model, self.options)

    def _decode(self, tables: Tables, scored: Scored, parses: list[Parse]) -> None:
        if beta := self.options.alternatives:
            self._list_alternatives(scored.distributions(self.model.chain), beta, scored, parses)
        if self.options.decoder in NEURAL_DECODERS and not self.options.nbest:
            search = astar.decode if self.options.decoder == "astar" else viterbi.decode
            ranked = regrets(scored.distributions(self.model.chain), scored.attachments)
            for parse, found in zip(parses, search(tables, ranked, scored.lengths), strict=True):
                parse.derive(self.model.grammar, found.steps, found.score, found.complete)
                parse.reason = _CHART_LIMIT if found.cut_short else ""
        else:
            self._fill(tables, scored, parses, self._decoder.answers(tables, scored))

    def _fill(self, tables: Tables, scored: Scored, parses: list[Parse], answers: Iterable[list["Answer"]]) -> None:
        """A sentence with no answer gets the default decoder's, which is fragments unless its forest was too large."""
        grammar, ranked = self.model.grammar, None
        for parse, rows, found in zip(parses, scored.rows, answers, strict=True):
            others = [replace(parse, rank=rank) for rank in range(2, len(found) + 1)]
            for each, answer in zip([parse, *others], found, strict=False):
                each.derive(grammar, answer.steps, answer.score)
                each.probability, each.certified = answer.probability, answer.certified
                each.reason = _LIST_LIMIT if answer.cut_short else ""
            parse.runners_up = others
            if not found:
                ranked = ranked or regrets(scored.distributions(self.model.chain), scored.attachments)
                (best,) = viterbi.decode(tables, ranked.words(rows), np.array([len(parse.tokens)]))
                parse.derive(grammar, best.steps, best.score, best.complete)
                parse.reason = _CHART_LIMIT if best.cut_short else _FOREST_LIMIT if best.complete else ""
                parse.certified = False if self.options.decoder == "dd" else None

    def _tag(self, beta: float | None, sentences: list[Sentence], parses: list[Parse]) -> None:
        scored, tags = self._score(sentences, parses), self.model.grammar.tags
        logits = scored.distributions(self.model.chain)
        for parse, rows in zip(parses, scored.rows, strict=True):
            parse.supertags = [tags[at] for at in logits[rows].argmax(1).tolist()]
        if beta is not None:
            self._list_alternatives(logits, beta, scored, parses)

    def _list_alternatives(self, logits: Floats, beta: float, scored: Scored, parses: list[Parse]) -> None:
        likely = [_likely(row, beta, self.model.grammar.tags) for row in softmax(logits)]
        for parse, rows in zip(parses, scored.rows, strict=True):
            parse.alternatives = likely[rows]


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
