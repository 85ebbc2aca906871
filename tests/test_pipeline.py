"""Several cores, input that is still arriving, and a cluster."""

import os
import select
import signal
import subprocess
import time
from pathlib import Path
from threading import Thread

import psutil
import pytest
from command import command, wait_until
from distributed import Client, LocalCluster

from ccgnum import pipeline

COMMAND = command("parse")
TEXT = "".join(f"Kim saw {n} dogs near the river. They bark, and she leaves!\n\n" for n in range(900)) + "a " * 300


@pytest.mark.parametrize("forks", {False, pipeline._FORKS})
def test_the_output_is_the_same_for_any_number_of_jobs(run, monkeypatch, forks):
    monkeypatch.setattr(pipeline, "_FORKS", forks)
    monkeypatch.setattr(pipeline, "_TASKS_BEFORE_WORKERS", 1)
    one, three = (run("parse", "-f", "json", "-n", 2, "--jobs", jobs, input=TEXT) for jobs in (1, 3))
    assert (three.stdout, three.stderr) == (one.stdout, one.stderr)
    assert one.stdout.splitlines()[-1].startswith('{"id":1801,') and "skipped: 1" in one.stderr


def test_a_workers_error_names_its_line(run):
    good = '{"tokens": ["a"], "supertags": [{"N": 0}]}\n'
    result = run("parse", "-i", "scores", "--jobs", 2, input=good * 8000 + good.replace("0", "1e99"), status=1)
    assert "<stdin>:8001: the supertag scores include NaN" in result.stderr


@pytest.mark.skipif(os.name != "posix", reason="it waits on pipes with select")
@pytest.mark.parametrize(
    ("kind", "lines"), [("text", ["Dogs bark.", "Kim saw the\ndog!"]), ("lines", ["dogs bark", "Hi"])]
)
def test_a_piped_line_is_answered_before_the_next_comes(kind, lines):
    with subprocess.Popen([*COMMAND, "-i", kind, "-f", "supertags"], stdin=-1, stdout=-1, bufsize=0) as child:
        for line in lines:
            for piece in line.split("\n"):
                child.stdin.write(f"{piece}\n".encode())
                time.sleep(0.1)
            assert select.select([child.stdout], [], [], 120)[0]
            words = [item.split("|")[0] for item in child.stdout.readline().decode().split()]
            assert "".join(words) == "".join(line.split())
        child.stdin.close()
        assert (child.stdout.read(), child.wait()) == (b"", 0)


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.parametrize("victim", ["parent", "worker"])
def test_a_killed_workers_share_is_done_again_and_no_worker_outlives_its_parent(run, tmp_path, victim):
    (tmp_path / "in.txt").write_text(TEXT * 300)
    with psutil.Popen([*COMMAND, "in.txt", "--jobs", "2", "-o", "out"], cwd=tmp_path, stderr=-1) as parent:
        wait_until(lambda: len(parent.children()) >= 2)
        workers = parent.children()
        (parent if victim == "parent" else workers[-1]).send_signal(signal.SIGKILL)
        message = parent.stderr.read()  # it ends only when every process has gone
    assert (b"a worker process was killed" in message) == (tmp_path / "out").exists() == (victim == "worker")
    assert victim == "parent" or (tmp_path / "out").read_bytes() == run("parse", tmp_path / "in.txt").stdout_bytes


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        yield cluster


def test_a_cluster_gives_the_local_output_though_a_worker_dies_and_a_rerun_fills_the_gaps(run, cluster):
    Path("a.txt").write_text(TEXT)
    Path("b.txt").write_text("Dogs bark.")
    local = run("parse", "a.txt", "b.txt", "-f", "json", "--jobs", 1).stdout_bytes
    arguments = "parse", "a.txt", "b.txt", "-f", "json", "--scheduler", cluster.scheduler_address, "--shard-size", 50
    with Client(cluster, set_as_default=False) as client:
        victim, killed_at = min(client.run(os.getpid).values()), []

    def shards():
        return sorted(Path("out").glob("*.json"))[1:] if Path("out").is_dir() else []  # the first is the manifest

    def kill():
        wait_until(shards, 120)
        psutil.Process(victim).kill()
        killed_at.append(len(shards()))

    killer = Thread(target=kill)
    killer.start()
    run(*arguments, "-o", "out")
    killer.join()
    assert killed_at[0] < len(shards()) == 37
    assert b"".join(path.read_bytes() for path in shards()) == local

    kept = shards()[0].stat().st_ino
    shards()[5].unlink()
    assert "done already: 36" in run(*arguments, "-o", "out").stderr
    assert (shards()[0].stat().st_ino, b"".join(path.read_bytes() for path in shards())) == (kept, local)
    Path("b.txt").write_text("Cats purr.")
    assert "other files" in run(*arguments, "-o", "out", status=1).stderr
    assert "is not empty" in run(*arguments, "-o", ".", status=1).stderr
    assert "needs files" in run(*arguments, status=2).stderr
