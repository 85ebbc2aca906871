"""What a model holds."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from ccgnum.errors import CcgnumError
from ccgnum.files import PathLike
from ccgnum.grammar.category import Category
from ccgnum.model import Model
from ccgnum.plots import plot


def describe(model: Model) -> dict[str, Any]:
    grammar = model.grammar
    kinds = Counter(str(grammar.rule_names[kind]) for kind in grammar.rule_kinds)
    network, sizes = model.network, model.network.sizes._asdict()
    for unused in ("units",) if network.kind.directions else ("states", "layers"):
        del sizes[unused]
    return {
        "tagger": network.tagger,
        "network": {**sizes, "weights": sum(array.size for array in network.arrays().values())},
        "word_features": len(model.vocabulary.names),
        "pos_tags": len(model.pos),
        "supertags": grammar.lexical,
        "categories": len(set(grammar.symbols)),
        "rules": dict(kinds.most_common()),
        "chain_tagger": model.chain and {"sparse_features": len(model.sparse.tags) if model.sparse else 0},
        "log_linear_parser": model.parser
        and {
            "weights": model.parser.stored.size,
            "neural_features": model.parser.neural,
            **model.parser.balance._asdict(),
        },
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


def plot_perplexity(models: Mapping[str, Model], path: PathLike) -> None:
    """Of the gold dev supertags after each epoch. A tag language model reads its own predictions."""
    lines = {}
    for name, model in models.items():
        curve = model.about.get("dev_perplexity_by_epoch")
        if not (curve and isinstance(curve, list) and all(isinstance(each, float) for each in curve)):
            raise CcgnumError(f"{name} holds no record of its epochs")
        lines[name.removesuffix(".ccgnum")] = range(1, len(curve) + 1), curve
    plot(lines, "epoch", "perplexity of the gold supertags", path)
