"""Our decoder beside depccg's A*, on the same scores and the same rules.

depccg knows one cost for all unary rules and none for others, so both decoders get those costs here. Each of our
symbols becomes one of its categories, which holds it to the same normal form. Both build their trees as objects.
"""

from collections import defaultdict

import numpy as np
import pytest
from conftest import UNARY_COST, peer_tables

from ccgnum.chart.scores import regrets
from ccgnum.chart.viterbi import decode
from ccgnum.grammar.derivation import build_trees
from ccgnum.grammar.tables import UNARY

parsing = pytest.importorskip("depccg.parsing", reason="pip install --no-deps depccg==3.0.0")

from depccg.cat import Atom  # noqa: E402
from depccg.types import CombinatorResult, ScoringResult, Token  # noqa: E402


@pytest.fixture(scope="module")
def ours(parser, scored):
    grammar = parser.model.grammar
    tables = peer_tables(grammar)

    def run():
        scores = []
        for logits, lengths in scored:
            for found, size in zip(
                decode(tables, regrets(logits.supertags, logits.attachments), lengths), lengths, strict=True
            ):
                build_trees([grammar.steps[number] for number in found.steps], [""] * size, [""] * size)
                scores.append(found.score)
        return np.array(scores)

    return run


@pytest.fixture(scope="module")
def theirs(parser, scored):
    grammar = parser.model.grammar
    atoms = [Atom(f"c{at}") for at in range(len(grammar.symbols))]
    results = defaultdict(list)
    for left, right, result in zip(*(column.tolist() for column in grammar.rules[:3]), strict=True):
        children = (atoms[left],) if right == UNARY else (atoms[left], atoms[right])
        results[children].append(CombinatorResult(atoms[result], "rule", "rule", True))
    roots = [atoms[at] for at in np.flatnonzero(np.isfinite(grammar.root_cost))]
    sentences, scores = [], []
    for logits, lengths in scored:
        ranked = regrets(logits.supertags, logits.attachments)
        tags = np.full_like(logits.supertags, -np.inf)
        rows, ranks = np.nonzero(np.isfinite(ranked.tag_regret))
        tags[rows, ranked.tags[rows, ranks]] = ranked.best[rows] - ranked.tag_regret[rows, ranks]
        for start, size in zip(np.cumsum(lengths) - lengths, lengths, strict=True):
            heads = np.full((size, size + 1), -1e4, np.float32)  # the first column is the root
            heads[:, 1:], heads[0, 0] = np.maximum(-ranked.attachment[start : start + size, :size], -1e4), 0
            sentences.append([Token.of_word("word")] * size)
            scores.append(ScoringResult(tags[start : start + size], heads))

    def rules(*children):
        return results.get(children, [])

    def run():
        options = {"unary_penalty": UNARY_COST, "beta": 0, "max_chunk_size": 10**9}
        found = parsing.run(sentences, scores, atoms[: grammar.lexical], roots, rules, rules, **options)
        return np.array([best[0].score for best in found])

    return run


def test_ccgnum_decoder(measure, ours, lines):
    assert np.isfinite(measure(ours, len(lines))).all()


def test_depccg_decoder(measure, benchmark, ours, theirs, lines):
    gain = ours() - measure(theirs, len(lines), rounds=2, warm=False)
    benchmark.extra_info["% with our score"] = round(100 * float(np.mean(abs(gain) < 0.01)), 1)
    assert (gain > -0.01).all(), "depccg found a better parse"
