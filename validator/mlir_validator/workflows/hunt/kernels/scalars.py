"""Chains of scalar ops, and affine expressions, with constants at the edges of their types."""

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.writing import Kernel, Value, Writer, width

_FLAGGED = ("addi", "subi", "muli", "shli")
INTEGER_BINARY = (
    *_FLAGGED, "andi", "ori", "xori", "shrsi", "shrui", "divsi", "divui", "remsi", "remui",
    "ceildivsi", "ceildivui", "floordivsi", "minsi", "maxsi", "minui", "maxui",
)  # fmt: skip
PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
FLOAT_BINARY = ("addf", "subf", "mulf", "divf", "maximumf", "minimumf", "maxnumf", "minnumf")
_FLOAT_EDGES = ("0.0", "-0.0", "1.0", "-1.0", "2.0", "0x7F800000", "0xFF800000", "0x7FC00000")
_PLACES = ("first", "second", "third")


def edge_of(choices: Choices, place: str, type: str) -> int:
    half = 1 << (width(type) - 1)
    return choices.pick(f"{place} constant", (0, 1, -1, 2, 3, -2, 7, half - 1, -half, half - 28))


def integers(choices: Choices) -> Kernel:
    writer, type = Writer(), "index" if choices.twist("index", 0.25) else "i8"
    constant = choices.twist("constant operands", 0.25)
    first = value = (
        writer.constant(edge_of(choices, "start", type), type)
        if constant
        else writer.argument(type)
    )
    # Folds mostly join an op to one of its own kind.
    favourite = choices.pick("favourite", (*_FLAGGED, *_FLAGGED[:3], *INTEGER_BINARY))
    flags = choices.pick("flags", (" overflow<nsw>", " overflow<nuw>"))
    flags = flags if choices.twist("overflow flags", 0.5) else ""
    for place in _PLACES:
        names = (*INTEGER_BINARY, *(favourite,) * 24, *("select", "narrowing and widening") * 4)
        if not (name := choices.one_twist(place, names, 0.8)):
            continue
        if name == "narrowing and widening":
            value = _round_trip(choices, writer, place, value)
            continue
        other = writer.constant(edge_of(choices, place, type), type)
        if choices.twist("variable operand", 0.25, place):
            other = first if choices.number(f"{place} reuse", 0, 1) else writer.argument(type)
        left, right = (
            (other, value) if choices.number(f"{place} side", 0, 3) == 0 else (value, other)
        )
        if name == "select":
            predicate = choices.pick(f"{place} predicate", PREDICATES)
            test = writer.op(f"arith.cmpi {predicate}, {left}, {right} : {type}", "i1")
            value = writer.arith("select", test, value, other)
        else:
            value = writer.arith(name, left, right, flags=flags if name in _FLAGGED else "")
    return Kernel(text=writer.function([value]))


def _round_trip(choices: Choices, writer: Writer, place: str, value: Value) -> Value:
    signed = choices.number(f"{place} signed", 0, 1)
    if value.type == "index":
        down = up = "index_cast" if signed else "index_castui"
    else:
        down, up = "trunci", "extsi" if signed else "extui"
    narrow = choices.pick(
        f"{place} width", ("i8", "i32") if value.type == "index" else ("i1", "i4")
    )
    return writer.cast(up, writer.cast(down, value, narrow), value.type)


def floats(choices: Choices) -> Kernel:
    writer = Writer()
    start = choices.pick("start", _FLOAT_EDGES)
    constant = choices.twist("constant operands", 0.4)
    value = writer.constant(start, "f32") if constant else writer.argument("f32")
    for place in _PLACES[:2]:
        if name := choices.one_twist(place, FLOAT_BINARY, 0.8):
            other = writer.constant(choices.pick(f"{place} constant", _FLOAT_EDGES), "f32")
            value = writer.arith(name, value, other)
    return Kernel(text=writer.function([value]))


def affine_expressions(choices: Choices) -> Kernel:
    """Two `affine.apply`s, the second of the first, for a pass to compose, simplify or expand."""
    writer = Writer()
    first = value = writer.argument("index")
    symbol = writer.argument("index")
    for stage in ("inner", "outer"):
        expression = "d0"
        for place in (f"{stage} {each}" for each in _PLACES[:2]):
            name = choices.one_twist(place, ("floordiv", "ceildiv", "mod", "*", "+", "-"), 0.7)
            if not name:
                continue
            operand = str(choices.number(f"{place} constant", 2, 4))
            if choices.twist("variable operand", 0.3, place):
                operand = "d1" if name in ("+", "-") else "s0"
            expression = f"({expression} {name} {operand})"
        text = (
            f"affine.apply affine_map<(d0, d1)[s0] -> ({expression})>({value}, {first})[{symbol}]"
        )
        value = writer.op(text, "index")
    return Kernel(text=writer.function([value]))
