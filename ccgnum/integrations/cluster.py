"""A job on a Dask cluster.

The client reads the input, cuts it into shards of sentences and writes each shard's records, so the workers need no
shared file system. In the order of their names, the shards spell the output of a local run, except
that each is a whole document in the formats that have one.
"""

import hashlib
import pickle
import tempfile
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from ccgnum.errors import CcgnumError, missing_extra
from ccgnum.files import name_of
from ccgnum.formats.writers import as_document
from ccgnum.job import Job
from ccgnum.model import locate
from ccgnum.saving import replacing

try:
    from distributed import Client, KilledWorker, WorkerPlugin, get_worker
except ImportError:
    raise missing_extra("dask") from None

MANIFEST = ".ccgnum.json"
_TASKS_A_THREAD = 3


class _ModelFile(WorkerPlugin):  # type: ignore[misc]
    """The scheduler hands it to each worker once, and to any that joins later."""

    idempotent = True

    def __init__(self, content: bytes) -> None:
        self.content, self.name = content, f"ccgnum-{hashlib.sha256(content).hexdigest()}"

    def setup(self, worker: Any) -> None:
        self.path = Path(tempfile.mkdtemp(dir=worker.local_directory)) / self.name
        self.path.write_bytes(self.content)


def _work(job: Job, before: int, shard: bytes) -> tuple[bytes, Counter[str]]:
    return job._replace(model=str(get_worker().plugins[job.model].path)).run(before, pickle.loads(shard))


def _claim(folder: Path, run: object) -> None:
    """A folder holds the shards of one run, which its manifest describes."""
    manifest, description = folder / MANIFEST, orjson.dumps(run, option=orjson.OPT_INDENT_2)
    folder.mkdir(exist_ok=True)
    if manifest.exists() and manifest.read_bytes() != description:
        raise CcgnumError(f"{folder} holds the output of other files, options or another model; name another folder")
    if not manifest.exists():
        if any(not path.name.startswith(".") for path in folder.iterdir()):
            raise CcgnumError(f"{folder} is not empty; name another folder")
        with replacing(manifest) as file:
            file.write(description)


def run(
    job: Job,
    items: Iterator[Any],
    sources: tuple[Sequence[Path], str, str],
    address: str,
    folder: Path,
    size: int,
    done: Callable[[Counter[str]], None],
) -> int:
    """`items` come from `sources`: files, their kind and their encoding. Returns how many shards were there already."""
    files, *reading = sources
    model = _ModelFile(locate(job.model).read_bytes())
    job = job._replace(model=model.name)
    inputs = []
    for path in files:
        with path.open("rb") as file:
            inputs.append([name_of(path), hashlib.file_digest(file, "sha256").hexdigest()])
    try:
        client = Client(address)
    except (OSError, ValueError) as error:
        raise CcgnumError(f"{address}: cannot reach a Dask scheduler there: {error}") from None
    pending: deque[tuple[Path, Any]] = deque()

    def finish() -> None:
        path, future = pending.popleft()
        try:
            records, statuses = future.result()
        except KilledWorker:
            raise CcgnumError(f"several workers died on {path.name}; give them more memory, and run again") from None
        with replacing(path) as file:
            file.write(as_document(job.format, records))
        done(statuses)

    with client:
        _claim(
            folder, {"ccgnum": version("ccgnum"), "job": job._asdict(), "files": inputs, "input": reading, "size": size}
        )
        client.register_plugin(model)
        found = 0
        for number, shard in enumerate(iter(lambda: list(islice(items, size)), [])):
            if (path := folder / f"{number:08}.{job.format}").exists():
                found += 1
                continue
            # Dask would search a list for its own objects, one token at a time.
            pending.append((path, client.submit(_work, job, number * size, pickle.dumps(shard), pure=False)))
            while len(pending) > _TASKS_A_THREAD * max(sum(client.nthreads().values()), 1) or (
                pending and pending[0][1].done()
            ):
                finish()
        while pending:
            finish()
    return found
