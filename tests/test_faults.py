"""Each fault is caused for real, most of them in a process of their own."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest
from command import command, wait_until
from samples import samples
from trees import toy_treebank

import ccgnum

pytestmark = pytest.mark.skipif(os.name != "posix", reason="they use signals and resource limits")

TEXT = "Kim saw the dogs near the river. They bark, and she leaves!\n\n"
TRAIN = "train toy.mrg -o m --states 8 --embedding 8 --hidden 16 --epochs 4".split()
ONE_SENTENCE = "ID=1\n(<T S 1 2> (<L NP X X Kim NP>) (<L S\\NP X X left S\\NP>) )\n"
DEPENDENCIES = "convert", "one.auto", "-f", "deps"  # the least that needs kernels


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("toy.mrg").write_text(toy_treebank())
    Path("one.auto").write_text(ONE_SENTENCE)
    Path("in.txt").write_text(TEXT * 2000)


def finish(*arguments, before="pass", **keywords):
    """The exit status, the output, and the messages other than that about compiling."""
    done = subprocess.run(command(*arguments, before=before), **{"stdout": -1, "stderr": -1, **keywords}, text=True)
    return done.returncode, done.stdout, [line for line in done.stderr.splitlines() if not line.startswith("Compiling")]


def partial_files():
    return list(Path().glob(".*.part"))


def start(*arguments, before="pass", **keywords):
    """As a shell does: in a group of its own, which Ctrl-C reaches as a whole."""
    before = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{before}"
    return psutil.Popen(command(*arguments, before=before), stderr=-1, start_new_session=True, **keywords)


def interrupt(process, number=signal.SIGINT):
    began = time.monotonic()
    os.killpg(process.pid, number)
    said = process.stderr.read()  # it ends only when every process has gone
    assert time.monotonic() - began < 1
    assert process.wait() in (-number, 128 + number) and b"Traceback" not in said
    assert not partial_files()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_stops_a_parse_and_keeps_the_old_output(jobs, number):
    Path("in.txt").write_text(TEXT * 100_000)
    Path("out").write_text("old")
    with start("parse", "in.txt", "-o", "out", "--jobs", jobs) as process:
        wait_until(lambda: any(path.stat().st_size > 1 << 20 for path in partial_files()))
        interrupt(process, number)
    assert Path("out").read_text() == "old"


def test_ctrl_c_stops_a_kernel_that_would_go_on_for_long():
    endless = """
import numba, pathlib
from ccgnum.chart import viterbi
@numba.njit("float64(float64)", nogil=True)
def spin(x):
    while x != 0.25:
        x = 3.9 * x * (1 - x)
    return x
viterbi.decode = lambda *_: (pathlib.Path("began").touch(), spin(0.3))
"""
    with start("parse", "in.txt", "-o", "out", before=endless) as process:
        wait_until(Path("began").exists)
        time.sleep(0.1)
        interrupt(process)


def test_ctrl_c_stops_the_compiler_and_a_wait_for_input():
    with start("parse", "in.txt", env={**os.environ, "NUMBA_CACHE_DIR": "empty"}, stdout=subprocess.DEVNULL) as process:
        assert process.stderr.readline().startswith(b"Compiling")
        interrupt(process)
    with start("parse", stdin=-1, stdout=-1, bufsize=0) as process:
        process.stdin.write(b"Go.\n")
        assert process.stdout.readline().startswith(b"ID=1")
        interrupt(process)


@pytest.mark.parametrize("tagger", ["ss-train-1", "sparse"])
def test_training_that_is_killed_again_and_again_ends_in_the_same_model(run, tagger):
    """Each process has another seed for its hashes, and is killed after its 90th step, in one stage after another."""
    arguments = *TRAIN, "--tagger", tagger, "--log-linear", "--passes", 2
    run(*arguments)
    unbroken = Path("m").read_bytes()
    Path("m").write_text("the old model")
    killer = """
import itertools, os
from ccgnum.training import descent
descent._CHECKPOINT_SECONDS, step, steps = 0, descent.Adam.step, itertools.count()
descent.Adam.step = lambda *given: os.kill(os.getpid(), 9) if next(steps) == 90 else step(*given)
"""
    for kills in range(9):
        if finish(*arguments, before=killer, env={**os.environ, "PYTHONHASHSEED": str(kills)})[0] == 0:
            break
        assert Path("m").read_text() == "the old model"
    assert kills >= 2 and Path("m").read_bytes() == unbroken
    assert not list(Path().glob("*.checkpoint"))


def test_ctrl_c_stops_training_which_then_resumes_and_a_damaged_checkpoint_is_named(run):
    arguments = *TRAIN[:-1], 100_000, "--patience", 100_000
    with start(*arguments) as process:
        wait_until(Path("m.checkpoint").exists)
        interrupt(process)
    with start(*arguments) as process:
        assert any(line.startswith(b"resuming") for line in process.stderr)
        interrupt(process)
    content = bytearray(Path("m.checkpoint").read_bytes())
    content[len(content) // 2] ^= 1
    Path("m.checkpoint").write_bytes(content)
    assert "m.checkpoint is damaged; --restart" in run(*arguments, status=1).stderr


def test_a_later_stages_stale_checkpoint_costs_nothing(run):
    Path("m.parser.checkpoint").write_text("from another run")
    assert "starts afresh" in run(*TRAIN, "--log-linear").stderr and ccgnum.Model.load("m").parser


@pytest.mark.parametrize("arguments", [["parse", "in.txt", "-o", "m"], ["convert", "toy.mrg", "-o", "m"], TRAIN])
def test_a_full_disk_leaves_the_old_file(run, arguments):
    run(*arguments)
    old = Path("m").read_bytes()
    status, _, said = finish(*arguments, before="import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (9000, 9000))")
    assert status == 1 and said[-1] in ("Error: m: File too large", "Error: m.checkpoint: File too large")
    assert Path("m").read_bytes() == old and not partial_files()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_standard_output_gets_one_line():
    with open("/dev/full", "w") as full:
        status, _, said = finish("convert", "one.auto", stdout=full, env={**os.environ, "PYTHONUNBUFFERED": ""})
    assert (status, said) == (1, ["Error: [Errno 28] No space left on device"])


@pytest.mark.parametrize(("kind", "bad"), [("text", b"caf\xe9"), ("tagged", b"untagged"), ("conllu", b"1\tword")])
def test_a_bad_line_late_in_a_file_is_found_before_any_parsing(run, monkeypatch, kind, bad):
    monkeypatch.setattr("ccgnum.pipeline.Pipeline.add", None)
    good = samples()[kind] * 1000
    Path("in.txt").write_bytes(good.encode() + bad)
    line = good.count("\n") + 1
    assert f"in.txt:{line}: " in run("parse", "-i", kind, "in.txt", "-o", "out", status=1).stderr
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        "parse a.svg -o a.svg",
        "parse . -o a.svg",
        "parse soft -o a.svg",
        "parse a.svg -o soft",
        "parse a.svg -o hard",
        "parse in.txt -m a.svg -o a.svg",
        "parse in.txt -f lambda --lexicon a.svg -o a.svg",
        "tag a.svg -o ./a.svg",
        "convert a.svg -o a.svg",
        "embed a.svg -o a.svg",
        "train a.svg -o a.svg",
        "train toy.mrg --dev a.svg -o a.svg",
        "train toy.mrg --vectors a.svg -o a.svg",
        "train toy.mrg --init a.svg -o a.svg",
        "inspect a.svg --plot a.svg",
    ],
)
def test_output_never_destroys_an_input(run, arguments):
    content = Path(shutil.copy(Path(__file__).parent / "models" / "format-1.ccgnum", "a.svg")).read_bytes()
    Path("soft").symlink_to("a.svg")
    Path("hard").hardlink_to("a.svg")
    assert "is also an input" in run(*arguments.split(), status=1).stderr
    assert Path("a.svg").read_bytes() == content


def test_nor_does_it_destroy_a_file_behind_a_standard_stream():
    with open("in.txt") as source:
        assert finish("parse", "-o", "in.txt", stdin=source)[2] == [
            "Error: in.txt is also an input; name another output file"
        ]
    with open("in.txt", "a") as end:
        assert finish("parse", "in.txt", stdout=end)[0] == 1
        assert finish("convert", "one.auto", "-o", "/dev/stdout", stdout=end)[0] == 0
    assert Path("in.txt").read_text().startswith(TEXT * 2000 + "ID=1")


@pytest.mark.parametrize(
    "arguments", ["parse in.txt -j 1", "parse in.txt -j 2", "tag in.txt -f json", "convert toy.mrg -f html", "inspect"]
)
def test_a_closed_pipe_is_quiet(arguments):
    reader, writer = os.pipe()
    with subprocess.Popen(command(*arguments.split()), stdout=writer, stderr=-1) as process:
        os.close(writer)
        with open(reader, "rb") as head:
            assert len(head.read(size := 1 << 20 if "in.txt" in arguments else 0)) == size
        assert [line for line in process.stderr if not line.startswith(b"Compiling")] == []
    assert process.returncode == 141


def test_two_first_runs_at_once_leave_a_cache_that_a_third_uses(run):
    Path("in.txt").write_text(TEXT)
    keywords = {"env": {**os.environ, "NUMBA_CACHE_DIR": "cache"}, "stdout": -1, "stderr": -1, "text": True}
    expected, pair = (
        run("parse", "in.txt").stdout,
        [subprocess.Popen(command("parse", "in.txt"), **keywords) for _ in "ab"],
    )
    assert [process.communicate()[0] for process in pair] == [expected] * 2
    third = subprocess.run(command("parse", "in.txt"), **keywords)
    assert (third.stdout, third.stderr) == (expected, "")


def test_a_damaged_cache_is_compiled_again_and_a_full_one_is_done_without(run):
    environment, expected = {**os.environ, "NUMBA_CACHE_DIR": "cache"}, (0, run(*DEPENDENCIES).stdout, [])
    full = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (100, 100))"
    assert finish(*DEPENDENCIES, before=full, env=environment) == expected
    assert finish(*DEPENDENCIES, env=environment) == expected
    entries, damaged = sorted(Path("cache").rglob("*.nbc")), []
    for at, path in enumerate(entries):
        old = path.read_bytes()
        damaged.append([old[:500] + bytes(2000) + old[2500:], old[: len(old) // 2], b""][at % 3])
        path.write_bytes(damaged[-1])
    assert len(entries) >= 3 and finish(*DEPENDENCIES, env=environment) == expected
    assert all(path.read_bytes() != content for path, content in zip(entries, damaged, strict=True))


def test_bounds_checks_and_edits_to_a_helper_each_get_kernels_of_their_own(monkeypatch, tmp_path):
    from numba.core import config

    from ccgnum import kernel_cache

    entries, key = kernel_cache._Entries(tmp_path / "kernel"), ("types", "CPU", "code")
    entries.save(key, "machine code")
    with monkeypatch.context() as patch:
        patch.setattr(config, "BOUNDSCHECK", not config.BOUNDSCHECK)
        assert entries.load(key) is None
    assert entries.load(key) == "machine code"
    monkeypatch.setattr(kernel_cache, "_sources", lambda: b"edited")
    assert entries.load(key) is None


def test_a_read_only_install_with_no_home(run):
    """Permissions don't bind root, so a file stands wherever a cache's folder would be made."""
    from ccgnum import cli

    for source, target in ((ccgnum, "site/ccgnum"), (cli, "site/ccgnum/cli")):
        ignored = shutil.ignore_patterns("__pycache__", "english.ccgnum")
        shutil.copytree(Path(source.__file__).parent, target, ignore=ignored, dirs_exist_ok=True)
    for package in list(Path("site").rglob("__init__.py")):
        package.with_name("__pycache__").touch()
    files, nowhere = sorted(Path().rglob("*")), str(Path("in.txt/home").absolute())
    environment = {
        **os.environ,
        "PYTHONPATH": "site",
        "HOME": nowhere,
        "XDG_CACHE_HOME": nowhere,
        "NUMBA_CACHE_DIR": "",
    }
    arguments, check = (
        ("tag", "one.auto", "-m", "english-fast"),
        "import ccgnum, os; assert os.getcwd() in ccgnum.__file__",
    )
    assert finish(*arguments, before=check, env=environment) == (0, run(*arguments).stdout, [])
    assert sorted(Path().rglob("*")) == files


def test_a_run_that_diverges_stops_with_a_reason_and_keeps_the_old_model():
    Path("m").write_text("the old model")
    status, _, said = finish(*TRAIN, "--learning-rate", "1e30")
    assert status == 1 and "(NaN), in epoch 1; lower --learning-rate" in said[-1]
    assert not any("Warning" in line for line in said) and Path("m").read_text() == "the old model"


@pytest.mark.parametrize("weight", [1e6, float("nan")])
def test_a_model_that_would_not_open_does_not_replace_one(weight):
    shutil.copy(Path(__file__).parent / "models" / "format-1.ccgnum", "m")
    model = ccgnum.Model.load("m")
    model.network.embeddings.value[0, 0] = weight
    with pytest.raises(ccgnum.CcgnumError, match="too large to save"):
        model.save("m")
    assert ccgnum.Model.load("m").network.embeddings.value[0, 0] < 100


def test_too_little_memory_gets_one_line(run):
    assert "not enough memory" in run(*TRAIN, "--states", 4_000_000, status=1).stderr
