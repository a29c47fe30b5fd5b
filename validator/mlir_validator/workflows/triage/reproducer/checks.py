"""Code that tests, before an op runs, whether it would make poison or have UB.

Each check yields a condition and what to print if it holds.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack

from mlir_encodings.dialects.llvm.twins import twin
from mlir_encodings.dialects.shared.slices import SLICE_ATTRIBUTES
from mlir_encodings.ir import (
    DYNAMIC,
    INDEX,
    AffineBinary,
    AffineExpr,
    AffineMap,
    Dim,
    IntegerType,
    MemRefType,
    Op,
    TensorType,
    Value,
    VectorType,
)
from mlir_encodings.ir.traits import Twin
from mlir_encodings.ir.types import fixed_shape
from mlir_encodings.values.typing_rules import declared_type
from mlir_validator.workflows.triage.reproducer.code import Code, like, listed

Faults = Iterator[tuple[Value, list[str | Value]]]
Check = Callable[[Code, Op, Sequence[Value]], Faults]

_SIGNS = {"addi": " + ", "subi": " - ", "muli": " * ", "shli": " << "}
_SHIFTS = {"shli", "shrsi", "shrui"}
_DIVISIONS = {"divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"}
_DIVISIONS |= {"divs", "divu", "rems", "remu", "ceildivs", "ceildivu", "floordivs"}
_WHOLE_AT = {
    "tensor.extract_slice": 0, "tensor.insert_slice": 1, "tensor.parallel_insert_slice": 1,
    "memref.subview": 0, "tensor.extract": 0, "tensor.insert": 1, "memref.load": 0,
    "memref.store": 1, "affine.load": 0, "affine.store": 1, "vector.load": 0, "vector.store": 1,
    "affine.vector_load": 0, "affine.vector_store": 1, "vector.transfer_read": 0,
    "vector.transfer_write": 1,
}  # fmt: skip
"""The position of the operand that is accessed."""


def _short(op: Op) -> str:
    return op.name.partition(".")[2]


def _widened(code: Code, value: Value, signed: bool, width: int) -> Value:
    wide = like(value, IntegerType(width))
    if declared_type(value.type) == INDEX:
        return code.cast("arith.index_cast" if signed else "arith.index_castui", value, wide)
    return code.cast("arith.extsi" if signed else "arith.extui", value, wide)


def _arithmetic_poison(code: Code, op: Op, operands: Sequence[Value]) -> Faults:
    name, type = _short(op), declared_type(op.results[0].type)
    if name in _SHIFTS:
        yield code.compare("uge", operands[1], type.width), ["shifts by ", operands[1]]
    for flag in sorted(op.flags("overflowFlags")):
        signed, width = flag == "nsw", 2 * declared_type(operands[0].type).width + 1
        wide = [_widened(code, operand, signed, width) for operand in operands]
        exact = wide[0] if name == "trunci" else code.arith(name, *wide)
        low = -(1 << type.width - 1) if signed else 0
        outside = [
            code.compare("slt", exact, low),
            code.compare("sge", exact, low + (1 << type.width)),
        ]
        shown = [
            operand if signed or width > 64 else _widened(code, operand, False, 64)
            for operand in operands
        ]
        term = [shown[0]] if name == "trunci" else [shown[0], _SIGNS[name], shown[1]]
        yield code.either(outside), [f"breaks {flag}: ", *term, f" does not fit {type}"]
    if op.attributes.get("isExact"):
        result = code.arith(name, *operands)
        back = code.arith("shli" if name in _SHIFTS else "muli", result, operands[1])
        yield code.compare("ne", back, operands[0]), ["is not exact on ", *listed(operands)]


def _float_poison(code: Code, op: Op, operands: Sequence[Value]) -> Faults:
    flags, type = op.flags("fastmath"), operands[0].type
    names = ", ".join(operand.name for operand in operands)
    values = [*operands, code.let(f"{op.name} {names} : {type}", type)]
    if flags & {"nnan", "fast"}:
        found = [code.compare("uno", value, value, "cmpf") for value in values]
        yield code.either(found), ["breaks nnan on ", *listed(operands)]
    if flags & {"ninf", "fast"}:
        limits = [code.constant(float(sign + "inf"), type) for sign in "+-"]
        found = [code.compare("oeq", value, limit, "cmpf") for value in values for limit in limits]
        yield code.either(found), ["breaks ninf on ", *listed(operands)]


def _conversion_poison(code: Code, op: Op, operands: Sequence[Value]) -> Faults:
    [value], type = operands, declared_type(op.results[0].type)
    whole = code.let(f"math.trunc {value.name} : {value.type}", value.type)
    low = -(1 << type.width - 1) if _short(op) == "fptosi" else 0
    ends = (("ult", low), ("uge", low + (1 << type.width)))
    outside = [
        code.compare(how, whole, code.constant(end, value.type), "cmpf") for how, end in ends
    ]
    yield code.either(outside), ["converts ", value, f", which does not fit {type}"]


def _for_twins_too(find: Callable[[Op], Check | None]) -> Callable[[Op], Check | None]:
    """An op of the `llvm` dialect has the check of the op that means the same."""

    def check_of(op: Op) -> Check | None:
        if (trait := op.trait(Twin)) is None:
            return find(op)
        check = find(same := twin(op, trait.name))
        return check and (lambda code, _, operands: check(code, same, operands))

    return check_of


@_for_twins_too
def poison_check(op: Op) -> Check | None:
    if not op.name.startswith(("arith.", "math.")) or not op.operands:
        return None
    if _short(op) in ("fptosi", "fptoui"):
        return _conversion_poison
    if op.flags("overflowFlags") or op.attributes.get("isExact") or _short(op) in _SHIFTS:
        return _arithmetic_poison
    same_types = len({value.type for value in (*op.operands, *op.results)}) == 1
    return _float_poison if same_types and op.flags("fastmath") & {"nnan", "ninf", "fast"} else None


def _division(code: Code, op: Op, operands: Sequence[Value]) -> Faults:
    a, b = operands
    yield code.compare("eq", b, 0), ["divides ", a, " by zero"]
    if _short(op).endswith(("s", "si")) and isinstance(a.type, IntegerType):
        wraps = code.arith("andi", code.compare("eq", a, a.type.minimum), code.compare("eq", b, -1))
        yield wraps, ["divides ", a, " by -1"]


def _step(code: Code, op: Op, operands: Sequence[Value]) -> Faults:
    predicate = "eq" if op.attributes.get("unsignedCmp") else "sle"
    yield code.compare(predicate, operands[2], 0), ["has the step ", operands[2]]


def _basis(code: Code, op: Op, operands: Sequence[Value]) -> Faults:
    for size in operands[1:]:
        yield code.compare("sle", size, 0), ["has a basis with the size ", size]


def _divisors(code: Code, op: Op, operands: Sequence[Value]) -> Faults:
    map = op.attribute("map", AffineMap)

    def inside(expression: AffineExpr) -> Faults:
        if isinstance(expression, AffineBinary):
            yield from inside(expression.left)
            yield from inside(expression.right)
            if expression.operator not in "+-*":
                divisor = code.affine(expression.right, operands, operands[map.dims :])
                yield code.compare("sle", divisor, 0), ["divides by ", divisor]

    for result in map.results:
        yield from inside(result)


def _sizes(code: Code, whole: Value) -> list[Value]:
    return [code.size(whole, axis) for axis in range(len(getattr(whole.type, "shape", ())))]


def _outside(code: Code, index: Sequence[Value], sizes: Sequence[Value]) -> Value:
    return code.either([code.compare("uge", *pair) for pair in zip(index, sizes, strict=True)])


def _slice(code: Code, op: Op, operands: Sequence[Value]) -> Faults:
    shape, dynamic = (
        _sizes(code, operands[_WHOLE_AT[op.name]]),
        iter(operands[_WHOLE_AT[op.name] + 1 :]),
    )
    offsets, sizes, strides = (
        [next(dynamic) if n == DYNAMIC else code.constant(n) for n in op.integers(name)]
        for name in SLICE_ATTRIBUTES
    )
    negative = code.either([code.compare("slt", size, 0) for size in sizes])
    yield negative, ["has the sizes ", *listed(sizes)]
    last = [
        code.arith("addi", at, code.arith("muli", code.arith("subi", size, code.constant(1)), step))
        for at, size, step in zip(offsets, sizes, strides, strict=True)
    ]
    outside = code.either([_outside(code, offsets, shape), _outside(code, last, shape)])
    for size in sizes:
        outside = code.arith("andi", outside, code.compare("sgt", size, 0))
    yield (
        outside,
        ["reaches from ", *listed(offsets), " to ", *listed(last), " in ", *listed(shape)],
    )


def _access(code: Code, op: Op, operands: Sequence[Value]) -> Faults:
    at = _WHOLE_AT[op.name]
    shape, index = _sizes(code, operands[at]), list(operands[at + 1 :])
    if op.name.startswith("affine."):
        map = op.attribute("map", AffineMap)
        index = [code.affine(result, index, index[map.dims :]) for result in map.results]
    moved = (op.operands[0] if at else op.results[0]).type
    has_lanes = isinstance(moved, VectorType) and moved != getattr(
        operands[at].type, "element", None
    )
    lanes = (
        [n or 0 for n in fixed_shape(moved)] if isinstance(moved, VectorType) and has_lanes else ()
    )
    spans = dict(zip(reversed(range(len(shape))), reversed(lanes), strict=False))
    axes: Sequence[int] = range(len(shape))
    if op.name.startswith("vector.transfer"):
        results = op.attribute("permutation_map", AffineMap).results
        promises = zip(results, lanes, op.array("in_bounds", bool), strict=True)
        spans = {d.position: n for d, n, promised in promises if promised and isinstance(d, Dim)}
        axes = [axis for axis in axes if axis in spans or Dim(axis) not in results]
    first = index[: len(shape)]
    last = [
        code.arith("addi", start, code.constant(spans[axis] - 1)) if axis in spans else start
        for axis, start in enumerate(first)
    ]
    for point in (first, last) if spans else (first,):
        outside = _outside(code, [point[axis] for axis in axes], [shape[axis] for axis in axes])
        yield outside, ["reaches ", *listed(point), " in ", *listed(shape)]


def _structured(code: Code, op: Op, operands: Sequence[Value]) -> Faults:
    accesses = [
        (map, _sizes(code, operand))
        for operand, map in zip(operands, op.array("indexing_maps", AffineMap), strict=True)
        if isinstance(operand.type, TensorType | MemRefType)
    ]
    extents: dict[int, Value] = {}
    for map, shape in accesses:
        for result, size in zip(map.results, shape, strict=True):
            if (
                isinstance(result, Dim)
                and (other := extents.setdefault(result.position, size)) is not size
            ):
                yield code.compare("ne", size, other), ["has the extents ", other, " and ", size]
    zero, one = code.constant(0), code.constant(1)
    with ExitStack() as loops:
        point = [code.fresh(INDEX) for _ in extents]
        for axis, at in enumerate(point):
            header = f"scf.for {at.name} = {zero.name} to {extents[axis].name} step {one.name}"
            loops.enter_context(code.region(header))
        for map, shape in accesses:
            if not all(isinstance(result, Dim) for result in map.results):
                index = [code.affine(result, point, ()) for result in map.results]
                yield (
                    _outside(code, index, shape),
                    ["reaches ", *listed(index), " in ", *listed(shape)],
                )


@_for_twins_too
def ub_check(op: Op) -> Check | None:
    if op.name in _WHOLE_AT:
        is_masked = op.name.startswith("vector.transfer") and op.integers("operandSegmentSizes")[-1]
        return _slice if "static_sizes" in op.attributes else None if is_masked else _access
    if op.name.startswith(("arith.", "index.")) and _short(op) in _DIVISIONS:
        return _division
    if op.name in ("affine.apply", "affine.min", "affine.max"):
        return _divisors
    if op.name == "affine.delinearize_index" and "static_basis" in op.attributes:
        return _basis
    if op.name.startswith("linalg.") and "indexing_maps" in op.attributes:
        return _structured
    return _step if op.name == "scf.for" else None
