"""What Numba would not make by itself: a comparison of 64 numbers as a bit mask, and a prefetch."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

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


@intrinsic
def prefetch(typing: Any, values: Any, at: Any) -> Any:
    """Start to bring `values.flat[at]` into the processor's cache. No place is out of bounds."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        address, flag = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t), cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, flag(0), flag(3), flag(1)])  # To read, to keep close, and as data.
        return context.get_dummy_value()

    return types.void(values, types.int64), generate
