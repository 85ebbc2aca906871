"""Scores for where the left sibling starts, given the word that starts a right child.

    score[j, i] = query[j] . key[i] + preference[j, j - i]        for i < j

A word's row of the input is its query, its key and its preferences over distances, end to end.
"""

import numpy as np

from ccgnum.jit import Floats, kernel
from ccgnum.nn.weights import Backward, Gradients, Ragged

DISTANCES = 32  # any longer one shares the last preference
_SCALE = np.float32(0.25)


def attach(x: Floats, sentences: Ragged) -> tuple[Floats, Backward]:
    """The output is (words, longest sentence), and minus infinity wherever i >= j."""
    scores = np.full((len(x), sentences.lengths[0]), -np.inf, x.dtype)
    _forward(x, sentences, scores)

    def backward(d_scores: Floats, _: Gradients) -> Floats:
        dx = np.zeros_like(x)
        _backward(x, sentences, d_scores, dx)
        return dx

    return scores, backward


@kernel
def _forward(x: Floats, sentences: Ragged, scores: Floats) -> None:
    size = (x.shape[1] - DISTANCES) // 2
    for sentence in range(len(sentences.starts)):
        start = sentences.starts[sentence]
        for j in range(sentences.lengths[sentence]):
            query = x[start + j]
            for i in range(j):
                key, dot = x[start + i, size:], np.float32(0)
                for k in range(size):
                    dot += query[k] * key[k]
                scores[start + j, i] = _SCALE * dot + query[2 * size + min(j - i, DISTANCES) - 1]


@kernel
def _backward(x: Floats, sentences: Ragged, d_scores: Floats, dx: Floats) -> None:
    size = (x.shape[1] - DISTANCES) // 2
    for sentence in range(len(sentences.starts)):
        start = sentences.starts[sentence]
        for j in range(sentences.lengths[sentence]):
            query, d_query = x[start + j], dx[start + j]
            for i in range(j):
                key, d_key, d = x[start + i, size:], dx[start + i, size:], d_scores[start + j, i]
                d_query[2 * size + min(j - i, DISTANCES) - 1] += d
                for k in range(size):
                    d_query[k] += _SCALE * d * key[k]
                for k in range(size):
                    d_key[k] += _SCALE * d * query[k]
