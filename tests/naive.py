"""Slow, obvious references for the kernels."""

from functools import cache

import numpy as np

from ccgnum.grammar.rules import Origin, normal_form


def lstm(x, weights, bias, recurrent):
    """One direction of one sentence."""
    h = c = np.zeros(len(recurrent))
    states = []
    for row in x:
        i, f, o, g = np.split(row @ weights + bias + h @ recurrent, 4)
        c = c / (1 + np.exp(-f)) + np.tanh(g) / (1 + np.exp(-i))
        h = np.tanh(c) / (1 + np.exp(-o))
        states.append(h)
    return np.array(states)


def log_softmax(logits):
    with np.errstate(invalid="ignore", divide="ignore"):
        return logits - np.log(np.exp(logits).sum(1, keepdims=True))


def enumerate_spans(rule_set, tags, tag_scores, attachment_scores):
    """A function from a span to (category, origin, score) for every normal-form derivation of it, one by one.

    It reads the rules themselves, and not the compiled tables.
    """

    def with_unary(item, seen=()):
        yield item
        category, origin, score = item
        for rule, result, cost in rule_set.unary(category):
            if result not in seen:
                yield from with_unary((result, normal_form(rule, origin), score - cost), (*seen, category))

    def binary(i, j):
        if j == i + 1:
            yield from ((tag, Origin.PLAIN, s) for tag, s in zip(tags, tag_scores[i], strict=True) if s > -np.inf)
        for k in range(i + 1, j):
            for left, left_origin, left_score in derivations(i, k):
                for right, right_origin, right_score in derivations(k, j):
                    for rule, result, cost in rule_set.binary(left, right):
                        if origin := normal_form(rule, left_origin, right_origin):
                            yield result, origin, left_score + right_score + attachment_scores[k, i] - cost

    @cache
    def derivations(i, j):
        return [each for item in binary(i, j) for each in with_unary(item)]

    return derivations
