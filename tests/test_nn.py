import os
import subprocess

import naive
import numpy as np
import pytest
from command import PYTHON
from numba.core.codegen import get_host_cpu_features

from ccgnum.nn import quantised
from ccgnum.nn.adam import Adam, total
from ccgnum.nn.attachment import DISTANCES, attach
from ccgnum.nn.dense import Dense, dropout
from ccgnum.nn.lstm import LSTM, tanh
from ccgnum.nn.weights import Ragged, Rows, Weights
from ccgnum.taggers.stack import _distinct


@pytest.mark.parametrize("rows", [1, 2, 5, 6, 11, 97, 200])
@pytest.mark.parametrize("outputs", [1, 16, 37])
def test_dense_equals_numpy(rng, rows, outputs):
    x, weights, bias = (rng.standard_normal(shape, np.float32) for shape in ((rows, 13), (13, outputs), (1, outputs)))
    np.testing.assert_allclose(Dense(Weights(weights), Weights(bias))(x)[0], x @ weights + bias, atol=1e-4)


@pytest.mark.skipif(not quantised.is_supported(), reason="this CPU takes the floating-point path")
@pytest.mark.parametrize("rows", [1, 3, 4, 9, 17, 97, 200])
@pytest.mark.parametrize(("inputs", "outputs"), [(1, 1), (13, 37), (288, 16)])
def test_quantised_dense_is_exact_on_numbers_that_it_can_hold(rng, rows, inputs, outputs):
    x, weights = rng.integers(-63, 64, (rows, inputs)), rng.integers(-18, 19, (inputs, outputs))
    x[:, 0], weights[0], x[0] = -63, 127, 63  # these set the scales
    x, weights = x * rng.uniform(0.1, 9, (rows, 1)), weights * rng.uniform(0.1, 9, outputs)
    layer = Dense(Weights(weights.astype(np.float32), quantised=True), Weights(np.ones((1, outputs), np.float32)))
    np.testing.assert_allclose(layer(x.astype(np.float32))[0], x @ weights + 1, rtol=1e-4, atol=1e-2)


@pytest.mark.skipif(not quantised.is_supported(), reason="this CPU takes the floating-point path")
def test_the_largest_quantised_sums_do_not_overflow(rng):
    weights = (rng.uniform(0.9, 1, (100, 64)) * rng.choice([-1, 1], 64)).astype(np.float32)
    x = np.ones((4, 100), np.float32)
    layer = Dense(Weights(weights, quantised=True), Weights(np.zeros((1, 64), np.float32)))
    np.testing.assert_allclose(layer(x)[0], x @ weights, rtol=0.01)


@pytest.mark.parametrize("features", ["+avx2,+fma", "+avx2,+fma,+avxvnni"])
def test_the_quantised_products_of_older_cpus(features):
    """This process compiles only for its own."""
    if not set(features.split(",")) <= set(get_host_cpu_features().split(",")):
        pytest.skip("this CPU lacks those instructions")
    tests = [*PYTHON, "-m", "pytest", __file__, "-q", "-k", "quantised and not older"]
    environment = {**os.environ, "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features}
    done = subprocess.run(tests, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "skipped" not in done.stdout, done.stdout


def test_distinct_rows_are_numbered_as_they_come(rng):
    rows, numbers = rng.integers(-1, 3, (300, 4), np.int32), {}
    firsts, types = np.empty((2, len(rows)), np.int64)
    count = _distinct(rows, np.full(512, -1), firsts, types)
    assert types.tolist() == [numbers.setdefault(row.tobytes(), len(numbers)) for row in rows]
    assert firsts[:count].tolist() == [types.tolist().index(number) for number in numbers.values()]


def test_tanh_is_close_everywhere():
    xs = np.linspace(-30, 30, 6001, dtype=np.float32)
    np.testing.assert_allclose([tanh(x) for x in xs], np.tanh(xs), atol=1e-5)


def test_lstm_equals_the_equations(rng):
    lengths = np.array([3, 1, 7, 3])
    x, weights, bias, rightward, leftward = (
        rng.standard_normal(shape) for shape in ((14, 5), (5, 32), (1, 32), (4, 16), (4, 16))
    )
    layer = LSTM(Dense(Weights(weights), Weights(bias)), [Weights(rightward), Weights(leftward)], [False, True])
    expected = [
        np.hstack(
            [
                naive.lstm(rows, weights[:, :16], bias[0, :16], rightward),
                naive.lstm(rows[::-1], weights[:, 16:], bias[0, 16:], leftward)[::-1],
            ]
        )
        for rows in np.split(x, np.cumsum(lengths)[:-1])
    ]
    np.testing.assert_allclose(layer(x, Ragged.of(lengths))[0], np.vstack(expected), atol=1e-4)
    looked_up = layer.infer(x[::-1].copy(), Ragged.of(lengths), np.arange(14)[::-1].copy())
    np.testing.assert_allclose(looked_up, np.vstack(expected), atol=1e-4)


def test_attachment_scores_equal_the_equation(rng):
    x = rng.standard_normal((42, 6 + DISTANCES))
    scores = attach(x, Ragged.of(np.array([2, 40])))[0][2:]
    for j, i in np.ndindex(40, 40):
        query, key = x[2 + j], x[2 + i]
        expected = query[:3] @ key[3:6] / 4 + query[6:][min(j - i, DISTANCES) - 1] if i < j else -np.inf
        assert scores[j, i] == pytest.approx(expected)


def test_dropout_drops_its_share_and_keeps_the_mean(rng):
    y = dropout(np.ones((400, 100), np.float32), 0.25, rng)[0]
    assert (y == 0).mean() == pytest.approx(0.25, abs=0.01)
    assert y.mean() == pytest.approx(1, abs=0.02)


def test_adam_follows_the_paper(rng):
    weights = Weights(rng.standard_normal((3, 2), np.float32))
    expected, mean, square, optimiser = weights.value.astype(float), 0, 0, Adam([weights])
    for step in range(1, 6):
        gradient = 0.3 * rng.standard_normal((3, 2), np.float32)
        optimiser.step({weights: gradient}, 0.1, step)
        mean, square = 0.9 * mean + 0.1 * gradient, 0.98 * square + 0.02 * gradient**2
        expected -= 0.1 * mean / (1 - 0.9**step) / np.sqrt(square / (1 - 0.98**step))
    np.testing.assert_allclose(weights.value, expected, atol=1e-4)


def test_sparse_gradients_add_up_and_leave_other_rows_alone():
    weights = Weights(np.zeros((4, 1), np.float32))
    parts = [{weights: Rows(np.array(rows), np.ones((2, 1), np.float32))} for rows in ([0, 2], [2, 3])]
    summed = total(parts)
    assert summed[weights].values.ravel().tolist() == [1, 2, 1]
    Adam([weights]).step(summed, 0.1, 1)
    np.testing.assert_allclose(weights.value.ravel(), [-0.1, 0, -0.1, -0.1], atol=1e-5)
