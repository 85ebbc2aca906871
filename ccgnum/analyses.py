"""All the likely analyses of a sentence at once, with their probabilities."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ccgnum.chart.lexicalised import DEPENDENCY, KIND, LEAF, by_part
from ccgnum.chart.viterbi import span_items
from ccgnum.decoders.decoder import Decoder, listed
from ccgnum.decoders.readings import Readings
from ccgnum.errors import CcgnumError
from ccgnum.grammar.category import Category
from ccgnum.grammar.dependencies import Dependency
from ccgnum.grammar.tables import Tables
from ccgnum.options import check_limit
from ccgnum.parse import Alternative, Parse
from ccgnum.tagging import Scored


def _ranked(chances: Iterable[tuple[Category, float]]) -> list[Alternative]:
    totals: defaultdict[Category, float] = defaultdict(float)
    for category, chance in chances:
        totals[category] += chance
    return sorted((Alternative(*pair) for pair in totals.items()), key=lambda each: -each.probability)


class Analyses:
    """A sentence's packed forest under a decoder's model. If the sentence has no parse, the marginals are empty."""

    def __init__(self, decoder: Decoder, tables: Tables, scored: Scored, blank: Parse) -> None:
        self.tokens, self._blank, self._grammar, self._tables = blank.tokens, blank, decoder.model.grammar, tables
        ((self._evidence, self._found),) = decoder.forests(tables, scored)
        if self._found:
            self._weight, self._partition, self._marginals = decoder.distribution(self._evidence, self._found)

    def best(self, count: int = 1) -> list[Parse]:
        """The best parses in the forest, each with its `probability`. No two have the same reading."""
        check_limit("nbest", count)
        if not self._found:
            return []
        readings, parses = Readings(*self._found[:2], self._weight, self._partition), []
        for rank, answer in enumerate(listed(readings, readings.best(count), -self._partition), 1):
            parses.append(replace(self._blank, rank=rank, probability=answer.probability))
            parses[-1].derive(self._grammar, answer.steps, answer.score)
        return parses

    def _parts(self, kind: int) -> Iterable[tuple[Sequence[int], float]]:
        if not self._found:
            return []
        parts = self._found.parts
        chosen = parts.table[:, KIND] == kind
        return zip(parts.table[chosen, 1:].tolist(), by_part(parts, self._marginals)[chosen].tolist(), strict=True)

    @cached_property
    def supertags(self) -> list[list[Alternative]]:
        """Of each word, the likeliest first."""
        chances: list[list[tuple[Category, float]]] = [[] for _ in self.tokens]
        for (tag, word, *_), chance in self._parts(LEAF):
            chances[word].append((self._grammar.tags[tag], chance))
        return [*map(_ranked, chances)]

    @cached_property
    def dependencies(self) -> dict[Dependency, float]:
        tags, rows = self._grammar.tags, self._parts(DEPENDENCY)
        return dict(sorted((Dependency(head, tags[tag], slot, other), p) for (tag, head, slot, other), p in rows))

    @cached_property
    def constituents(self) -> dict[tuple[int, int], list[Alternative]]:
        """For each span, the chance that it is a constituent with each category, before any unary rule."""
        if not self._found:
            return {}
        forest, grammar = self._found.forest, self._grammar
        edges = np.flatnonzero((forest.left == 0) | (forest.right != 0))
        items = np.searchsorted(forest.first, edges, "right") - 1
        columns = forest.start[items], forest.end[items], forest.step[edges], self._marginals[edges]
        chances = defaultdict(list)
        for start, end, step, chance in zip(*(column.tolist() for column in columns), strict=True):
            chances[start, end].append((grammar.steps[step].category, chance))
        return {span: _ranked(chances[span]) for span in sorted(chances)}

    @cached_property
    def spans(self) -> dict[tuple[int, int], float]:
        """The chance that the tokens from `start` up to `end` are a constituent."""
        return {span: sum(chance for _, chance in choices) for span, choices in self.constituents.items()}

    def categories(self, start: int, end: int) -> list[Category]:
        """What these tokens can be derived as, the best first, whether or not a whole parse could use it."""
        if not 0 <= start < end <= len(self.tokens):
            raise CcgnumError(f"there is no span from {start} to {end} in {len(self.tokens)} tokens")
        scores = self._evidence.loose.words(slice(start, end))
        symbols = span_items(self._tables, scores._replace(attachment=np.zeros((end - start,) * 2, np.float32)))
        return list(dict.fromkeys(self._grammar.symbols[symbol] for symbol in symbols))
