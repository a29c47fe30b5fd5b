"""The `llvm` dialect's ops on values against mlir-runner."""

import math
import random

from mlir_encodings.dialects.arith.comparisons import FLOAT_PREDICATES, INTEGER_PREDICATES
from mlir_encodings.ir import F16, F32, F64, I1, IntegerType
from support.runner import assert_agrees_with_runner
from support.sweeps import Sweep, boundaries, divisible

I8, I16, I32, I64 = map(IntegerType, (8, 16, 32, 64))
FEW = [0, 1, -1, 7, 8, -128, 127]
FLOATS = [math.nan, -math.inf, -2.5, -0.0, 0.0, 0.5, 3.0]


def generic(name, operands, result, attributes=""):
    names, types = ", ".join(["%a", "%b", "%c"][: len(operands)]), ", ".join(map(str, operands))
    properties = attributes and f"<{{{attributes}}}>"
    return f'"llvm.{name}"({names}) {properties} : ({types}) -> {result}'


def add(sweep, name, operands, result, attributes="", keep=lambda *_: True, values=None):
    values = [values or boundaries(type) for type in operands]
    sweep.add(generic(name, operands, result, attributes), operands, [result], keep, values)


def add_fields(sweep, name, operands, fields, values):
    whole = f"!llvm.struct<({', '.join(map(str, fields))})>"
    for at, field in enumerate(fields):
        line = f"%s = {generic(name, operands, whole)}\nllvm.extractvalue %s[{at}] : {whole}"
        sweep.add(line, operands, [field], values=[values] * len(operands))


def test_integer_ops():
    sweep, pair = Sweep(), [I8, I8]
    signed = ["min", "max", "add.sat", "sub.sat", "shl.sat", "cmp"]
    names = ["add", "sub", "mul", "shl", "ashr", "lshr", "and", "or", "xor"]
    for name in names + [f"intr.{sign}{name}" for sign in "su" for name in signed]:
        add(sweep, name, pair, I8, values=FEW)
    for name in "sdiv", "udiv", "srem", "urem":
        add(sweep, name, pair, I8, keep=divisible(I8), values=FEW)
    for number in range(len(INTEGER_PREDICATES)):
        add(sweep, "icmp", pair, I1, f"predicate = {number} : i64", values=[0, 1, -1])
    for name in (sign + name for sign in "su" for name in ("add", "sub", "mul")):
        add_fields(sweep, f"intr.{name}.with.overflow", pair, [I8, I1], [1, -1, 2, -128, 127])
    for name in "fshl", "fshr":
        add(sweep, f"intr.{name}", [IntegerType(5)] * 3, IntegerType(5), values=[0, 5, -7, 11])
    for name in "ctpop", "bitreverse", "bswap":
        add(sweep, f"intr.{name}", [I32], I32, values=[*boundaries(I32), 0x12345678])
    for name in "ctlz", "cttz":
        add(sweep, f"intr.{name}", [I32], I32, "is_zero_poison = false")
    add(sweep, "intr.abs", [I8], I8, "is_int_min_poison = false")
    for name, result in ("sext", I64), ("zext", I64), ("trunc", I8), ("freeze", I32):
        add(sweep, name, [I32], result)
    add(sweep, "intr.expect", pair, I8, values=[0, 1])
    sweep.check()


def test_float_ops():
    sweep, pair = Sweep(), [F32, F32]
    for name in "fadd", "fsub", "fmul", "fdiv", "frem", "intr.maximum", "intr.minimum":
        add(sweep, name, pair, F32, values=FLOATS)
    for name in "maxnum", "minnum":
        add(sweep, f"intr.{name}", pair, F32, keep=lambda a, b: a != b, values=FLOATS)
    add(sweep, "intr.copysign", pair, F32, values=FLOATS[1:])
    for name in "fabs", "sqrt", "floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint":
        add(sweep, f"intr.{name}", [F32], F32)
    for name in "fma", "fmuladd":
        add(sweep, f"intr.{name}", [F32] * 3, F32, values=[-2.5, -0.0, 3.0])
    for number in range(len(FLOAT_PREDICATES)):
        add(sweep, "fcmp", pair, I1, f"predicate = {number} : i64", values=[math.nan, 0.0, 1.0])
    for mask in 3, *(1 << bit for bit in range(2, 10)), 504:
        add(sweep, "intr.is.fpclass", [F32], I1, f"bit = {mask} : i32")
    for name in "lround", "llround", "lrint", "llrint":
        add(sweep, f"intr.{name}", [F32], I64, values=[-2.5, -0.0, 0.5, 1.5, 1e10])
    for name, source, result in (
        ("fneg", F32, F32), ("fpext", F16, F64), ("fptrunc", F64, F32), ("fptosi", F32, I8),
        ("fptoui", F32, I8), ("sitofp", I32, F32), ("uitofp", I32, F32), ("bitcast", I32, F32),
    ):  # fmt: skip
        add(sweep, name, [source], result)
    mode = "roundingmode = 1 : i64, fpExceptionBehavior = 0 : i64"
    add(sweep, "intr.experimental.constrained.fptrunc", [F64], F32, mode)
    sweep.check()


def test_estimated_ops():
    sweep, some = Sweep(), [-0.75, 0.0, 0.5, 3.0]
    for name in (
        "acos", "asin", "atan", "cos", "cosh", "exp", "exp2", "log", "log10", "log2", "sin", "sinh",
        "tan", "tanh",
    ):  # fmt: skip
        add(sweep, f"intr.{name}", [F64], F64, values=some)
    for name in "atan2", "pow":
        add(sweep, f"intr.{name}", [F64, F64], F64, values=some)
    sweep.add(generic("intr.powi", [F64, I32], F64), [F64, I32], [F64], values=[some, [-3, 0, 2]])
    add_fields(sweep, "intr.sincos", [F64], [F64, F64], some)
    sweep.check(tolerance=1e-12)


def vector(count, element="i16"):
    return f"vector<{count}x{element}>"


V4, V6, F4 = vector(4), vector(6), vector(4, "f32")
PAIR = f"!llvm.struct<({V4}, {V4})>"
ROWS = f"!llvm.array<2 x {V4}>"
MIXED = "!llvm.struct<packed (i16, array<2 x f32>)>"
ON_VECTORS = [
    ("extractelement", [V4, "i1"], "i16"),
    ("insertelement", [V4, "i16", "i1"], V4),
    ("shufflevector", [V4, V4], V6, "mask = array<i32: 7, 0, -1, 3, 4, 0>"),
    ("shufflevector", [V4, V4], vector(2), "mask = array<i32: 0, 0>"),
    ("select", [vector(4, "i1"), V4, V4], V4),
    ("bitcast", [V4], "i64"),
    ("bitcast", ["i16"], vector(16, "i1")),
    ("bitcast", [vector(16, "i1")], vector(2, "i8")),
    ("bitcast", [F4], vector(8)),
    ("intr.vector.extract", [V6], vector(2), "pos = 4 : i64"),
    ("intr.vector.insert", [V6, vector(2)], V6, "pos = 2 : i64"),
    ("intr.vector.interleave2", [V4, V4], vector(8)),
    ("intr.stepvector", [], V4),
    ("intr.get.active.lane.mask", ["i16", "i16"], vector(8, "i1")),
    ("intr.matrix.transpose", [V6], V6, "rows = 2 : i32, columns = 3 : i32"),
    (
        "intr.matrix.multiply",
        [V6, vector(12)],
        vector(8),
        "lhs_rows = 2 : i32, lhs_columns = 3 : i32, rhs_columns = 4 : i32",
    ),
    *(
        (f"intr.vector.reduce.{kind}", [V4], "i16")
        for kind in ("add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax")
    ),
    *((f"intr.vector.reduce.f{x}", [F4], "f32") for x in ("min", "max", "minimum", "maximum")),
    *((f"intr.vector.reduce.f{x}", ["f32", F4], "f32") for x in ("add", "mul")),
]
LISTED = "dense<[[1, 2, 3, 4], [5, 6, 7, -8]]> : vector<2x4xi16>"
ONE_SET = f"%z = llvm.mlir.zero : {MIXED}\n%s = llvm.insertvalue %a, %z[1, 0] : {MIXED}"
LENGTH = "%n = llvm.mlir.constant(3 : i32) : i32"
PARTS = [
    (f"%s = {generic('intr.vector.deinterleave2', [vector(8)], PAIR)}", [vector(8)], PAIR, 1, V4),
    (f"%s = llvm.mlir.constant({LISTED}) : {ROWS}", [], ROWS, 1, V4),
    (ONE_SET, ["f32"], MIXED, "1, 0", "f32"),
    (ONE_SET, ["f32"], MIXED, "1, 1", "f32"),
    ('%s = llvm.mlir.constant("abc") : !llvm.array<3 x i8>', [], "!llvm.array<3 x i8>", 2, "i8"),
]  # fmt: skip


def sample(type, rng):
    count, _, element = type.removeprefix("vector<").removesuffix(">").rpartition("x")
    if count:
        return [sample(element, rng) for _ in range(int(count))]
    half = 0 if element == "f32" else 1 << int(element[1:]) - 1
    return rng.randrange(-half, half) if half else rng.randrange(1, 99) * rng.choice([0.375, -8.0])


def test_vectors_and_aggregates():
    bodies = [(f"%r = {generic(*op)}", *op[1:3]) for op in ON_VECTORS]
    bodies += [
        (f"{lines}\n%r = llvm.extractvalue %s[{at}] : {whole}", operands, result)
        for lines, operands, whole, at, result in PARTS
    ]
    for kind, type in ("add", "i16"), ("umin", "i16"), ("fadd", "f32"), ("fmax", "f32"):
        types = [type, vector(4, type), vector(4, "i1")]
        op = f'"llvm.intr.vp.reduce.{kind}"(%a, %b, %c, %n) : ({", ".join(types)}, i32) -> {type}'
        bodies.append((f"{LENGTH}\n%r = {op}", types, type))
    functions, calls, rng = [], [], random.Random(0)
    for number, (body, operands, result) in enumerate(bodies):
        parameters = ", ".join(f"%{x}: {type}" for x, type in zip("abc", operands, strict=False))
        functions += [f"func.func @f{number}({parameters}) -> {result} {{", body]
        functions += [f"return %r : {result}", "}"]
        calls += [(f"f{number}", *(sample(type, rng) for type in operands)) for _ in range(3)]
    assert_agrees_with_runner("\n".join(functions), calls)
