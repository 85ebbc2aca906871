"""From text to output, through the API and the command. The command's times include its start."""

import subprocess
import sys
from pathlib import Path

import pytest

import ccgnum

COMMAND = Path(sys.executable).with_name("ccgnum")
SENTENCE = "The committee that met on Monday has asked the minister to explain why the bridge was closed last year."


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
    megabytes = peak_megabytes(*arguments)
    measure(lambda: command(*arguments), len(all_lines), rounds=3, warm=False)
    benchmark.extra_info["MB"] = megabytes


def test_train_one_epoch(measure, data, tmp_path):
    parses = list(ccgnum.read_treebank([data / "ccg" / "pmb3-en-train.auto.xz"]))
    words, settings = sum(len(parse.tokens) for parse in parses), ccgnum.Settings(epochs=1)
    assert measure(lambda: ccgnum.train(parses, tmp_path / "m", settings=settings), words, "words", rounds=2).pos
