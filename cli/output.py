"""Where records go, and what is said about them on the way."""

import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from ccgnum.files import replacing

from .shared import say


def _is_stdout(output: Path | None) -> bool:
    return output is None or str(output) == "-"


def layout(format: str | None, output: Path | None) -> tuple[str, int | None]:
    """The format, and the width to draw within."""
    if _is_stdout(output) and sys.stdout.isatty():
        return format or "deriv", shutil.get_terminal_size().columns
    return format or "auto", None


@contextmanager
def counting(output: Path | None) -> Iterator[Callable[[Counter[str]], None]]:
    """Takes counts of statuses, shows progress on a terminal that has no records, and ends with what went wrong."""
    statuses: Counter[str] = Counter()
    if sys.stderr.isatty() and not (_is_stdout(output) and sys.stdout.isatty()):
        from tqdm import tqdm

        with tqdm(unit=" sentences", delay=2, leave=False) as bar:

            def count(more: Counter[str]) -> None:
                statuses.update(more)
                bar.update(more.total())

            yield count
    else:
        yield statuses.update
    fragments, skipped = statuses["fragments"], statuses["skipped"]
    if fragments or skipped:
        say(f"sentences: {statuses.total():,}; in fragments: {fragments:,}; skipped: {skipped:,}")


@contextmanager
def writing(output: Path | None) -> Iterator[Callable[[bytes, Counter[str]], None]]:
    """Takes records, with the counts of their statuses."""
    target = nullcontext(sys.stdout.buffer) if output is None or _is_stdout(output) else replacing(output)
    with counting(output) as count, target as file:

        def write(records: bytes, statuses: Counter[str]) -> None:
            file.write(records)
            file.flush()
            count(statuses)

        yield write
