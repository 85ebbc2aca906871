"""Stopping at once on Ctrl-C or SIGTERM, with no partial file left behind.

Python runs a signal's handler only between its own instructions, and a kernel or the compiler can keep it from them for
seconds. So a thread also hears of the signal, and ends the process if the handler is late.
"""

import os
import signal
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread, current_thread, main_thread

from ccgnum.saving import discard_partial_files

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_GRACE_SECONDS = 0.1


def _stop(number: int, _: object) -> None:
    """By the signal itself, so that a shell's loop stops too."""
    discard_partial_files()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _watch(news: socket.socket, numbers: list[int]) -> None:
    with news:
        while (heard := news.recv(1)) != b"\0":
            if heard[0] in numbers:
                time.sleep(_GRACE_SECONDS)
                discard_partial_files()
                os._exit(128 + heard[0])


@contextmanager
def stopping_at_once() -> Iterator[None]:
    """A signal that is being ignored, as under nohup, stays so."""
    if current_thread() is not main_thread():
        yield
        return
    numbers = [number for number in _SIGNALS if signal.getsignal(number) not in (signal.SIG_IGN, None)]
    news, bell = socket.socketpair()
    bell.setblocking(False)
    Thread(target=_watch, args=(news, numbers), daemon=True).start()
    handlers, old_bell = [signal.signal(number, _stop) for number in numbers], signal.set_wakeup_fd(bell.fileno())
    try:
        yield
    finally:
        signal.set_wakeup_fd(old_bell)
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)
        with bell:
            bell.send(b"\0")
