import numpy as np
import pytest

from ccgnum import CcgnumError
from ccgnum.chart.scores import MAX_REGRET, MAX_TAGS, regrets


def log_of_best(logits):
    shortfalls = logits.max() - logits
    return -np.log(np.exp(-shortfalls[shortfalls <= MAX_REGRET]).sum())


@pytest.mark.parametrize("tags", [1, 7, 8, 9, 526])
@pytest.mark.parametrize("level", [-100, 0, 100])
def test_regrets_equal_a_sort(rng, tags, level):
    logits = (level + rng.standard_normal((40, tags)) * rng.uniform(1, 12, (40, 1))).astype(np.float32)
    logits[:, 1:][rng.random((40, tags - 1)) < 0.1] = -np.inf
    links = np.where(np.tri(40, k=-1), level + 5 * rng.standard_normal((40, 40)), -np.inf).astype(np.float32)
    links[5:, 2:4] = -np.inf
    found = regrets(logits, links)
    assert np.isinf(found.attachment[0]).all()
    np.testing.assert_allclose(found.attachment[1:], links[1:].max(1, keepdims=True) - links[1:])
    for word, row in enumerate(logits):
        kept = [tag for tag in np.argsort(-row, kind="stable") if row[tag] >= row.max() - MAX_REGRET][:MAX_TAGS]
        assert found.tags[word, : len(kept)].tolist() == kept
        assert found.tag_regret[word].tolist() == [*(row.max() - row[kept]), *[np.inf] * (MAX_TAGS - len(kept))]
        assert found.best[word] == pytest.approx(log_of_best(row) + (word and log_of_best(links[word])), abs=1e-4)


@pytest.mark.parametrize("row", [[0, np.nan], [0, -np.nan], [0, np.inf], [-np.inf, -np.inf]])
def test_a_word_needs_a_finite_best_score(row):
    with pytest.raises(CcgnumError, match="not numbers"):
        regrets(np.array([row], np.float32), np.empty((1, 0), np.float32))
