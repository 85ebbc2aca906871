"""From text to output, through the API and the command. The command's times include its start."""

import subprocess
import sys
from pathlib import Path

import pytest

import ccgnum
from ccgnum.formats.names import OUTPUTS
from ccgnum.formats.writers import render
from ccgnum.model import SHIPPED

COMMAND = Path(sys.executable).with_name("ccgnum")
SENTENCE = "The committee that met on Monday has asked the minister to explain why the bridge was closed last year."
DECODERS = ["astar", "ast", "reverse", "bp", "bp --beam reverse", "dd --iterations 25", "dd --beam reverse"]
CASES = [
    *(f"parse --format {name}" for name in OUTPUTS),
    *(f"parse --decoder {name}" for name in DECODERS),
    *("parse --nbest 10", "tag", "convert --format json", "eval", "train --epochs 1", "embed --epochs 1"),
]


# A child's peak memory starts from its parent's, so a small process has to stand between this one and the command.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def command(*arguments):
    subprocess.run([COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def peak_megabytes(*arguments):
    peak = int(subprocess.check_output([sys.executable, "-c", PEAK, COMMAND, *map(str, arguments)]))
    return round(peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


@pytest.mark.parametrize("model", SHIPPED)
def test_api_one_sentence(measure, model):
    parser = ccgnum.load(model)
    assert measure(lambda: parser.parse(SENTENCE), 1, rounds=200).status == "complete"


@pytest.mark.parametrize("model", SHIPPED)
def test_api_many(measure, model, all_lines):
    parser = ccgnum.load(model)
    assert measure(lambda: sum(1 for _ in parser.parse_many(all_lines, jobs=1)), len(all_lines), rounds=1) == len(
        all_lines
    )


def test_command_help(measure):
    measure(lambda: command("--help"), 1, "runs")


def test_command_first_run(measure, tmp_path, monkeypatch):
    (tmp_path / "in.txt").write_text(SENTENCE)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "empty"))
    measure(lambda: command("parse", tmp_path / "in.txt"), 1, "runs", rounds=1, warm=False)


@pytest.mark.parametrize("copies", [1, 5])
@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("model", SHIPPED)
def test_text_to_auto(measure, benchmark, all_lines, tmp_path, model, jobs, copies):
    (tmp_path / "in.txt").write_text("\n".join(all_lines * copies), "utf-8")
    arguments = "parse", tmp_path / "in.txt", "--model", model, "--jobs", jobs
    rounds = 3 if copies == 1 else 1
    benchmark.extra_info["MB"] = measure(
        lambda: peak_megabytes(*arguments), copies * len(all_lines), rounds=rounds, warm=False
    )


@pytest.fixture(scope="module")
def inputs(parser, all_lines, tmp_path_factory):
    """Text and derivations, of one sentence and of them all."""
    folder = tmp_path_factory.mktemp("inputs")
    for size, lines in (("small", [SENTENCE]), ("large", all_lines)):
        (folder / f"{size}.txt").write_text("\n".join(lines), "utf-8")
        (folder / f"{size}.auto").write_bytes(render(parser.parse_many(lines), "auto"))
    return folder


@pytest.mark.parametrize("size", ["small", "large"])
@pytest.mark.parametrize("case", CASES)
def test_command(measure, inputs, all_lines, case, size):
    name, *options = case.split()
    source = inputs / f"{size}.{'auto' if name in ('convert', 'eval', 'train') else 'txt'}"
    options += ["--jobs", 1] * (name != "convert") + ["-o", inputs / "made"] * (name in ("train", "embed"))
    count = len(all_lines) if size == "large" else 1
    measure(lambda: command(name, source, *options), count, rounds=1, warm=size == "small")


def test_inspect(measure):
    measure(lambda: command("inspect"), 1, "runs", rounds=1)
