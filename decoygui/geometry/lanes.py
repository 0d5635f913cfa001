"""Eight numbers side by side, as one value inside a kernel.

numba's vectoriser only handles innermost loops, which leaves the many small 3 x 3 problems of
superposition scalar. With this type a kernel reads like scalar code and solves eight at once. LLVM
maps it to whatever vectors the processor has.

``+ - * /`` and ``<`` work lane by lane, and mix with plain numbers. A comparison gives integer
lanes of 0 and 1, which can be added up. The functions here can be called only from kernels.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.datamodel.registry import register_default
from numba.core.extending import intrinsic
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global

WIDTH = 8

Lanes: TypeAlias = Any

_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(32), WIDTH)


class _LanesType(types.Type):
    pass


_floats, _integers = _LanesType("FloatLanes"), _LanesType("IntegerLanes")


@register_default(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        layout = _FLOATS if kind == _floats else _INTEGERS
        models.PrimitiveModel.__init__(self, manager, kind, layout)


def _as_floats(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if isinstance(kind, _LanesType):
        return value if kind == _floats else builder.sitofp(value, _FLOATS)
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _lane_by_lane(emit: Callable[..., Any]) -> Callable[..., Any]:
    """The code for ``emit(builder, *arguments)``, with every argument made float lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_as_floats(context, builder, *pair) for pair in pairs))

    return generate


def _define_operator(symbol: Any, emit: Callable[..., Any], result: Any = _floats) -> None:
    is_sum = symbol in (operator.add, operator.iadd)

    @infer_global(symbol)
    class Typing(AbstractTemplate):
        def generic(self, kinds: Any, keywords: Any) -> Any:
            if not any(isinstance(kind, _LanesType) for kind in kinds):
                return None
            return (_integers if is_sum and set(kinds) == {_integers} else result)(*kinds)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if is_sum and signature.return_type == _integers:
            return builder.add(*values)
        return _lane_by_lane(emit)(context, builder, signature, values)

    for pair in (_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType):
        lower_builtin(symbol, *pair)(generate)


def _less(builder: Any, left: Any, right: Any) -> Any:
    return builder.zext(builder.fcmp_ordered("<", left, right), _INTEGERS)


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", left, right), right, left)


_define_operator(operator.add, ir.IRBuilder.fadd)
_define_operator(operator.iadd, ir.IRBuilder.fadd)
_define_operator(operator.sub, ir.IRBuilder.fsub)
_define_operator(operator.mul, ir.IRBuilder.fmul)
_define_operator(operator.truediv, ir.IRBuilder.fdiv)
_define_operator(operator.lt, _less, _integers)

_primitive: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


@_primitive
def splat(typing: Any, number: Any) -> Any:
    """The same number in every lane."""
    return _floats(number), _lane_by_lane(lambda builder, lanes: lanes)


@_primitive
def tally(typing: Any) -> Any:
    """Integer lanes of zero, to add comparisons to."""
    return _integers(), _lane_by_lane(lambda builder: _INTEGERS(None))


@_primitive
def sqrt(typing: Any, lanes: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        kind = ir.FunctionType(_FLOATS, [_FLOATS])
        root = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{WIDTH}f32")
        return builder.call(root, [value])

    return _floats(lanes), _lane_by_lane(emit)


@_primitive
def larger(typing: Any, first: Any, second: Any) -> Any:
    """The larger in each lane; the first where either is NaN."""
    return _floats(first, second), _lane_by_lane(_larger)


@_primitive
def where(typing: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        flags = builder.icmp_signed("!=", values[0], _INTEGERS(None))
        pairs = zip(values[1:], signature.args[1:], strict=True)
        return builder.select(flags, *(_as_floats(context, builder, *pair) for pair in pairs))

    return _floats(_integers, chosen, otherwise), generate


@_primitive
def largest(typing: Any, lanes: Any) -> Any:
    """The largest of the numbers."""

    def emit(builder: Any, value: Any) -> Any:
        for stride in 4, 2, 1:
            order = _INTEGERS([index ^ stride for index in range(WIDTH)])
            value = _larger(builder, value, builder.shuffle_vector(value, value, order))
        return builder.extract_element(value, ir.IntType(32)(0))

    return types.float32(lanes), _lane_by_lane(emit)


def _address(context: Any, builder: Any, kind: Any, array: Any, row: Any, column: Any) -> Any:
    if (kind.dtype, kind.ndim, kind.layout) != (types.float32, 2, "C"):
        raise TypeError(f"Lanes lie in the rows of a contiguous float32 matrix, not in {kind}.")
    matrix = context.make_array(kind)(context, builder, array)
    pointer = cgutils.get_item_pointer(context, builder, kind, matrix, [row, column])
    return builder.bitcast(pointer, _FLOATS.as_pointer())


@_primitive
def load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """``matrix[row, column : column + WIDTH]``, which must all exist."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, matrix, *values), align=4)

    return _floats(matrix, types.intp, types.intp), generate


@_primitive
def store(typing: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    """Set ``matrix[row, column : column + WIDTH]``, which must all exist."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        floats = _as_floats(context, builder, values[3], lanes)
        builder.store(floats, _address(context, builder, matrix, *values[:3]), align=4)
        return context.get_dummy_value()

    return types.none(matrix, types.intp, types.intp, lanes), generate


def whole_lanes(count: int) -> int:
    """`count` rounded up to a multiple of the width."""
    return -(-count // WIDTH) * WIDTH
