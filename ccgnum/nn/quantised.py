"""A matrix product in 8-bit integers, for inference on CPUs with AVX2.

Each column of weights and each row of input has a scale of its own, so a row's result doesn't depend on the others.
Inputs get 7 bits, shifted to be unsigned for `pmaddubsw`. Widening its 16-bit sums costs as much as multiplying, so
that is done only after a run of four. A column's scale is chosen so that no input can make a run overflow. So the sums
are exact, and a CPU with VNNI's `vpdpbusd`, which widens as it multiplies, gets the same ones sooner.
"""

from functools import reduce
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

_CPU = (get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES).split(",")  # Numba's target
_VECTOR = 16 if "+avx512vnni" in _CPU else 8  # sums in a register
_HAS_VNNI = _VECTOR == 16 or "+avxvnni" in _CPU
_TALL, _SHORT = (12, 4) if _VECTOR == 16 else (6, 3) if _HAS_VNNI else (3, 2)  # the rows of a tile


class Quantised(NamedTuple):
    panels: Ints  # (panels, inputs / 4, 4 * LANES)
    scales: Floats  # of each column
    shifts: Ints  # what the inputs' zero point adds to each column


def is_supported() -> bool:
    return "+avx2" in _CPU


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
        octets, shorts, ints = (ir.VectorType(ir.IntType(bits), 32 * _VECTOR // bits) for bits in (8, 16, 32))
        floats = ir.VectorType(ir.FloatType(), _VECTOR)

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

        def with_run(total: Any, inputs: list[Any], weights: list[Any]) -> Any:
            if _HAS_VNNI:  # with few rows, each run has a sum of its own, or the multiplier would wait on one chain
                run = total if height == _TALL else ir.Constant(ints, None)
                for pair in zip(inputs, weights, strict=True):
                    run = call(f"x86.avx512.vpdpbusd.{32 * _VECTOR}", ints, run, *pair)
                return run if height == _TALL else builder.add(total, run)
            as_octets = ([builder.bitcast(each, octets) for each in pair] for pair in zip(inputs, weights, strict=True))
            run = reduce(builder.add, [call("x86.avx2.pmadd.ub.sw", shorts, *pair) for pair in as_octets])
            return builder.add(total, call("x86.avx2.pmadd.wd", ints, run, ir.Constant(shorts, [1] * 16)))

        def run_of(array: Any, kind: Any, stride: int, *offsets: Any) -> list[Any]:
            return [builder.load(pointer(array, kind, *offsets, size(stride * k)), align=1) for k in range(_RUN)]

        depth, width = builder.extract_value(x.shape, 1), builder.extract_value(out.shape, 1)
        column, lanes = builder.mul(panel, size(LANES)), range(0, LANES, _VECTOR)
        sums = [[cgutils.alloca_once_value(builder, ir.Constant(ints, None)) for _ in lanes] for _ in range(height)]
        with cgutils.for_range(builder, builder.udiv(depth, size(_RUN * _DEPTH))) as loop:
            line = builder.mul(column, depth), builder.mul(loop.index, size(_RUN * _DEPTH * LANES))
            weights = [run_of(panels, ints, _DEPTH * LANES, *line, size(_DEPTH * lane)) for lane in lanes]
            for k, totals in enumerate(sums):
                place = builder.mul(builder.add(at, size(k)), depth), builder.mul(loop.index, size(_RUN * _DEPTH))
                inputs = [spread(four, ints) for four in run_of(x, ir.IntType(32), _DEPTH, *place)]
                for total, own in zip(totals, weights, strict=True):
                    builder.store(with_run(builder.load(total), inputs, own), total)
        for k, totals in enumerate(sums):
            row_scale = spread(builder.load(pointer(x_scales, ir.FloatType(), at, size(k))), floats)
            for lane, total in zip(lanes, totals, strict=True):
                columns = column, size(lane)
                exact = builder.sub(builder.load(total), builder.load(pointer(shifts, ints, *columns), align=4))
                scale = builder.fmul(row_scale, builder.load(pointer(scales, floats, *columns), align=4))
                target = pointer(out, floats, builder.mul(builder.add(row, size(k)), width), *columns)
                old = builder.load(target, align=4)
                new = call(f"fmuladd.v{_VECTOR}f32", floats, builder.sitofp(exact, floats), scale, old)
                builder.store(new, target, align=4)

    def typed(
        _: Any, x: Any, xs: Any, panels: Any, scales: Any, shifts: Any, out: Any, at: Any, row: Any, p: Any
    ) -> Any:
        if out == types.float32[:, ::1] and scales.dtype == types.float32 and shifts.dtype == types.int32:
            return types.void(x, xs, panels, scales, shifts, out, types.intp, types.intp, types.intp), generate
        return None

    return intrinsic(typed)


_tall_tile, _short_tile, _one_row = _tile(_TALL), _tile(_SHORT), _tile(1)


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
            while at + _TALL <= count:
                _tall_tile(whole, x_scales, panels, scales, shifts, out, at, block + at, panel)
                at += _TALL
            while at + _SHORT <= count:
                _short_tile(whole, x_scales, panels, scales, shifts, out, at, block + at, panel)
                at += _SHORT
            while at < count:
                _one_row(whole, x_scales, panels, scales, shifts, out, at, block + at, panel)
                at += 1
