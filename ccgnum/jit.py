"""The one way that this project compiles a function, and the array types that kernels take."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from ccgnum.kernel_cache import KernelCache

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool]
int64 = cast(Callable[[Any], int], np.int64)  # for the arguments of a kernel, so that it is compiled for one type
MIX = 0x2545F4914F6CDD1D  # the multiplier of every hash. Saved models depend on it
Function = TypeVar("Function", bound=Callable[..., Any])

# Full fastmath would assume that there are no infinities, which log-space code has.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "nsz", "reassoc"}, "no_cfunc_wrapper": True}


def inlined(function: Function) -> Function:
    """A helper that has to become part of its caller's loop, so that the loop is vectorised."""
    return cast(Function, numba.njit(forceinline=True, **_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """Compile on first use, without the GIL, and cache the machine code wherever a folder is writable."""
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)
