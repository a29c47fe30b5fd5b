"""The regions that linalg's custom forms hide, op for op as MLIR builds them."""

from collections.abc import Callable
from functools import partial

from mlir_encodings.ir import (
    I1,
    INDEX,
    Attribute,
    Block,
    FloatBits,
    FloatType,
    IntegerType,
    Op,
    ShapedType,
    Type,
    Value,
)
from mlir_validator.syntax.dialects.registry import names_in
from mlir_validator.syntax.grammar.constants import float_bits

# The op for floats, for integers and for i1.
_BINARY = {
    "add": ("arith.addf", "arith.addi", "arith.ori"),
    "sub": ("arith.subf", "arith.subi", None),
    "mul": ("arith.mulf", "arith.muli", "arith.andi"),
    "div": ("arith.divf", "arith.divsi", None),
    "div_unsigned": (None, "arith.divui", None),
    "max_signed": ("arith.maximumf", "arith.maxsi", "arith.maxsi"),
    "min_signed": ("arith.minimumf", "arith.minsi", "arith.minsi"),
    "max_unsigned": ("arith.maximumf", "arith.maxui", "arith.maxui"),
    "min_unsigned": ("arith.minimumf", "arith.minui", "arith.minui"),
    "powf": ("math.powf", None, None),
}
_UNARY = {
    name: f"math.{name}"
    for name in ("exp", "log", "ceil", "floor", "round", "sqrt", "rsqrt", "tanh", "erf")
} | {"abs": "math.absf", "negf": "arith.negf"}


class _Body:
    def __init__(self, op: Op) -> None:
        self.op = op
        types = [each.type.element if isinstance(each.type, ShapedType) else each.type
                 for each in op.operands]  # fmt: skip
        if not types:
            raise op.invalid("needs operands")
        self.inputs = [Value(f"%in{at}", type) for at, type in enumerate(types[:-1])]
        self.output = Value("%out", types[-1])
        self._block = Block((*self.inputs, self.output))

    def expect_inputs(self, count: int) -> list[Value]:
        if len(self.inputs) != count:
            raise self.op.invalid(f"needs {count} inputs and one output")
        return self.inputs

    def emit(
        self, name: str, operands: list[Value], type: Type, /, **attributes: Attribute
    ) -> Value:
        result = Value(f"%{name.partition('.')[2]}", type)
        self._block.ops.append(
            Op(name, tuple(operands), (result,), attributes, location=self.op.location)
        )
        return result

    def finish(self, value: Value) -> None:
        self._block.ops.append(Op("linalg.yield", (value,), location=self.op.location))
        self.op.regions = ((self._block,),)

    def cast(self, value: Value, unsigned: bool) -> Value:
        source, target, sign = value.type, self.output.type, "u" if unsigned else "s"
        if source == target:
            return value
        match source, target:
            case FloatType(), IntegerType() if target != INDEX:
                name = f"fpto{sign}i"
            case IntegerType(), IntegerType() if source == INDEX:
                name = "index_cast"
            case IntegerType(a), IntegerType(b) if a != b and target != INDEX:
                name = f"ext{sign}i" if a < b else "trunci"
            case IntegerType(), FloatType() if source != INDEX:
                name = f"{sign}itofp"
            case FloatType() as a, FloatType() as b if a.width != b.width:
                name = "extf" if a.width < b.width else "truncf"
            case IntegerType() | FloatType(), IntegerType() | FloatType():
                raise self.op.invalid(f"cannot cast {source} to {target}")
            case _:
                raise self.op.unsupported(f"from {source} to {target}")
        return self.emit(f"arith.{name}", [value], target)

    def binary(self, function: str, left: Value, right: Value) -> Value:
        type = left.type
        if not isinstance(type, IntegerType | FloatType):
            raise self.op.unsupported(f"on {type}")
        name = _BINARY[function][0 if isinstance(type, FloatType) else 2 if type == I1 else 1]
        if name is None or type == INDEX or type != right.type:
            raise self.op.invalid(f"cannot apply '{function}' to {type} and {right.type}")
        return self.emit(name, [left, right], type)


def _elementwise(function: str, body: _Body) -> Value:
    if function in _BINARY:
        return body.binary(function, *body.expect_inputs(2))
    if function == "select":
        return body.emit("arith.select", body.expect_inputs(3), body.inputs[1].type)
    (value,) = body.expect_inputs(1)
    type = value.type
    if not isinstance(type, FloatType):
        raise body.op.invalid(f"cannot apply '{function}' to {type}")
    if function == "square":
        return body.emit("arith.mulf", [value, value], type)
    if function == "reciprocal":
        one = body.emit("arith.constant", [], type, value=FloatBits(float_bits(1.0, type), type))
        return body.emit("arith.divf", [one, value], type)
    if function not in _UNARY:
        raise body.op.invalid(f"has the unknown kind '{function}'")
    return body.emit(_UNARY[function], [value], type)


def _casts_unsigned(body: _Body) -> bool:
    return body.op.keyword("cast", "cast_signed") == "cast_unsigned"


def _contraction(body: _Body, unsigned: bool = False) -> Value:
    left, right = (body.cast(value, unsigned) for value in body.expect_inputs(2))
    return body.binary("add", body.output, body.binary("mul", left, right))


def _quantized(body: _Body) -> Value:
    inputs = body.expect_inputs(4)
    left, right = (
        body.binary("sub", body.cast(value, False), body.cast(zero_point, False))
        for value, zero_point in zip(inputs[:2], inputs[2:], strict=True)
    )
    return body.binary("add", body.output, body.binary("mul", left, right))


def _pooling(function: str, body: _Body) -> Value:
    value = body.cast(body.expect_inputs(2)[0], function.endswith("unsigned"))
    return body.binary(function, body.output, value)


def _family(names: str, build: Callable[[_Body], Value]) -> dict[str, Callable[[_Body], Value]]:
    return dict.fromkeys(names_in(f"linalg.{names}"), build)


BODIES: dict[str, Callable[[_Body], Value]] = {
    **{
        f"linalg.{name}": partial(_elementwise, name)
        for name in (*_UNARY, "square", "reciprocal", "select", "powf", "div_unsigned",
                     "add", "sub", "mul", "div")
    },
    "linalg.max": partial(_elementwise, "max_signed"),
    "linalg.min": partial(_elementwise, "min_signed"),
    "linalg.elementwise": lambda body: _elementwise(body.op.keyword("kind"), body),
    "linalg.fill": lambda body: body.cast(body.expect_inputs(1)[0], False),
    "linalg.copy": lambda body: body.cast(body.expect_inputs(1)[0], _casts_unsigned(body)),
    **_family(
        "matmul batch_matmul batch_reduce_matmul contract matmul_transpose_a matmul_transpose_b",
        lambda body: _contraction(body, _casts_unsigned(body)),
    ),
    **_family(
        "batch_matmul_transpose_a batch_matmul_transpose_b mmt4d batch_mmt4d matvec vecmat "
        "batch_matvec batch_vecmat dot conv_1d conv_2d conv_3d conv_1d_nwc_wcf conv_1d_ncw_fcw "
        "conv_2d_nhwc_hwcf conv_2d_nhwc_fhwc conv_2d_nchw_fchw conv_2d_ngchw_fgchw "
        "conv_2d_ngchw_gfchw conv_2d_nhwgc_gfhwc conv_3d_ndhwc_dhwcf conv_3d_ncdhw_fcdhw "
        "depthwise_conv_1d_nwc_wc depthwise_conv_1d_ncw_cw depthwise_conv_1d_nwc_wcm "
        "depthwise_conv_2d_nhwc_hwc depthwise_conv_2d_nchw_chw depthwise_conv_2d_nhwc_hwcm "
        "depthwise_conv_3d_ndhwc_dhwc depthwise_conv_3d_ncdhw_cdhw depthwise_conv_3d_ndhwc_dhwcm",
        _contraction,
    ),
    **_family(
        "quantized_matmul quantized_batch_matmul conv_2d_nhwc_hwcf_q conv_2d_nhwc_fhwc_q "
        "conv_2d_nchw_fchw_q conv_2d_nhwgc_gfhwc_q conv_2d_ngchw_gfchw_q conv_3d_ndhwc_dhwcf_q "
        "depthwise_conv_2d_nhwc_hwc_q depthwise_conv_2d_nhwc_hwcm_q",
        _quantized,
    ),
    **_family(
        "pooling_nhwc_sum pooling_nchw_sum pooling_nwc_sum pooling_ncw_sum pooling_ndhwc_sum",
        partial(_pooling, "add"),
    ),
    **_family(
        "pooling_nhwc_max pooling_nchw_max pooling_nwc_max pooling_ncw_max pooling_ndhwc_max",
        partial(_pooling, "max_signed"),
    ),
    **_family(
        "pooling_nhwc_min pooling_nwc_min pooling_ndhwc_min", partial(_pooling, "min_signed")
    ),
    **_family(
        "pooling_nhwc_max_unsigned pooling_nwc_max_unsigned", partial(_pooling, "max_unsigned")
    ),
    **_family(
        "pooling_nhwc_min_unsigned pooling_nwc_min_unsigned", partial(_pooling, "min_unsigned")
    ),
}  # fmt: skip


def add_named_body(op: Op) -> None:
    body = _Body(op)
    body.finish(BODIES[op.name](body))


def add_identity_body(op: Op) -> None:
    body = _Body(op)
    body.finish(body.expect_inputs(1)[0])


def add_payload_body(name: str, attributes: dict[str, Attribute], op: Op) -> None:
    """For `linalg.map { name }` and `linalg.reduce { name }`, which puts its accumulator first."""
    body = _Body(op)
    operands = [body.output, *body.inputs] if op.name == "linalg.reduce" else body.inputs
    body.finish(body.emit(name, operands, body.output.type, **attributes))
