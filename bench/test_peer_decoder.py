"""Our decoder beside any A* decoder over supertag scores alone, such as EasySRL's.

CCGNUM_PEER is a command. It is given a folder with these files, in which categories are numbers:

    rules.txt    left child, right child (-1 for none) and result, a rule a line; a unary rule costs 0.1
    roots.txt    a category a line
    scores.txt   a sentence a line, with tabs between words; a word is pairs of a category and its log probability

It prints the seconds that one warm pass took, then each sentence's best score, a number a line.
"""

import os
import shlex
import subprocess

import numpy as np
import pytest
from conftest import peer_tables

from ccgnum.chart.scores import regrets
from ccgnum.chart.viterbi import decode

if not os.environ.get("CCGNUM_PEER"):
    pytest.skip("set CCGNUM_PEER", allow_module_level=True)


@pytest.fixture(scope="module")
def ranked(scored):
    """Like the peer, our decoder starts from ranked candidates, and has no attachment scores."""
    flat = [np.where(np.isfinite(logits.attachments), np.float32(0), -np.inf) for logits, _ in scored]
    return [(regrets(logits.supertags, links), lengths) for (logits, lengths), links in zip(scored, flat, strict=True)]


def test_beside_the_peer(measure, benchmark, parser, ranked, lines, tmp_path):
    tables = peer_tables(parser.model.grammar)
    np.savetxt(tmp_path / "rules.txt", np.stack(tables.rules[:3], 1), "%d")
    np.savetxt(tmp_path / "roots.txt", np.flatnonzero(tables.root_cost == 0), "%d")
    with (tmp_path / "scores.txt").open("w") as file:
        for scores, lengths in ranked:
            scores.best[:] = 0
            pairs = (
                zip(*word, strict=True) for word in zip(scores.tags.tolist(), scores.tag_regret.tolist(), strict=True)
            )
            words = iter([" ".join(f"{tag} {-regret}" for tag, regret in word if regret < np.inf) for word in pairs])
            file.writelines("\t".join(next(words) for _ in range(size)) + "\n" for size in lengths)
    seconds, *theirs = map(float, subprocess.check_output([*shlex.split(os.environ["CCGNUM_PEER"]), tmp_path]).split())
    ours = measure(lambda: [found.score for batch in ranked for found in decode(tables, *batch)], len(lines))
    gain = np.array(ours) - theirs
    benchmark.extra_info["sentences/s for the peer"] = round(len(lines) / seconds, 1)
    benchmark.extra_info["% with our score"] = round(100 * float(np.mean(abs(gain) < 0.01)), 1)
    assert (gain > -0.01).all(), "the peer found a better parse"
