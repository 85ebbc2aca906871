"""The text that every case runs on: news if the corpora are at hand, or else the sample repeated."""

import os
from pathlib import Path

import numpy as np
import pytest

import ccgnum
from ccgnum.batching import BATCH_WORDS
from ccgnum.files import read_lines
from ccgnum.grammar.tables import UNARY
from ccgnum.text.splitter import split_sentences

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("CCGNUM_DATA", ROOT.parent / "shared" / "data"))
STAGE_SENTENCES = 2000
UNARY_COST = 0.1
_rates = []


def peer_tables(grammar):
    """With the only costs that other decoders know: one for all unary rules."""
    tables = grammar.tables()
    costs = np.where(tables.rules.right == UNARY, UNARY_COST, 0).astype(np.float32)
    roots = np.where(np.isfinite(tables.root_cost), 0, np.inf).astype(np.float32)
    return tables._replace(rules=tables.rules._replace(cost=costs), root_cost=roots)


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("no corpora; set CCGNUM_DATA")
    return DATA


@pytest.fixture(scope="session")
def all_lines(pytestconfig):
    """CCGNUM_TEXT may name another file, with a tokenised sentence a line. A run that times nothing takes a few."""
    path = Path(os.environ.get("CCGNUM_TEXT", DATA / "raw" / "news.tokens.xz"))
    sample = [" ".join(each.tokens) for each in split_sentences(read_lines(ROOT / "docs" / "sample.txt"))]
    lines = list(read_lines(path)) if path.exists() else sample * 1000
    return lines[:200] if pytestconfig.getoption("benchmark_disable") else lines


@pytest.fixture(scope="session")
def lines(all_lines):
    return all_lines[:STAGE_SENTENCES]


@pytest.fixture(scope="session")
def parser():
    return ccgnum.load()


@pytest.fixture(scope="session")
def batches(parser, lines):
    """The features and lengths of batches as large as the parser's."""
    sentences = [line.split() for line in lines]
    size = BATCH_WORDS * len(sentences) // sum(map(len, sentences))
    groups = [sentences[at : at + size] for at in range(0, len(sentences), size)]
    encode = parser.model.vocabulary.encode
    return [(encode(word for words in group for word in words), np.array([*map(len, group)])) for group in groups]


@pytest.fixture(scope="session")
def scored(parser, batches):
    """The logits and lengths of each batch."""
    return [(parser.model.network(*batch)[0], batch[1]) for batch in batches]


@pytest.fixture
def measure(benchmark, request):
    """Time a function that handles so many items, and list its rate at the end of the run."""

    def run(function, count, unit="sentences", rounds=5, warm=True):
        result = benchmark.pedantic(function, rounds=rounds, warmup_rounds=int(warm))
        if benchmark.stats:
            benchmark.extra_info[f"{unit}/s"] = round(count / benchmark.stats["median"], 1)
            _rates.append((request.node.name, benchmark.extra_info))
        return result

    return run


def pytest_terminal_summary(terminalreporter):
    for name, facts in _rates:
        terminalreporter.write_line(f"{name:58}" + "; ".join(f"{value:,} {unit}" for unit, value in facts.items()))
