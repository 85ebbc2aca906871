"""The log-linear parser's scores, from the features of Clark and Curran's (2007) dependency model.

Features are hashed into one table. Its first entries weight the value that each kind of part comes with: the
network's score for a leaf or an attachment, and the grammar's for a rule or a root.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ccgnum.chart.lexicalised import ATTACHMENT, DEPENDENCY, HEADLESS, KIND, LABEL, LEAF, OTHER, PLACE, RULE, WORD
from ccgnum.grammar.tables import UNARY, Grammar
from ccgnum.jit import MIX, Floats, Ints, kernel
from ccgnum.text.facts import FORM, IS_MARK, IS_VERB, POS, checksum

KINDS = DEPENDENCY + 1
_MOST = 11  # features of a part
_DISTANCES = (0, 1, 2, 3, 3, 4, 4, 4, 4, 5)  # classes of the number of words between a head and its argument


class Names(NamedTuple):
    """Checksums, so that a feature doesn't depend on how a grammar numbers things."""

    symbols: Ints
    rules: Ints

    @classmethod
    def of(cls, grammar: Grammar) -> "Names":
        symbols = np.array([*map(checksum, grammar.symbols)], np.int64)
        left, right, result, _ = grammar.rules
        return cls(symbols, (symbols[left] * MIX + np.where(right == UNARY, 0, symbols[right])) * MIX + symbols[result])


class Balance(NamedTuple):
    """What the parser's scores are multiplied by, and how they weigh against the tagger's."""

    alone: float = 1.0
    together: float = 1.0  # in belief propagation, where the tagger's are multiplied by this over `parser_weight`
    parser_weight: float = 1.0
    dual_weight: float = 1.0  # the same, in dual decomposition


class LogLinear:
    """`neural` says which of the network's scores are features."""

    def __init__(self, stored: Floats, neural: str, balance: Balance | None = None) -> None:
        self.stored, self.neural, self.balance = stored, neural, balance or Balance()

    @classmethod
    def untrained(cls, size: int, neural: str) -> "LogLinear":
        """With all the neural scores, it is the model of the default decoder."""
        return cls((np.arange(size) < KINDS).astype(np.float32), neural)

    @cached_property
    def weights(self) -> Floats:
        return self.stored.astype(np.float32)


@kernel
def features(table: Ints, facts: Ints, names: Names, size: int) -> Ints:
    """For each part, its places in a table of weights of this size, and then zeros."""
    found = np.zeros((len(table), _MOST), np.int32)
    passed = np.zeros((len(facts) + 1, 2), np.int64)  # the marks and the verbs before each word
    for word in range(len(facts)):
        passed[word + 1, 0] = passed[word, 0] + facts[word, IS_MARK]
        passed[word + 1, 1] = passed[word, 1] + facts[word, IS_VERB]

    def put(part: int, template: int, name: int, one: int, other: int) -> None:
        key = ((name + template) * MIX + one) * MIX + other
        key = (key ^ (key >> 31)) * MIX
        found[part, template] = KINDS + ((key >> 32 & 0xFFFFFFFF) * (size - KINDS) >> 32)

    for part in range(len(table)):
        kind, label, word, argument = table[part, KIND], table[part, LABEL], table[part, WORD], table[part, OTHER]
        if kind == ATTACHMENT:
            continue
        name = names.rules[label] if kind == RULE else names.symbols[label]
        name = ((name * KINDS + kind) * 256 + table[part, PLACE]) * _MOST
        put(part, 0, name, 0, 0)
        if word == HEADLESS:
            continue
        form, pos = facts[word, FORM], facts[word, POS]
        if kind != DEPENDENCY:
            put(part, 1, name, form, 0)
            put(part, 2, name, pos, 0)
            continue
        begin, end = min(word, argument) + 1, max(word, argument)
        words = _DISTANCES[min(end - begin, len(_DISTANCES) - 1)]
        marks, verbs = min(passed[end, 0] - passed[begin, 0], 2), min(passed[end, 1] - passed[begin, 1], 1)
        for side in range(2):
            own = pos if side else form
            put(part, 1 + 5 * side, name, own, facts[argument, FORM])
            put(part, 2 + 5 * side, name, own, facts[argument, POS])
            put(part, 3 + 5 * side, name, own, words)
            put(part, 4 + 5 * side, name, own, marks)
            put(part, 5 + 5 * side, name, own, verbs)
    return found


@kernel
def part_scores(table: Ints, values: Floats, found: Ints, weights: Floats) -> Floats:
    scores = np.empty(len(table))
    for part in range(len(table)):
        total = np.float64(values[part]) * weights[table[part, KIND]]
        for k in range(_MOST):
            total += weights[found[part, k]] if found[part, k] else 0.0
        scores[part] = total
    return scores


@kernel
def add_gradient(table: Ints, values: Floats, found: Ints, d_scores: Floats, gradient: Floats) -> None:
    for part in range(len(table)):
        if abs(d_scores[part]) > 1e-12:
            gradient[table[part, KIND]] += d_scores[part] * values[part]
            for k in range(_MOST):
                if found[part, k]:
                    gradient[found[part, k]] += d_scores[part]


@kernel
def part_values(table: Ints, tags: Floats, attachments: Floats, rule_cost: Floats, root_cost: Floats) -> Floats:
    """From logits of supertags and regrets of attachments. Either may be empty, where it is no feature."""
    values = np.zeros(len(table), np.float32)
    for part in range(len(table)):
        kind, label, word = table[part, KIND], table[part, LABEL], table[part, WORD]
        if kind == LEAF:
            values[part] = tags[word, label] if len(tags) else 0
        elif kind == ATTACHMENT:
            values[part] = -attachments[word, table[part, OTHER]] if len(attachments) else 0
        elif kind != DEPENDENCY:
            values[part] = -(rule_cost[label] if kind == RULE else root_cost[label])
    return values
