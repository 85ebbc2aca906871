"""The command as a process of its own, for what can't be caused within this one."""

import sys
import time

PYTHON = [sys.executable, "-P"]  # or a checkout in the working folder would hide the installed package


def command(*arguments, before="pass"):
    """`before` is code to run first."""
    return [*PYTHON, "-c", f"{before}\nfrom ccgnum.cli import main\nmain()", *map(str, arguments)]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
