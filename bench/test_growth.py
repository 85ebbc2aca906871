"""Time and memory on a job of the usual size, and on ten times that."""

import pytest
from test_whole import peak_megabytes

from ccgnum.formats.writers import render

CASES = {
    "parse": "parse lines.txt --jobs 1",
    "parse one line": "parse line.txt --jobs 1",
    "parse to svg": "parse lines.txt --jobs 1 --format svg",
    "parse with bp": "parse lines.txt --jobs 1 --decoder bp",
    "convert": "convert in.auto --format json",
    "eval": "eval in.auto --jobs 1",
    "train": "train in.auto --epochs 1 --jobs 1 -o made",
}


@pytest.mark.parametrize("times", [1, 10], ids=["usual", "large"])
@pytest.mark.parametrize("case", CASES)
def test_more_sentences(measure, benchmark, parser, lines, tmp_path, monkeypatch, case, times):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lines.txt").write_text("\n".join(lines * times), "utf-8")
    (tmp_path / "line.txt").write_text(" ".join(lines * times), "utf-8")
    (tmp_path / "in.auto").write_bytes(render(parser.parse_many(lines), "auto") * times)
    peak = measure(lambda: peak_megabytes(*CASES[case].split()), times * len(lines), rounds=1, warm=times == 1)
    benchmark.extra_info["MB"] = peak


@pytest.mark.parametrize("times", [1, 10], ids=["usual", "large"])
@pytest.mark.parametrize("grown", ["words", "nbest"])
def test_more_in_a_sentence(measure, benchmark, lines, tmp_path, grown, times):
    """Neighbouring sentences are joined by "and", and cut at 25 or 250 words."""
    words, nbest = (25 * times, []) if grown == "words" else (25, ["--nbest", 10 * times])
    tokens = " and ".join(line.removesuffix(" .") for line in lines).split()
    sentences = [tokens[at : at + words] for at in range(0, len(tokens) - words, 250)]
    (tmp_path / "in.txt").write_text("\n".join(map(" ".join, sentences)), "utf-8")
    arguments = "parse", tmp_path / "in.txt", "--input", "tokens", "--jobs", 1, *nbest
    benchmark.extra_info["MB"] = measure(lambda: peak_megabytes(*arguments), len(sentences), rounds=1, warm=times == 1)
