"""Short ways to write a function of one TOSA op, and a case of each op."""

import re

TO_LINALG = (
    "--pass-pipeline=builtin.module(func.func(tosa-optional-decompositions,tosa-to-scf,"
    "tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale=true},tosa-to-tensor),"
    "canonicalize)"
)
_ENUMS = {"nan_mode": "nan_mode", "rounding_mode": "rounding_mode", "mode": "resize_mode"}


def _attribute(name, value):
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return f"array<{'i32' if name == 'perms' else 'i64'}: {str(value)[1:-1]}>"
    if isinstance(value, int):
        return f"{value} : i32"
    return f"#tosa.{_ENUMS[name]}<{value}>" if name in _ENUMS else value


def one_op(op, *operands, name="f", **attributes):
    """The last of `operands` is the result's type. `2x3xi8` is an argument, `5:1xi8` a constant,
    and a list a shape.
    """
    *operands, result = operands
    parameters, lines, types = [], [], []
    for at, operand in enumerate(operands):
        if isinstance(operand, list):
            types.append(f"!tosa.shape<{len(operand)}>")
            values = f"dense<{operand}> : tensor<{len(operand)}xindex>"
            lines.append(
                f'%a{at} = "tosa.const_shape"() <{{values = {values}}}> : () -> {types[-1]}'
            )
            continue
        value, _, type = operand.rpartition(":")
        types.append(f"tensor<{type}>")
        if value:
            values = f"dense<{value}> : {types[-1]}"
            lines.append(f'%a{at} = "tosa.const"() <{{values = {values}}}> : () -> {types[-1]}')
        else:
            parameters.append(f"%a{at}: {types[-1]}")
    uses = ", ".join(f"%a{at}" for at in range(len(operands)))
    listed = ", ".join(f"{key} = {_attribute(key, value)}" for key, value in attributes.items())
    lines.append(
        f'%r = "tosa.{op}"({uses}) {{{listed}}} : ({", ".join(types)}) -> tensor<{result}>'
    )
    body = "\n  ".join([*lines, f"return %r : tensor<{result}>"])
    return f"func.func @{name}({', '.join(parameters)}) -> tensor<{result}> {{\n  {body}\n}}\n"


def argument_types(text):
    return re.findall(r"%a\d+: (tensor<[^>]*>)", text.partition("\n")[0])


CASES = {}
"""By name, which starts with the op's."""


def case(name, *operands, **attributes):
    CASES[name] = one_op(name.partition("__")[0], *operands, name=name, **attributes)


F, N, B = "2x3xf32", "2x3xi32", "2x3xi1"
Z, Z8, Z32 = "0.0:1xf32", "0:1xi8", "0:1xi32"
for op in "abs ceil floor exp log cos sin erf tanh sigmoid rsqrt reciprocal identity".split():  # noqa: SIM905
    case(op, F, F)
for op in ("abs__int", "bitwise_not", "clz"):
    case(op, N, N)
for op in ("add", "sub", "maximum", "minimum", "pow"):
    case(op, "2x1xf32", "1x3xf32", F)
for op in [
    "add__int",
    "sub__int",
    "maximum__int",
    "minimum__int",
    "intdiv",
    "bitwise_and",
    "bitwise_or",
    "bitwise_xor",
]:
    case(op, N, "1x3xi32", N)
for op in ("logical_and", "logical_or", "logical_xor"):
    case(op, B, B, B)
for op in ("equal", "greater", "greater_equal"):
    case(op, F, F, B)
    case(f"{op}__int", N, N, B)
for op in ("logical_left_shift", "logical_right_shift"):
    case(op, "2x3xi8", "2x3xi8", "2x3xi8")
for rounds in (True, False):
    case(f"arithmetic_right_shift__{rounds}", *["2x3xi16"] * 3, round=rounds)
case("cast__unsigned", "2x3xui8", F)
case("clamp__unsigned", "2x3xui8", "2x3xui8", min_val="3 : ui8", max_val="250 : ui8")
case("clamp__low_unsigned", "2x3xui8", "2x3xui8", min_val="3 : ui8", max_val="99 : ui8")
case("logical_not", B, B)
case("select", "1x3xi1", F, "2x1xf32", F)
case("maximum__ignore", F, F, F, nan_mode="IGNORE")
case("minimum__ignore", F, F, F, nan_mode="IGNORE")
case("clamp", F, F, min_val="0.0 : f32", max_val="1.5 : f32")
case("clamp__ignore", F, F, min_val="-1.0 : f32", max_val="1.5 : f32", nan_mode="IGNORE")
case("clamp__int", "2x3xi8", "2x3xi8", min_val="-3 : i8", max_val="5 : i8")
case("mul", F, F, Z8, F)
case("mul__int", N, N, Z8, N)
case("mul__widening", "2x3xi8", "2x3xi8", Z8, N)
case("mul__shift", N, N, "3:1xi8", N)
case("negate", F, Z, Z, F)
case("negate__int", N, Z32, Z32, N)
case("negate__zero_points", "2x3xi8", "-100:1xi8", "7:1xi8", "2x3xi8")
case("table", "2x3xi8", "256xi8", "2x3xi8")
case("table__wide", "2x3xi16", "513xi16", N)
for old, new in [
    ("i1", "i8"), ("i16", "i1"), ("i8", "i32"), ("i32", "i8"), ("i32", "f32"), ("f32", "i8"),
    ("f32", "i32"), ("f16", "i32"), ("f16", "i16"), ("f32", "f16"), ("f16", "f32"),
]:  # fmt: skip
    case(f"cast__{old}_{new}", f"2x3x{old}", f"2x3x{new}")

RESCALING = {"scale32": True, "rounding_mode": "SINGLE_ROUND"}
RESCALING |= dict.fromkeys(["per_channel", "input_unsigned", "output_unsigned"], False)
Q, ROOT, HALF = "2x3xi8", "1518500250:1xi32", ("1073741824:1xi32", "30:1xi8")
CHANNELS = "[1073741824, 1518500250, 2000000000]:3xi32", "[30, 31, 33]:3xi8"
for name, operands, changes in [
    ("down", (N, ROOT, "33:1xi8", Z32, "-5:1xi8", Q), {}),
    ("twice", (N, ROOT, "32:1xi8", Z32, Z32, N), {"rounding_mode": "DOUBLE_ROUND"}),
    ("short", (Q, "19689:1xi16", "12:1xi8", "17:1xi8", Z32, N), {"scale32": False}),
    ("channels", (N, *CHANNELS, Z32, Z8, Q), {"per_channel": True}),
    ("from_unsigned", (Q, *HALF, "-128:1xi8", Z8, Q), {"input_unsigned": True}),
    ("to_unsigned", (Q, *HALF, Z8, "-128:1xi8", Q), {"output_unsigned": True}),
]:
    case(f"rescale__{name}", *operands, **RESCALING | changes)

for op in ("sum", "product", "max", "min"):
    case(f"reduce_{op}", F, "2x1xf32", axis=1)
for op in ("sum", "max", "min"):
    case(f"reduce_{op}__int", N, "1x3xi32", axis=0)
for op in ("all", "any"):
    case(f"reduce_{op}", B, "2x1xi1", axis=1)
case("reduce_max__ignore", F, "2x1xf32", axis=1, nan_mode="IGNORE")
case("argmax", F, "2xi32", axis=1)
case("argmax__ignore", F, "2xi32", axis=1, nan_mode="IGNORE")
case("argmax__int", "2x3xi8", "3xi32", axis=0)

case("concat", F, "2x1xf32", F, "2x7xf32", axis=1)
case("pad", F, [1, 0, 2, 1], "1xf32", "3x6xf32")
case("reshape", F, [3, 1, -1], "3x1x2xf32")
case("reverse", F, F, axis=1)
case("slice", "4x5xf32", [1, 2], [2, 3], F)
case("tile", F, [2, 2], "4x6xf32")
case("transpose", "2x3x4xf32", "4x2x3xf32", perms=[2, 0, 1])
case("gather", "2x8x2xf32", N, "2x3x2xf32")
case("scatter", "1x8x2xf32", "1x2xi32", "1x2x2xf32", "1x8x2xf32")

WINDOW = {"pad": [1, 0, 1, 1], "stride": [2, 1]}
KINDS = [("float", "f32", "f32", (Z, Z)), ("int", "i8", "i32", ("3:1xi8", "-2:1xi8"))]
for kind, x, wide, zeros in KINDS:
    sliding = dict(WINDOW, dilation=[1, 2], acc_type=wide)
    image = f"1x3x4x2x{x}"
    case(f"matmul__{kind}", f"2x2x3x{x}", f"2x3x2x{x}", *zeros, f"2x2x2x{wide}")
    case(
        f"conv2d__{kind}", image, f"2x2x2x2x{x}", f"2x{wide}", *zeros, f"1x2x4x2x{wide}", **sliding
    )
    case(
        f"depthwise_conv2d__{kind}",
        image,
        f"2x2x2x2x{x}",
        f"4x{wide}",
        *zeros,
        f"1x2x4x4x{wide}",
        **sliding,
    )
    case(
        f"conv3d__{kind}", f"1x2x2x2x1x{x}", f"2x2x1x2x1x{x}", f"1x{wide}", *zeros,
        f"1x2x2x1x2x{wide}", pad=[1, 0, 0, 0, 0, 0], stride=[1] * 3, dilation=[1] * 3,
        acc_type=wide,
    )  # fmt: skip
    for name, out, stride in [("", "1x4x2x2", [1, 1]), ("_strided", "1x5x2x2", [2, 1])]:
        case(
            f"transpose_conv2d__{kind}{name}", f"1x2x2x1x{x}", f"2x2x2x1x{x}", f"2x{wide}", *zeros,
            f"{out}x{wide}", out_pad=[1, 0, -1, 0], stride=stride, acc_type=wide,
        )  # fmt: skip
    case(f"max_pool2d__{kind}", image, f"1x2x4x2x{x}", kernel=[2, 3], **WINDOW)
    case(
        f"avg_pool2d__{kind}", image, *zeros, f"1x2x4x2x{x}", kernel=[2, 3], acc_type=wide, **WINDOW
    )
    scales = [4, 2, 3, 2], [1, 0], [3, 1]
    case(f"resize__{kind}_linear", f"1x2x2x1x{x}", *scales, f"1x4x3x1x{wide}", mode="BILINEAR")
    case(
        f"resize__{kind}_nearest", f"1x2x2x1x{x}", *scales, f"1x4x3x1x{x}", mode="NEAREST_NEIGHBOR"
    )
case("max_pool2d__ignore", "1x3x4x2xf32", "1x2x4x2xf32", kernel=[2, 3], nan_mode="IGNORE", **WINDOW)

LARGE = {}
"""At real sizes, or dynamic ones."""


def large(name, *operands, **attributes):
    LARGE[name] = one_op(name.partition("__")[0], *operands, name=name, **attributes)


SAME = {"pad": [1, 1, 1, 1], "stride": [1, 1]}
for kind, x, wide, zeros in KINDS:
    image, out, sliding = (
        f"?x56x56x64x{x}",
        f"?x56x56x128x{wide}",
        dict(SAME, dilation=[1, 1], acc_type=wide),
    )
    large(f"matmul__{kind}", f"?x?x768x{x}", f"?x768x?x{x}", *zeros, f"?x?x?x{wide}")
    large(f"conv2d__{kind}", image, f"128x3x3x64x{x}", f"128x{wide}", *zeros, out, **sliding)
    large(
        f"depthwise_conv2d__{kind}", image, f"3x3x64x2x{x}", f"128x{wide}", *zeros, out, **sliding
    )
    large(f"avg_pool2d__{kind}", image, *zeros, image, kernel=[3, 3], acc_type=wide, **SAME)
    large(
        f"resize__{kind}",
        image,
        [2, 1, 2, 1],
        [0, 0],
        [1, 1],
        f"?x112x112x64x{wide}",
        mode="BILINEAR",
    )
large(
    "conv2d__mixed",
    "1x8x8x16xf16",
    "32x3x3x16xf16",
    "32xf16",
    "0.0:1xf16",
    "0.0:1xf16",
    "1x8x8x32xf16",
    dilation=[1, 1],
    acc_type="f32",
    **SAME,
)
large(
    "conv2d__wide",
    "1x8x8x16xi16",
    "32x3x3x16xi8",
    "32xi48",
    "0:1xi16",
    Z8,
    "1x8x8x32xi48",
    dilation=[1, 1],
    acc_type="i48",
    **SAME,
)
large(
    "conv2d__dynamic",
    "1x?x?x3xf32",
    "8x3x3x3xf32",
    "8xf32",
    Z,
    Z,
    "1x?x?x8xf32",
    dilation=[1, 1],
    acc_type="f32",
    pad=[0, 1, 0, 1],
    stride=[2, 2],
)
large(
    "depthwise_conv2d__no_bias", "1x56x56x64xf32", "3x3x64x1xf32", "0.0:64xf32", Z, Z,
    "1x56x56x64xf32", dilation=[1, 1], acc_type="f32", **SAME,
)  # fmt: skip
large("max_pool2d", "?x56x56x64xi8", "?x56x56x64xi8", kernel=[3, 3], **SAME)
large("add", "?x?xf32", "?x?xf32", "?x?xf32")
large("select", "?x1xi1", "?x?xi8", "1x?xi8", "?x?xi8")
large("reduce_sum", "?x?xf32", "?x1xf32", axis=1)
large("reduce_sum__int", "?x?xi32", "1x?xi32", axis=0)
large("reduce_sum__bf16", "4x64xbf16", "4x1xbf16", axis=1)
large("concat", "?x?xf32", "?x5xf32", "?x?xf32", axis=1)
large("pad", "?x?xf32", [1, 0, 2, 1], "1xf32", "?x?xf32")
large("reshape", "?x6x8xf32", [-1, 4, 3], "?x4x3xf32")
large("reverse", "?x?xf32", "?x?xf32", axis=1)
large("slice", "?x50xf32", [1, 2], [-1, 30], "?x30xf32")
large("tile", "30x50xf32", [2, 3], "60x150xf32")
large("tile__dynamic", "?x50xf32", [2, 3], "?x150xf32")
large("gather", "?x1000x64xf32", "?x128xi32", "?x128x64xf32")
large("scatter", "4x1000x64xf32", "4x128xi32", "4x128x64xf32", "4x1000x64xf32")
large("table", "?x100xi16", "513xi16", "?x100xi32")
large(
    "rescale",
    "?x64xi32",
    "64xi32",
    "64xi8",
    Z32,
    "3:1xi8",
    "?x64xi8",
    **RESCALING | {"per_channel": True, "rounding_mode": "DOUBLE_ROUND"},
)
large("mul", "?x64xi32", "?x64xi32", "1xi8", "?x64xi32")
