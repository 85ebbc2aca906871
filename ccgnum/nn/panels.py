"""A matrix product against weights packed in advance.

BLAS repacks its operands on each call, which is most of the work in an LSTM step, and rounds a row differently
according to the rows around it. Here each element is one chain of multiply-adds in a fixed order, so a sentence's
scores don't depend on its batch. The vectors are LLVM's own, which it lowers for any CPU.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from ccgnum.jit import Floats, kernel

LANES = 16  # columns in a panel
BLOCK = 96  # rows that stay in cache while the panels pass over them


def padded(width: int) -> int:
    return -(-width // LANES) * LANES


def aligned(array: NDArray[Any]) -> NDArray[Any]:
    """A copy in C order that starts on a cache line, so that no vector of it straddles two."""
    room = np.empty(array.nbytes + 64, np.uint8)
    copy = room[-room.ctypes.data % 64 :][: array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def pack(weights: Floats) -> Floats:
    """From (inputs, outputs) to (panels, inputs, LANES), with zeros after the last column."""
    inputs, outputs = weights.shape
    if outputs % LANES:
        weights = np.pad(weights, ((0, 0), (0, padded(outputs) - outputs)))
    return aligned(weights.reshape(inputs, -1, LANES).transpose(1, 0, 2))


def _tile(height: int) -> Any:
    """`out[row : row + height, panel's columns] += x[row : row + height] @ packed[panel]`, held in registers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        x, packed, out = (context.make_array(signature.args[k])(context, builder, arguments[k]) for k in range(3))
        row, panel = arguments[3:]
        dtype = signature.args[0].dtype
        vector, align = ir.VectorType(context.get_value_type(dtype), LANES), dtype.bitwidth // 8
        name = f"llvm.fmuladd.v{LANES}f{dtype.bitwidth}"
        multiply_add = cgutils.get_or_insert_function(builder.module, ir.FunctionType(vector, [vector] * 3), name)
        depth, width = builder.extract_value(x.shape, 1), builder.extract_value(out.shape, 1)
        column = builder.mul(panel, row.type(LANES))

        def vector_at(pointer: Any, offset: Any) -> Any:
            return builder.bitcast(builder.gep(pointer, [offset]), vector.as_pointer())

        rows = [builder.add(row, row.type(k)) for k in range(height)]
        sources = [builder.gep(x.data, [builder.mul(each, depth)]) for each in rows]
        targets = [vector_at(out.data, builder.add(builder.mul(each, width), column)) for each in rows]
        sums = [cgutils.alloca_once_value(builder, builder.load(target, align=align)) for target in targets]
        weights = builder.gep(packed.data, [builder.mul(column, depth)])
        first_lane = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
        with cgutils.for_range(builder, depth) as loop:
            line = builder.load(vector_at(weights, builder.mul(loop.index, row.type(LANES))), align=align)
            for source, total in zip(sources, sums, strict=True):
                value = builder.load(builder.gep(source, [loop.index]))
                one = builder.insert_element(vector(ir.Undefined), value, ir.IntType(32)(0))
                spread = builder.shuffle_vector(one, one, first_lane)
                builder.store(builder.call(multiply_add, [spread, line, builder.load(total)]), total)
        for target, total in zip(targets, sums, strict=True):
            builder.store(builder.load(total), target, align=align)

    def typed(_: Any, x: Any, packed: Any, out: Any, row: Any, panel: Any) -> Any:
        if all(array.layout == "C" and array.dtype == x.dtype for array in (x, packed, out)):
            return types.void(x, packed, out, types.intp, types.intp), generate
        return None

    return intrinsic(typed)


_six_rows, _three_rows, _one_row = _tile(6), _tile(3), _tile(1)


@kernel
def add_float_product(x: Floats, packed: Floats, out: Floats, rows: int) -> None:
    """`out[:rows] += x[:rows] @ weights`, where `out` has the padded width."""
    for block in range(0, rows, BLOCK):
        end = min(block + BLOCK, rows)
        for panel in range(len(packed)):
            row = block
            while row + 6 <= end:
                _six_rows(x, packed, out, row, panel)
                row += 6
            if row + 3 <= end:
                _three_rows(x, packed, out, row, panel)
                row += 3
            while row < end:
                _one_row(x, packed, out, row, panel)
                row += 1
