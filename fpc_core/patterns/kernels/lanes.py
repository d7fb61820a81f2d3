"""A comparison of 64 numbers at once, which Numba would not turn into a bit mask by itself."""

from typing import Any

from llvmlite import ir
from numba import types

from fpc_core.runtime.kernel import intrinsic

_LANES = ir.VectorType(ir.DoubleType(), 64)


@intrinsic
def at_least(typing: Any, values: Any, block: Any, floor: Any) -> Any:
    """A bit for each of `values[64 * block:][:64]` that reaches the floor."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        lanes = builder.load(builder.gep(builder.bitcast(data, _LANES.as_pointer()), [args[1]]), align=8)
        one = builder.insert_element(ir.Constant(_LANES, None), args[2], ir.IntType(32)(0))
        floors = builder.shuffle_vector(one, one, ir.Constant(ir.VectorType(ir.IntType(32), 64), None))
        return builder.bitcast(builder.fcmp_ordered(">=", lanes, floors), ir.IntType(64))

    fits = values == types.float64[::1]
    return (types.uint64(values, types.int64, types.float64), generate) if fits else None
