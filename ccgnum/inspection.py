"""What a model holds."""

from collections import Counter
from typing import Any

import numpy as np

from ccgnum.errors import CcgnumError
from ccgnum.grammar.category import Category
from ccgnum.model import Model


def describe(model: Model) -> dict[str, Any]:
    grammar = model.grammar
    kinds = Counter(str(grammar.rule_names[kind]) for kind in grammar.rule_kinds)
    return {
        "network": {**model.sizes._asdict(), "weights": sum(array.size for array in model.network.arrays().values())},
        "word_features": len(model.vocabulary.names),
        "pos_tags": len(model.pos),
        "supertags": grammar.lexical,
        "categories": len(set(grammar.symbols)),
        "rules": dict(kinds.most_common()),
        "training": model.about,
    }


def nearest(model: Model, category: str, count: int = 10) -> list[tuple[Category, float]]:
    """The supertags whose output vectors have the highest cosine with this one's."""
    grammar = model.grammar
    if (own := grammar.tag_ids.get(Category(category))) is None:
        raise CcgnumError(f"the model has no supertag {Category(category)}")
    vectors = model.network.heads[0].weights.value.T
    # Centre on the common tags, which come first. Otherwise being common is most of what two of them share.
    vectors = vectors - np.average(vectors, 0, 1 / np.arange(1, len(vectors) + 1))
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    cosines = vectors @ vectors[own]
    return [(grammar.tags[at], float(cosines[at])) for at in np.argsort(-cosines) if at != own][:count]
