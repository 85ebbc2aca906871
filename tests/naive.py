"""Slow, obvious references for the kernels."""

from functools import cache
from itertools import pairwise, product

import numpy as np

from ccgnum.grammar.rules import Origin, normal_form
from ccgnum.nn.weights import Rows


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


def check_gradients(parameters, evaluate):
    """`evaluate` gives a loss and its gradients, which have to match finite differences."""
    gradients = evaluate()[1]
    for name, weights in parameters.items():
        exact, numeric = gradients[weights], np.zeros_like(weights.value)
        if isinstance(exact, Rows):
            rows, exact = exact, np.zeros_like(weights.value)
            exact[rows.indices] = rows.values
        for index in np.ndindex(numeric.shape):
            for step, sign in ((1e-5, 1), (-2e-5, -1), (1e-5, 0)):
                weights.value[index] += step
                weights.changed()
                numeric[index] += sign * evaluate()[0] / 2e-5 if sign else 0
        assert np.abs(exact).max() > 1e-4, name
        np.testing.assert_allclose(exact, numeric, atol=1e-5, rtol=1e-4, err_msg=name)


def tag_model(arrays, x, history):
    """The log probabilities at each word of a sentence. `history` gives each word's shares of the supertags."""

    def dense(name, y):
        return y @ arrays[f"{name}.weights"] + arrays[f"{name}.bias"]

    fed = np.vstack([0 * history[0], *history[: len(x) - 1]]) @ arrays["history.embeddings"]
    states = lstm(fed, *(arrays[f"history.lstm.{name}"].squeeze() for name in ("weights", "bias", "rightward")))
    return log_softmax(dense("supertags", np.maximum(dense("history.context", x) + dense("history.state", states), 0)))


def log_softmax(logits):
    with np.errstate(invalid="ignore", divide="ignore"):
        return logits - np.log(np.exp(logits).sum(1, keepdims=True))


def enumerate_derivations(grammar, rules, tag_scores, attachment_scores):
    """The steps, as a decoder writes them, and the score of every complete derivation, by trying every rule."""
    table = list(enumerate(zip(*(column.tolist() for column in rules), strict=True), 1))

    @cache
    def results(left, right):
        return [(-n, result, cost) for n, (a, b, result, cost) in table if (a, b) == (left, right) and cost < np.inf]

    def with_unary(symbol, steps, score):
        yield symbol, steps, score
        for step, result, cost in results(symbol, -1):
            yield from with_unary(result, (step, *steps), score - cost)

    @cache
    def derivations(i, j):
        items = [(tag, (tag,), float(s)) for tag, s in enumerate(tag_scores[i]) if s > -np.inf and j == i + 1]
        for k in range(i + 1, j):
            for (left, first, a), (right, second, b) in product(derivations(i, k), derivations(k, j)):
                for step, result, cost in results(left, right):
                    items.append((result, (step, *first, *second), a + b + float(attachment_scores[k, i]) - cost))
        return [each for item in items for each in with_unary(*item)]

    roots = (
        (steps, score - float(grammar.root_cost[symbol])) for symbol, steps, score in derivations(0, len(tag_scores))
    )
    return {steps: score for steps, score in roots if score > -np.inf}


def enumerate_forest(forest):
    """The edges of every derivation, in preorder."""

    @cache
    def derivations(item):
        return [
            (edge, *left, *right)
            for edge in range(forest.first[item], forest.first[item + 1])
            for left, right in product(derivations(forest.left[edge]), derivations(forest.right[edge]))
        ] or [()]

    return [np.array(edges) for edges in derivations(len(forest.start) - 1)]


def chain_score(transitions, tags):
    return sum(transitions[a, b] for a, b in pairwise([-1, *tags, -1]))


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
