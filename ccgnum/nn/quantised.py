"""A matrix product in 8-bit integers, for inference on CPUs with AVX2.

Each column of weights and each row of input has a scale of its own, so a row's result doesn't depend on the others.
Inputs get 7 bits, shifted to be unsigned for `pmaddubsw`. Widening its 16-bit sums costs as much as multiplying, so
that is done only after a run of four. A column's scale is chosen so that no input can make a run overflow.
"""

from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core import cgutils, config, types
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic

from ccgnum.jit import Floats, Ints, kernel
from ccgnum.nn.panels import BLOCK, LANES, aligned, padded

_DEPTH = 4  # inputs that one instruction pair sums
_RUN = 4
_MOST = 32767 // 127 - _RUN  # of the weights of one sign that meet in a 16-bit sum, less what rounding may add
_ZERO, _LARGEST = 64, np.float32(63)  # of a quantised input


class Quantised(NamedTuple):
    panels: Ints  # (panels, inputs / 4, 4 * LANES)
    scales: Floats  # of each column
    shifts: Ints  # what the inputs' zero point adds to each column


@cache
def is_supported() -> bool:
    """Whether the CPU that Numba compiles for has the instructions."""
    features = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
    return "+avx2" in features.split(",")


def quantise(weights: Floats) -> Quantised:
    inputs, outputs = weights.shape
    weights = np.pad(weights, ((0, -inputs % (_DEPTH * _RUN)), (0, padded(outputs) - outputs)))
    sizes = np.abs(weights)
    both, net = (each.reshape(-1, _RUN, 2, 2, padded(outputs)).sum((1, 3)) for each in (sizes, weights))
    scales = np.maximum(np.maximum(sizes.max(0) / 127, (both + np.abs(net)).max((0, 1)) / (2 * _MOST)), 1e-12)
    whole = np.rint(weights / scales).astype(np.int8)
    panels = whole.reshape(-1, _DEPTH, padded(outputs) // LANES, LANES).transpose(2, 0, 3, 1)
    shifts = _ZERO * whole.sum(0, dtype=np.int32)
    return Quantised(aligned(panels).reshape(len(panels), -1, _DEPTH * LANES), scales, shifts)


def _tile(height: int) -> Any:
    """Add the product of `height` quantised rows and one panel to `out`, from `row` on. `at` is the first in `x`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        x, x_scales, panels, scales, shifts, out = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:6], arguments, strict=False)
        )
        at, row, panel = arguments[6:]
        size = row.type
        bytes32, shorts, ints = (ir.VectorType(ir.IntType(bits), 256 // bits) for bits in (8, 16, 32))
        floats = ir.VectorType(ir.FloatType(), 8)

        def call(name: str, result: Any, *values: Any) -> Any:
            kind = ir.FunctionType(result, [value.type for value in values])
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), values)

        def pointer(array: Any, kind: Any, *offsets: Any) -> Any:
            address = array.data
            for offset in offsets:
                address = builder.gep(address, [offset])
            return builder.bitcast(address, kind.as_pointer())

        def spread(value: Any, kind: Any) -> Any:
            one = builder.insert_element(kind(ir.Undefined), value, ir.IntType(32)(0))
            return builder.shuffle_vector(one, one, ir.Constant(ints, None))

        depth, width = builder.extract_value(x.shape, 1), builder.extract_value(out.shape, 1)
        column = builder.mul(panel, size(LANES))
        sums = [[cgutils.alloca_once_value(builder, ir.Constant(ints, None)) for _ in range(2)] for _ in range(height)]
        with cgutils.for_range(builder, builder.udiv(depth, size(_RUN * _DEPTH))) as loop:
            line = builder.mul(column, depth), builder.mul(loop.index, size(_RUN * _DEPTH * LANES))
            runs = [[ir.Constant(shorts, None)] * 2 for _ in range(height)]
            for step in range(_RUN):
                halves = [
                    builder.load(pointer(panels, bytes32, *line, size(64 * step + 32 * h)), align=1) for h in range(2)
                ]
                for k, run in enumerate(runs):
                    place = builder.mul(builder.add(at, size(k)), depth), builder.mul(loop.index, size(_RUN * _DEPTH))
                    four = builder.load(pointer(x, ir.IntType(32), *place, size(_DEPTH * step)), align=1)
                    repeated = builder.bitcast(spread(four, ints), bytes32)
                    for half, weights in enumerate(halves):
                        run[half] = builder.add(run[half], call("x86.avx2.pmadd.ub.sw", shorts, repeated, weights))
            for total, pairs in zip(chain(*sums), chain(*runs), strict=True):
                quads = call("x86.avx2.pmadd.wd", ints, pairs, ir.Constant(shorts, [1] * 16))
                builder.store(builder.add(builder.load(total), quads), total)
        for k, totals in enumerate(sums):
            row_scale = spread(builder.load(pointer(x_scales, ir.FloatType(), at, size(k))), floats)
            for half, total in enumerate(totals):
                columns = column, size(8 * half)
                exact = builder.sub(builder.load(total), builder.load(pointer(shifts, ints, *columns), align=4))
                scale = builder.fmul(row_scale, builder.load(pointer(scales, floats, *columns), align=4))
                target = pointer(out, floats, builder.mul(builder.add(row, size(k)), width), *columns)
                old = builder.load(target, align=4)
                builder.store(call("fmuladd.v8f32", floats, builder.sitofp(exact, floats), scale, old), target, align=4)

    def typed(
        _: Any, x: Any, xs: Any, panels: Any, scales: Any, shifts: Any, out: Any, at: Any, row: Any, p: Any
    ) -> Any:
        if out == types.float32[:, ::1] and scales.dtype == types.float32 and shifts.dtype == types.int32:
            return types.void(x, xs, panels, scales, shifts, out, types.intp, types.intp, types.intp), generate
        return None

    return intrinsic(typed)


_three_rows, _one_row = _tile(3), _tile(1)


@kernel
def add_quantised_product(x: Floats, weights: Quantised, out: Floats, rows: int) -> None:
    """`out[:rows] += x[:rows] @ weights`, where `out` has the padded width."""
    panels, scales, shifts = weights
    whole = np.empty((BLOCK, _DEPTH * panels.shape[1]), np.uint8)  # any padding meets weights of zero
    x_scales = np.empty(BLOCK, np.float32)
    bits = x.view(np.int32)  # without its sign bit a float orders as an integer does, and that maximum vectorises
    for block in range(0, rows, BLOCK):
        count = min(BLOCK, rows - block)
        for at in range(count):
            source, source_bits, target, top = x[block + at], bits[block + at], whole[at], np.int32(0)
            for k in range(len(source)):
                top = max(top, np.int32(source_bits[k] & 0x7FFFFFFF))
            largest = max(np.int32(top).view(np.float32), np.float32(1e-12))
            x_scales[at], inverse = largest / _LARGEST, _LARGEST / largest
            for k in range(len(source)):
                target[k] = np.int32(source[k] * inverse + np.float32(_ZERO + 0.5))
        for panel in range(len(panels)):
            at = 0
            while at + 3 <= count:
                _three_rows(whole, x_scales, panels, scales, shifts, out, at, block + at, panel)
                at += 3
            while at < count:
                _one_row(whole, x_scales, panels, scales, shifts, out, at, block + at, panel)
                at += 1
