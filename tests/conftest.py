import os
from pathlib import Path

import numpy as np
import pytest
from ccgnum.cli import main, shared
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from trees import converted, toy_treebank

import ccgnum

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def parser():
    return ccgnum.load()


@pytest.fixture(scope="session")
def data():
    """The folder of corpora. Tests that need it are skipped where it is absent."""
    folder = Path(os.environ.get("CCGNUM_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no corpora; set CCGNUM_DATA")
    return folder


@pytest.fixture(scope="session")
def corpus():
    return [converted(tree) for tree in toy_treebank().splitlines()]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the command in an empty folder, and check its exit status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(shared, "announce_compiling", lambda: None)  # it depends on which tests ran before

    def invoke(*arguments, input=None, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke
