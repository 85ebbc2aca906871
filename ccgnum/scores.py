"""Scores from another tagger, for our decoder to parse with."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ccgnum.chart.scores import default_attachments
from ccgnum.errors import CcgnumError, Refusal
from ccgnum.grammar.category import Category
from ccgnum.grammar.tables import Grammar
from ccgnum.jit import Floats
from ccgnum.text.sentence import Place


class Scores(NamedTuple):
    """Log probabilities or logits for one sentence. Minus infinity rules a choice out.

    `supertags[word, k]` scores `categories[k]`. `attachments[j, i]`, for i < j, scores word j starting a constituent
    whose left sibling starts at word i; the rest of that square matrix is ignored.
    """

    tokens: Sequence[str]
    categories: Sequence[str]
    supertags: ArrayLike
    attachments: ArrayLike | None = None
    pos: Sequence[str] = ()
    place: Place = Place()

    def logits(self, grammar: Grammar) -> tuple[Floats, Floats]:
        """The two matrices, with a column for each of the grammar's supertags. Other categories are passed over."""
        size = len(self.tokens)
        given = _matrix(self.supertags, (size, len(self.categories)), "supertag")
        if len(self.pos) not in (0, size):
            raise CcgnumError(f"there are {size} tokens but {len(self.pos)} POS tags")
        ids = grammar.tag_ids
        columns = np.array([ids[name] if name in ids else ids.get(Category(name), -1) for name in self.categories], int)
        supertags = np.full((size, grammar.lexical), -np.inf, np.float32)
        supertags[:, columns[columns >= 0]] = given[:, columns >= 0]
        for word in np.flatnonzero(supertags.max(1) == -np.inf).tolist():
            raise Refusal(f"none of the supertags for '{self.tokens[word]}' is in the model's grammar")
        if self.attachments is None:
            marks = np.array([grammar.tags[tag].is_punctuation for tag in supertags.argmax(1)])
            return supertags, default_attachments(np.array([size]), marks)
        attachments = _matrix(self.attachments, (size, size), "attachment")
        return supertags, np.where(np.tri(size, k=-1, dtype=bool), attachments, np.float32(-np.inf))


def _matrix(values: ArrayLike, shape: tuple[int, int], kind: str) -> Floats:
    with np.errstate(over="ignore"):
        matrix = np.asarray(values, np.float32)
    if matrix.shape != shape:
        raise CcgnumError(f"the {kind} scores have the shape {matrix.shape}, not {shape}")
    if not (matrix < np.inf).all():
        raise CcgnumError(f"the {kind} scores include NaN or plus infinity")
    return matrix
