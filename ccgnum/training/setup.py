"""The untrained model for a corpus: its inventories, its grammar and its first weights."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace

import numpy as np

from ccgnum.errors import CcgnumError
from ccgnum.grammar.compiler import compile_grammar
from ccgnum.grammar.usage import SeenRules, Usage
from ccgnum.model import Model
from ccgnum.parse import NO_POS, Parse, known_pos
from ccgnum.taggers.lstm import Network, Sizes
from ccgnum.taggers.vocabulary import Vocabulary
from ccgnum.training.induction import induce
from ccgnum.training.settings import Settings

_WORDS_PER_TAG_USE = 250_000
_NEW_LABEL_BIAS = -4.0  # a label that fine-tuning adds starts out unlikely


def new_model(
    parses: Sequence[Parse], settings: Settings, init: Model | None, report: Callable[[str], None]
) -> tuple[Model, list[Parse]]:
    """Also returns the sentences to learn from, with induced derivations if nothing else can teach attachment."""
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
    words = Counter(word for parse in parses for word in parse.tokens)
    vocabulary = (init.vocabulary if init else Vocabulary([])).extended(words, settings.max_features)
    sizes = init.sizes if init else Sizes(settings.embedding, settings.states, settings.layers)
    shapes = Network.shapes(sizes, len(vocabulary.names), len(tags), len(pos))
    network = Network.random(shapes, np.random.default_rng(settings.seed))
    if init:
        for name, old in init.network.arrays().items():
            new = network.parameters[name].value
            new[:] = _NEW_LABEL_BIAS if name.endswith(".bias") else 0
            new[: old.shape[0], : old.shape[1]] = old
    return Model(grammar, usage, vocabulary, pos, sizes, network, {}), list(parses)
