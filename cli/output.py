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
from ccgnum.formats.writers import document
from ccgnum.saving import replacing

from .paths import check_inputs, is_stdout, is_terminal
from .shared import say


def styled(format: str | None, lexicon: Path | None, output: Path) -> tuple[str, dict[str, Any]]:
    """The format, and the keywords for its writer."""
    on_terminal = is_terminal(output)
    format = format or ("deriv" if on_terminal else "auto")
    if lexicon and format != "lambda":
        raise click.UsageError("--lexicon is for --format lambda")
    if lexicon:
        check_inputs([lexicon], output)
        return format, {"lexicon": ccgnum.read_lexicon(lexicon)}
    return format, {"width": shutil.get_terminal_size().columns} if on_terminal and format == "deriv" else {}


@contextmanager
def counting(output: Path) -> Iterator[Callable[[Counter[str]], None]]:
    """Takes counts of statuses, shows progress on a terminal that has no records, and ends with what went wrong."""
    statuses: Counter[str] = Counter()
    if sys.stderr.isatty() and not is_terminal(output):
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
def writing(format: str, output: Path) -> Iterator[Callable[[bytes, Counter[str]], None]]:
    """Takes records, with the counts of their statuses."""
    target = nullcontext(sys.stdout.buffer) if is_stdout(output) else replacing(output)
    with counting(output) as count, target as file, document(format, file.write) as put:

        def write(records: bytes, statuses: Counter[str]) -> None:
            put(records)
            file.flush()
            count(statuses)

        yield write
    sys.stdout.flush()
