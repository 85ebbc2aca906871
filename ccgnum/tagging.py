"""Running a model's tagger over a batch of sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ccgnum.chart.scores import regrets
from ccgnum.errors import Refusal
from ccgnum.grammar.category import Category
from ccgnum.grammar.tables import Grammar
from ccgnum.jit import Floats, Ints
from ccgnum.model import Model
from ccgnum.nn.embedding import ABSENT
from ccgnum.taggers import sparse
from ccgnum.taggers.chain import Chain
from ccgnum.taggers.tag_model import Feed
from ccgnum.text.facts import word_facts
from ccgnum.text.sentence import Sentence

_UNLIKELY = -50.0


@dataclass(frozen=True)
class Scored:
    """Sentences end to end, a row a word. A sparse tagger's `loose` emissions are under its looser dictionary."""

    words: list[str]
    pos: list[str]
    lengths: Ints
    supertags: Floats
    attachments: Floats
    loose: Floats | None = None

    @cached_property
    def facts(self) -> Ints:
        return word_facts(self.words, self.pos)

    @cached_property
    def rows(self) -> list[slice]:
        """Of each sentence."""
        ends = np.cumsum(self.lengths).tolist()
        return list(map(slice, [0, *ends], ends))

    def by_sparse(self, tagger: sparse.Sparse) -> "Scored":
        contexts, count = tagger.contexts(sparse.context_keys(self.facts, self.lengths)), self.supertags.shape[1]
        tight, loose = (
            sparse.emissions(tagger, contexts, count, each) for each in (sparse.CUTOFF, sparse.LOOSE_CUTOFF)
        )
        return replace(self, supertags=tight, loose=loose)

    def distributions(self, chain: Chain | None) -> Floats:
        """Logits for each word's supertag by itself. Only a sparse tagger needs its chain for that."""
        if self.loose is None or chain is None:
            return self.supertags
        ranked = chain.multitag(
            regrets(self.supertags, self.attachments), self.supertags, self.attachments, self.lengths
        )
        logits = np.full_like(self.supertags, -np.inf)
        words, ranks = np.nonzero(ranked.tag_regret < np.inf)
        logits[words, ranked.tags[words, ranks]] = -ranked.tag_regret[words, ranks]
        return logits


def score(
    model: Model,
    sentences: Sequence[Sentence],
    feed: Feed | None = None,
    noise: float = 0.0,
    rng: np.random.Generator | None = None,
) -> Scored:
    """It keeps to what the sentences fix. With a generator, `noise` is a rate of dropout."""
    words = [word for sentence in sentences for word in sentence.tokens]
    lengths = np.array([len(sentence.tokens) for sentence in sentences])
    held = (
        (each, start) for each, start in zip(sentences, np.cumsum(lengths) - lengths, strict=True) if each.supertags
    )
    allowed = {start + at: tags for sentence, start in held for at, tags in fixed_tags(sentence, model.grammar)}
    given = np.full(len(words), ABSENT, np.int32)
    for row, tags in allowed.items():
        given[row] = tags[0] if len(tags) == 1 else ABSENT
    feed = (feed or Feed(mixture=model.network.kind.mixture))._replace(forced=given)
    logits, _ = model.network(model.vocabulary.encode(words), lengths, noise, rng, feed)
    pos = [model.pos[at] for at in logits.pos.argmax(1).tolist()]
    scored = Scored(words, pos, lengths, logits.supertags, logits.attachments)
    for sentence, rows in zip(sentences, scored.rows, strict=True):
        if sentence.pos:
            pos[rows] = [fixed or found for fixed, found in zip(sentence.pos, pos[rows], strict=True)]
    scored = scored.by_sparse(model.sparse) if model.sparse else scored
    for emissions in [scored.supertags] if scored.loose is None else [scored.supertags, scored.loose]:
        for row, tags in allowed.items():
            kept = np.maximum(emissions[row, tags], _UNLIKELY)  # a tag dictionary gives way
            emissions[row] = -np.inf
            emissions[row, tags] = kept - kept.max()
    for sentence, rows in zip(sentences, scored.rows, strict=True):
        for start, end in sentence.spans:  # no word inside attaches to one before, and none after to one inside
            links = scored.attachments[rows]
            links[start + 1 : end, :start] = links[end:, start + 1 : end] = -np.inf
    return scored


def fixed_tags(sentence: Sentence, grammar: Grammar) -> Iterator[tuple[int, list[int]]]:
    """Each word that is held to some supertags, and their numbers."""
    for at, given in enumerate(sentence.supertags):
        tags = [Category(tag) for tag in ([given] if isinstance(given, str) else given) if tag]
        for tag in (tag for tag in tags if tag not in grammar.tag_ids):
            raise Refusal(f"the model has no supertag {tag}")
        if tags:
            yield at, [grammar.tag_ids[tag] for tag in tags]
