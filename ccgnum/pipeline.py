"""A job over a stream of sentences, on several cores, with its output in order.

Tokens, records and writers are Python, which threads would have to take turns at. So the workers are processes.
"""

import multiprocessing
import os
import signal
import sys
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from threading import Thread
from typing import Any

from ccgnum.batching import batch_words
from ccgnum.job import Job
from ccgnum.threads import workers

Result = tuple[bytes, Counter[str]]
_FORKS = sys.platform == "linux"
# A forked worker inherits the model and the kernels that the first task loaded. Any other takes a second to start.
_TASKS_BEFORE_WORKERS = 1 if _FORKS else 20


def _become_worker() -> None:
    """Ctrl-C is the parent's to handle, and a worker must not outlive it."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=watch, daemon=True).start()


class Pipeline:
    """`write` gets each task's result, and `warn` any news. Only a few tasks are held at a time."""

    def __init__(
        self, job: Job, write: Callable[[bytes, Counter[str]], None], warn: Callable[[str], None], jobs: int | None
    ) -> None:
        self.job, self.write, self.warn, self.jobs = job, write, warn, workers(jobs)
        self._items: list[Any] = []
        self._unwritten: deque[tuple[int, list[Any]]] = deque()  # the arguments of each task
        self._futures: deque[Future[Result]] = deque()
        self._pool: ProcessPoolExecutor | None = None
        self._words = self._sentences = self._tasks = 0
        self._task_words = 2 * batch_words(job.options)

    def add(self, item: Any) -> None:
        self._items.append(item)
        self._words += len(item.tokens) or 1
        if self._words >= self._task_words:
            if not self._pool and self.jobs > 1 and self._tasks >= _TASKS_BEFORE_WORKERS:
                context = multiprocessing.get_context("fork" if _FORKS else "spawn")
                self._pool = ProcessPoolExecutor(self.jobs, context, _become_worker)
            self._send(2 * self.jobs)

    def flush(self) -> None:
        """Write the records of all that has been added."""
        self._send(0)

    def _send(self, unfinished: int) -> None:
        items, before, futures = self._items, self._sentences, self._futures
        self._items, self._words, self._sentences = [], 0, before + len(items)
        if items:
            self._tasks += 1
            self._unwritten.append((before, items))
        try:
            if items and self._pool:
                futures.append(self._pool.submit(self.job.run, before, items))
            while futures and (len(futures) > unfinished or futures[0].done()):
                self.write(*futures.popleft().result())
                self._unwritten.popleft()
        except BrokenExecutor:
            futures.clear()
            self.close()
            self.jobs //= 2
            self.warn(f"a worker process was killed, perhaps for want of memory; going on with --jobs {self.jobs}")
        while self._unwritten and not self._pool:
            self.write(*self.job.run(*self._unwritten.popleft()))

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=not self._futures, cancel_futures=True)
            self._pool = None
