"""Where records go, and what is said about them on the way."""

import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import click

import ccgnum
from ccgnum.files import replacing
from ccgnum.formats.writers import document

from .shared import check_files, say


def _is_stdout(output: Path | None) -> bool:
    return output is None or str(output) == "-"


def styled(format: str | None, lexicon: Path | None, output: Path | None) -> tuple[str, dict[str, Any]]:
    """The format, and the keywords for its writer."""
    on_terminal = _is_stdout(output) and sys.stdout.isatty()
    format = format or ("deriv" if on_terminal else "auto")
    if lexicon and format != "lambda":
        raise click.UsageError("--lexicon is for --format lambda")
    if lexicon:
        return format, {"lexicon": ccgnum.read_lexicon(check_files([lexicon], output)[0])}
    return format, {"width": shutil.get_terminal_size().columns} if on_terminal and format == "deriv" else {}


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
def writing(format: str, output: Path | None) -> Iterator[Callable[[bytes, Counter[str]], None]]:
    """Takes records, with the counts of their statuses."""
    target = nullcontext(sys.stdout.buffer) if output is None or _is_stdout(output) else replacing(output)
    with counting(output) as count, target as file, document(format, file.write) as put:

        def write(records: bytes, statuses: Counter[str]) -> None:
            put(records)
            file.flush()
            count(statuses)

        yield write
    sys.stdout.flush()
