"""Sparing a command the work that libraries do as they load, for uses that it doesn't have."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class _NoSpacy:
    """LemmInflect imports spaCy if it can, only to offer it an extension. That takes seconds."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "spacy":
            raise ModuleNotFoundError("no command uses spaCy", name=name)


@contextmanager
def loading_lightly() -> Iterator[None]:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no command uses more, and each would spin for a while
    sys.meta_path.insert(0, finder := _NoSpacy())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
