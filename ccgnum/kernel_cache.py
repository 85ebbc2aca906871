"""Where compiled kernels are kept between runs.

Numba's own files won't do. It runs damaged machine code, and two processes can race for an entry of its index. Nor does
it notice a change to a kernel's helpers in another file, or to NUMBA_BOUNDSCHECK. Here each compilation is one file,
under a digest of its contents and of all that it was compiled from. Whatever doesn't match is compiled again.
"""

import pickle
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import caching, config, serialize
from numba.core.runtime import rtsys

from ccgnum.errors import CcgnumError
from ccgnum.saving import replacing

_DIGEST_BYTES = sha256().digest_size


@cache
def _sources() -> bytes:
    """A digest of each module that has kernels or their types, and of the compiler."""
    digest = sha256(f"{numba.__version__} {np.__version__}".encode())
    for path in sorted(Path(__file__).parent.glob("**/*.py")):
        if b"ccgnum.jit" in (source := path.read_bytes()) or path.stem == "jit":
            digest.update(source)
    return digest.digest()


class _Entries:
    """Of one kernel. A key is the arguments' types, the CPU, and a digest of the kernel's own code."""

    def __init__(self, stem: Path) -> None:
        self._stem = stem

    def _path(self, key: Any) -> Path:
        variant = repr((*key[:2], sys.implementation.cache_tag, bool(config.BOUNDSCHECK)))
        return Path(f"{self._stem}.{sha256(variant.encode()).hexdigest()[:16]}.nbc")

    def load(self, key: Any) -> Any:
        with suppress(OSError):
            content = self._path(key).read_bytes()
            digest, entry = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
            if digest == sha256(_sources() + entry).digest():
                return pickle.loads(entry)
        return None

    def save(self, key: Any, compiled: Any) -> None:
        entry = serialize.dumps(compiled)
        with replacing(self._path(key)) as file:
            file.write(sha256(_sources() + entry).digest() + entry)


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """Numba chooses the folder, and raises RuntimeError if none is writable."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = _Entries(Path(self.cache_path, f"{function.__module__}.{function.__name__}"))

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # machine code needs only the runtime, where Numba would import all that it compiles
        return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError, CcgnumError):  # a full disk only costs the next run its time
            super().save_overload(signature, compiled)
