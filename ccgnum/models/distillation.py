"""What passes from the teacher to the small network: its word vectors, and its labels for raw text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ccgnum.jit import Floats
from ccgnum.model import Model
from ccgnum.parse import Parse, Status
from ccgnum.parser import Parser
from ccgnum.scores import Scores

if TYPE_CHECKING:
    from ccgnum.models.teacher import Teacher

TEACHER_SHARE = 0.6
_VECTOR_SCALE = 0.25


def principal_components(vectors: Floats, count: int) -> Floats:
    reduced: Floats = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -count:]
    return reduced


def copy_word_vectors(teacher: Teacher, model: Model) -> None:
    """Start each word's row from the principal components of the encoder's vectors for its pieces."""
    rows = [row for row, name in enumerate(model.vocabulary.names) if name.startswith("w ")]
    vectors = np.array([teacher.word_vector(model.vocabulary.names[row][2:]) for row in rows])
    reduced = principal_components(vectors - vectors.mean(0), model.network.sizes.embedding)
    model.network.embeddings.value[:] = 0  # a feature that training never meets should add nothing
    model.network.embeddings.value[rows] = _VECTOR_SCALE * reduced / reduced.std()


def label(teacher: Teacher, model: Model, sentences: Sequence[Sequence[str]]) -> Iterator[Parse]:
    """Complete derivations under the weighted logits of the teacher and the model, which make different errors."""

    def blend(scores: Scores) -> Scores:
        supertags, attachments = scores.logits(model.grammar)
        own, _ = model.network(model.vocabulary.encode(scores.tokens), np.array([len(scores.tokens)]))
        return scores._replace(
            categories=model.grammar.tags,
            supertags=TEACHER_SHARE * supertags + (1 - TEACHER_SHARE) * own.supertags,
            attachments=TEACHER_SHARE * attachments + (1 - TEACHER_SHARE) * own.attachments,
        )

    parses = Parser(model).parse_scores(map(blend, teacher.score(sentences)), jobs=1)
    return (parse for parse in parses if parse.status is Status.COMPLETE)
