"""From text to output, through the API and the command. The command's times include its start."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import ccgnum

COMMAND = Path(sys.executable).with_name("ccgnum")
SENTENCE = "The committee that met on Monday has asked the minister to explain why the bridge was closed last year."


def command(*arguments):
    """Run it, and return its peak memory in MB."""
    child = subprocess.Popen([COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode == 0
    return round(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def test_api_one_sentence(measure, parser):
    assert measure(lambda: parser.parse(SENTENCE), 1, rounds=200).status == "complete"


def test_api_many(measure, parser, lines):
    assert measure(lambda: sum(1 for _ in parser.parse_many(lines, jobs=1)), len(lines), rounds=3) == len(lines)


def test_command_help(measure):
    measure(lambda: command("--help"), 1, "runs")


def test_command_one_sentence(measure, tmp_path):
    (tmp_path / "in.txt").write_text(SENTENCE)
    measure(lambda: command("parse", tmp_path / "in.txt"), 1, "runs")


@pytest.mark.parametrize(("format", "jobs"), [("auto", 1), ("auto", 2), ("json", 1)])
def test_command_all_text(measure, benchmark, all_lines, tmp_path, format, jobs):
    (tmp_path / "in.txt").write_text("\n".join(all_lines), "utf-8")
    arguments = "parse", tmp_path / "in.txt", "--format", format, "--jobs", jobs
    benchmark.extra_info["MB"] = measure(lambda: command(*arguments), len(all_lines), rounds=3, warm=False)


def test_train_one_epoch(measure, data, tmp_path):
    parses = list(ccgnum.read_treebank([data / "ccg" / "pmb3-en-train.auto.xz"]))
    words, settings = sum(len(parse.tokens) for parse in parses), ccgnum.Settings(epochs=1)
    assert measure(lambda: ccgnum.train(parses, tmp_path / "m", settings=settings), words, "words", rounds=2).pos
