"""The untrained model for a corpus: its inventories, its grammar and its first weights."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace

import numpy as np

from ccgnum.errors import CcgnumError
from ccgnum.formats.vectors import Vectors
from ccgnum.grammar.compiler import compile_grammar
from ccgnum.grammar.usage import SeenRules, Usage
from ccgnum.jit import Floats
from ccgnum.model import Model
from ccgnum.nn.weights import random_arrays
from ccgnum.parse import NO_POS, Parse, known_pos
from ccgnum.taggers.kinds import KINDS
from ccgnum.taggers.network import Network
from ccgnum.taggers.vocabulary import Vocabulary
from ccgnum.training.induction import induce
from ccgnum.training.settings import Settings

_WORDS_PER_TAG_USE = 250_000
_NEW_LABEL_BIAS = -4.0  # a label that fine-tuning adds starts out unlikely
_VECTOR_SCALE = 0.25  # the standard deviation to which given vectors are brought


def new_model(
    parses: Sequence[Parse],
    settings: Settings,
    init: Model | None,
    report: Callable[[str], None],
    vectors: Vectors | None = None,
) -> tuple[Model, list[Parse]]:
    """Also returns the sentences to learn from, with induced derivations if nothing else can teach attachment."""
    if init and vectors:
        raise CcgnumError("a model that is fine-tuned keeps its own word vectors; give --init or --vectors, not both")
    counts = Counter(tag for parse in parses for tag in parse.supertags)
    least = settings.min_tag_count or 1 + counts.total() // _WORDS_PER_TAG_USE
    frequent = [tag for tag, count in counts.most_common() if count >= least]
    tags = list(dict.fromkeys([*(init.grammar.tags if init else []), *frequent]))
    if not tags:
        raise CcgnumError(f"no supertag occurs {least} times; lower --min-tag-count")

    usage = deepcopy(init.usage) if init else Usage()
    for parse in parses:
        usage.add(parse.steps)
    if bare := [parse for parse in parses if not parse.steps]:
        induced = list(induce(frequent or tags, [parse.supertags for parse in bare]))
        report(f"found derivations for {sum(map(bool, induced)):,} of {len(bare):,} sentences that have only supertags")
        for steps in induced:
            usage.add(steps or [])
        if len(bare) == len(parses) and not init:
            parses = [replace(parse, steps=steps or []) for parse, steps in zip(bare, induced, strict=True)]
    grammar = compile_grammar(tags, SeenRules(usage))

    seen_pos = sorted({tag for parse in parses for tag in known_pos(parse)} - {NO_POS})
    pos = list(dict.fromkeys([*(init.pos if init else []), *seen_pos])) or [NO_POS]
    if init:
        tagger, sizes, vocabulary = init.network.tagger, init.network.sizes, init.vocabulary
    else:
        tagger, sizes = settings.tagger, settings.sizes
        vocabulary = Vocabulary(scheme=KINDS[tagger].features or settings.features)
    if KINDS[tagger].target == "pos" and pos == [NO_POS]:
        raise CcgnumError(f"{tagger} needs a treebank with POS tags")
    room = len(vocabulary.names) + settings.max_features
    vocabulary = vocabulary.extended(Counter(word for parse in parses for word in parse.tokens), settings.max_features)
    if vectors:
        given = _by_feature(vectors, vocabulary)
        vocabulary = vocabulary.plus(given, room - len(vocabulary.names))
        sizes = sizes._replace(embedding=vectors.values.shape[1])

    shapes = Network.shapes(tagger, sizes, len(vocabulary.names), len(tags), len(pos))
    arrays = random_arrays(shapes, np.random.default_rng(settings.seed))
    if init:
        for name, old in init.network.arrays().items():
            arrays[name][:] = _NEW_LABEL_BIAS if name.endswith(".bias") else 0
            arrays[name][: old.shape[0], : old.shape[1]] = old
    if vectors:
        known = [name for name in given if name in vocabulary.rows]
        report(f"{len(known):,} words start from the given vectors")
        for name in known:
            arrays["embeddings"][vocabulary.rows[name]] = given[name]
    return Model(grammar, usage, vocabulary, pos, Network(tagger, sizes, arrays), {}), list(parses)


def _by_feature(vectors: Vectors, vocabulary: Vocabulary) -> dict[str, Floats]:
    """Centred and scaled. Of the spellings that the network can't tell apart, the first gives the vector."""
    values = vectors.values - vectors.values.mean(0)
    values *= _VECTOR_SCALE / max(float(values.std()), 1e-12)
    found: dict[str, Floats] = {}
    for word, row in zip(vectors.words, values, strict=True):
        found.setdefault(vocabulary.features(word)[0], row)
    return found
