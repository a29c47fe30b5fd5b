"""Brings what custom forms, older releases and xDSL leave out or respell to MLIR 22's form."""

from mlir_encodings.ir import (
    DYNAMIC,
    AffineMap,
    Attribute,
    DialectAttribute,
    Op,
    ShapedType,
    Value,
)
from mlir_validator.syntax import op_names as names
from mlir_validator.syntax.op_names import names_in

_CACHED_MAPS = "linalg.memoized_indexing_maps"
_FAST = ("reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn")
_FLAGS: dict[str, tuple[str, str, tuple[str, ...]]] = {
    "overflowFlags": ("arith.overflow", ", ", ("nsw", "nuw")),
    "fastmath": ("arith.fastmath", ",", _FAST),
}


def _maps(dims: int, *operands: tuple[int, ...]) -> dict[str, Attribute]:
    return {"indexing_maps": tuple(AffineMap.projection(dims, each) for each in operands)}


_DEFAULTS: dict[str, dict[str, Attribute]] = {
    **{
        name: {"overflowFlags": DialectAttribute("arith.overflow", "none")}
        for name in names_in(names.WRAPPING, "arith.trunci")
    },
    **{
        name: {"fastmath": DialectAttribute("arith.fastmath", "none")}
        for name in names_in(
            *names.FLOAT_UNARY, *names.FLOAT_BINARY, names.FLOAT_TESTS,
            "math.fma clampf sincos fpowi", "arith.cmpf", "vector.reduction",
        )
    },
    "vector.contract": {"kind": DialectAttribute("vector.kind", "add")},
    "vector.outerproduct": {"kind": DialectAttribute("vector.kind", "add")},
    "ub.poison": {"value": DialectAttribute("ub.poison")},
    "linalg.matmul": _maps(3, (0, 2), (2, 1), (0, 1)),
    "linalg.batch_matmul": _maps(4, (0, 1, 3), (0, 3, 2), (0, 1, 2)),
    "linalg.batch_reduce_matmul": _maps(4, (0, 1, 3), (0, 3, 2), (1, 2)),
}  # fmt: skip


def upgrade(module: Op, written: str) -> None:
    """`written` is the user's text. A normaliser adds caches that it does not have."""
    keeps_caches = _CACHED_MAPS in written
    for op in module.walk():
        attributes = op.attributes
        for name in attributes.keys() & _FLAGS.keys():
            attributes[name] = _spelled_flags(op, name)
        for name, default in _DEFAULTS.get(op.name, {}).items():
            attributes.setdefault(name, default)
        if not keeps_caches:
            attributes.pop(_CACHED_MAPS, None)
        if "operand_segment_sizes" in attributes:
            attributes.setdefault("operandSegmentSizes", attributes.pop("operand_segment_sizes"))
        if op.name == "linalg.map":
            _add_output_argument(op)
        elif op.name == "linalg.unpack" and "operandSegmentSizes" in attributes:
            # Later releases add a group of operands, which is empty in all that MLIR 22 can say.
            if len(op.operands) == 2 + op.integers("static_inner_tiles").count(DYNAMIC):
                del attributes["operandSegmentSizes"]
        elif op.name == "affine.delinearize_index":
            attributes.setdefault("static_basis", (DYNAMIC,) * (len(op.operands) - 1))
        elif op.name in ("vector.transfer_read", "vector.transfer_write"):
            rank = len(op.attribute("permutation_map", AffineMap).results)
            attributes.setdefault("in_bounds", (False,) * rank)


def _spelled_flags(op: Op, name: str) -> Attribute:
    kind, separator, members = _FLAGS[name]
    found = op.attributes[name]
    if not isinstance(found, DialectAttribute) or found.name != kind or found.body == "none":
        return found
    flags = op.flags(name)
    if name == "fastmath" and (flags >= set(members) or "fast" in flags):
        flags, members = flags - set(members) | {"fast"}, ("fast",)
    if unknown := flags - set(members):
        raise op.invalid(f"has the unknown flag '{min(unknown)}'")
    return DialectAttribute(kind, separator.join(filter(flags.__contains__, members)) or "none")


def _add_output_argument(op: Op) -> None:
    body = op.body()
    if len(body.arguments) == len(op.operands) - 1 and isinstance(
        output := op.operands[-1].type, ShapedType
    ):
        body.arguments += (Value("%out", output.element),)
