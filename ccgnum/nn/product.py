"""The product that layers and their kernels call, whichever way the weights were packed."""

from collections.abc import Callable
from typing import Any

from numba.core import types
from numba.extending import overload

from ccgnum.jit import Floats
from ccgnum.nn.panels import add_float_product
from ccgnum.nn.quantised import Quantised, add_quantised_product

Packed = Floats | Quantised


def add_product(x: Floats, packed: Packed, out: Floats, rows: int) -> None:
    """`out[:rows] += x[:rows] @ weights`, where `out` has the padded width."""
    if isinstance(packed, Quantised):
        add_quantised_product(x, packed, out, rows)
    else:
        add_float_product(x, packed, out, rows)


def _within_kernels(x: Any, packed: Any, out: Any, rows: Any) -> Callable[..., None]:
    product: Any = add_float_product if isinstance(packed, types.Array) else add_quantised_product

    def call(x: Any, packed: Any, out: Any, rows: Any) -> None:
        product(x, packed, out, rows)

    return call


overload(add_product)(_within_kernels)
