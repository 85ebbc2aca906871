"""The language model over supertags of Vaswani et al. (2016), and the searches over its histories.

m[i] = LSTM(the vectors of word i - 1's supertags, weighted and summed)
logits[i] = D relu(W_h context[i] + W_m m[i]) + b
"""

from typing import NamedTuple

import numpy as np

from ccgnum.jit import Floats, Ints, kernel
from ccgnum.nn.dense import Dense, dropout, relu
from ccgnum.nn.embedding import ABSENT, embed
from ccgnum.nn.lstm import LSTM
from ccgnum.nn.softmax import log_normaliser
from ccgnum.nn.weights import Backward, Gradients, Parameters, Ragged, Shapes, no_backward
from ccgnum.taggers.kinds import RIGHTWARD, Sizes


class History(NamedTuple):
    """What each word hands to the next, as (words, mixture): supertags or ABSENT, and their shares."""

    tags: Ints
    shares: Floats


class Feed(NamedTuple):
    """How a history is chosen. A beam of 1 is greedy; a mixture goes with that alone."""

    beam: int = 1
    mixture: int = 1
    forced: Ints | None = None  # for each word, the supertag that it must hand on, or ABSENT


class TagModel:
    def __init__(self, parameters: Parameters) -> None:
        self.embeddings = parameters["history.embeddings"]
        self.lstm = LSTM.of(parameters, "history.lstm", {RIGHTWARD: False})
        self.context, self.state = (Dense.of(parameters, f"history.{name}") for name in ("context", "state"))
        self.head = Dense.of(parameters, "supertags")

    @staticmethod
    def shapes(sizes: Sizes, supertags: int) -> Shapes:
        return {
            "history.embeddings": (supertags, sizes.embedding),
            **LSTM.shapes("history.lstm", [RIGHTWARD], sizes.embedding, sizes.states),
            **Dense.shapes("history.context", sizes.hidden, sizes.hidden),
            **Dense.shapes("history.state", sizes.states, sizes.hidden),
        }

    def __call__(
        self, x: Floats, sentences: Ragged, feed: Feed, rate: float, rng: np.random.Generator | None
    ) -> tuple[Floats, Backward]:
        """In training, which has a generator, the history is chosen first and then held fixed."""
        context, backward_context = self.context(x)
        if rng is None:
            return self.search(context, sentences, feed)[1], no_backward
        if feed.forced is not None and (feed.forced != ABSENT).all():
            history = History(feed.forced[:, None], np.ones((len(x), 1), x.dtype))
        else:
            history = self.search(context, sentences, feed)[0]
        tags, shares = np.roll(history.tags, 1, axis=0), np.roll(history.shares, 1, axis=0)
        tags[sentences.starts] = ABSENT
        y, backward_embed = embed(self.embeddings, tags, shares)
        y, backward_input = dropout(y, rate, rng)
        y, backward_lstm = self.lstm(y, sentences)
        y, backward_output = dropout(y, rate, rng)
        y, backward_state = self.state(y)
        y, backward_relu = relu(y + context)
        logits, backward_head = self.head(y)

        def backward(dy: Floats, gradients: Gradients) -> Floats:
            dy = d_context = backward_relu(backward_head(dy, gradients), gradients)
            for layer in (backward_state, backward_output, backward_lstm, backward_input):
                dy = layer(dy, gradients)
            backward_embed(dy, gradients)
            return backward_context(d_context, gradients)

        return logits, backward

    def search(self, context: Floats, sentences: Ragged, feed: Feed) -> tuple[History, Floats]:
        """The best history, and each word's logits given the part of it that comes before the word.

        All sentences advance together. Each has `beam` consecutive rows, its hypotheses, with the best first.
        """
        beam, mixture, dtype = feed.beam, feed.mixture, context.dtype
        forced = np.full(len(context), ABSENT, np.int32) if feed.forced is None else feed.forced.astype(np.int32)
        rows = len(sentences.starts) * beam
        h, c = np.zeros((2, rows, len(self.state.weights.value)), dtype)
        scores = np.where(np.arange(rows) % beam, -np.inf, 0.0)
        last = History(np.full((rows, mixture), ABSENT, np.int32), np.zeros((rows, mixture), dtype))
        steps = []
        for time in range(sentences.lengths[0]):
            words = sentences.starts[sentences.lengths > time] + time
            rows = len(words) * beam
            self.lstm.step(embed(self.embeddings, last.tags[:rows], last.shares[:rows])[0], h[:rows], c[:rows])
            y = self.state(h[:rows])[0].reshape(len(words), beam, -1) + context[words, None]
            logits = self.head(np.maximum(y, 0, out=y).reshape(rows, -1))[0]
            if beam > 1:
                scores[:rows] -= log_normaliser(logits)
            last = History(np.empty((rows, mixture), np.int32), np.empty((rows, mixture), dtype))
            parents = np.empty(rows, np.int64)
            _extend(logits, forced[words], scores, last, parents)
            if beam > 1:
                h, c = h[parents], c[parents]
            steps.append((words, last, logits, parents))

        history = History(np.empty((len(context), mixture), np.int32), np.empty((len(context), mixture), dtype))
        found = np.empty((len(context), logits.shape[1]), dtype)
        best = np.arange(len(sentences.starts)) * beam
        for words, last, logits, parents in reversed(steps):
            chosen = best[: len(words)]
            history.tags[words], history.shares[words] = last.tags[chosen], last.shares[chosen]
            chosen[:] = parents[chosen]
            found[words] = logits[chosen]
        if beam > 1:  # the beam may have chosen a word's second best, so the two change places
            words, top, tags = np.arange(len(found)), found.argmax(1), history.tags[:, 0]
            found[words, top], found[words, tags] = found[words, tags], found[words, top]
        return history, found


@kernel
def _extend(logits: Floats, forced: Ints, scores: Floats, out: History, parents: Ints) -> None:
    """Keep each sentence's best extensions: as hypotheses in a beam, or else as the parts of a mixture."""
    beam, mixture = len(logits) // len(forced), out.tags.shape[1]
    size = max(beam, mixture)
    best, source, tags = np.empty(size), np.empty(size, np.int64), np.empty(size, np.int32)
    for sentence in range(len(forced)):
        first, given = sentence * beam, forced[sentence]
        for at in range(size):
            best[at], source[at], tags[at] = -np.inf, first, ABSENT
        for row in range(first, first + beam):
            for tag in range(max(given, 0), logits.shape[1] if given == ABSENT else given + 1):
                score, at = scores[row] + logits[row, tag], size - 1
                if score > best[at]:
                    while at and best[at - 1] < score:
                        best[at], source[at], tags[at] = best[at - 1], source[at - 1], tags[at - 1]
                        at -= 1
                    best[at], source[at], tags[at] = score, row, tag
        mass = 0.0
        for part in range(mixture):
            mass += np.exp(best[part] - best[0])
        for at in range(beam):
            scores[first + at], parents[first + at] = best[at] - best[0], source[at]
            for part in range(mixture):
                out.tags[first + at, part] = tags[at + part]
                out.shares[first + at, part] = np.exp(best[part] - best[0]) / mass
