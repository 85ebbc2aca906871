"""Input that arrives while it is being read, from a terminal or a pipe."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from queue import Empty, Queue
from threading import Thread

from ccgnum.files import STDIN, name_of

_PAUSE_SECONDS, _MOST_AHEAD = 0.02, 1000


def is_live(path: Path) -> bool:
    try:
        return not stat.S_ISREG(os.stat(sys.stdin.fileno() if name_of(path) == STDIN else path).st_mode)
    except OSError:  # standard input has been replaced by an object in memory
        return False


class LiveLines:
    """A thread reads ahead, so that `on_pause` can be called before any wait for a line."""

    def __init__(self, lines: Iterable[str], on_pause: Callable[[], None]) -> None:
        self._queue: Queue[str | Exception | None] = Queue(_MOST_AHEAD)
        self._next: list[str | Exception | None] = []
        self._on_pause = on_pause
        Thread(target=self._read, args=(lines,), daemon=True).start()

    def _read(self, lines: Iterable[str]) -> None:
        try:
            for line in lines:
                self._queue.put(line)
            self._queue.put(None)
        except Exception as error:  # it is raised again in the thread that wants the lines
            self._queue.put(error)

    def paused(self) -> bool:
        """Whether the next line is yet to come."""
        try:
            self._next = self._next or [self._queue.get(timeout=_PAUSE_SECONDS)]
        except Empty:
            return True
        return False

    def __iter__(self) -> Iterator[str]:
        while True:
            if self.paused():
                self._on_pause()
            item = self._next.pop() if self._next else self._queue.get()
            if isinstance(item, Exception):
                raise item
            if item is None:
                return
            yield item
