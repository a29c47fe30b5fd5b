"""Our IR as text, in MLIR 22's generic form, with exact constants and affine maps as written."""

import math
import re
from collections import ChainMap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from mlir_encodings.ir import (
    Attribute,
    Block,
    ComplexType,
    DialectAttribute,
    Dictionary,
    Elements,
    FloatBits,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    Op,
    OpaqueType,
    Region,
    SymbolRef,
    TensorType,
    Type,
    Value,
)
from mlir_encodings.ir.attributes import DenseArray, Unit
from mlir_encodings.ir.types import least_shape
from mlir_encodings.registry import encoding_of
from mlir_encodings.terms import ieee
from mlir_validator.syntax.grammar.constants import float_bits, printed_integer

VERBATIM = "builtin.verbatim"
"""Names a `DialectAttribute` whose body is the whole text of an attribute that has no class."""
# What was not read in generic form has one `True` for `true` and `unit`, and no type for its
# integers. The attribute's name tells what MLIR expects.
_BOOLEANS = {"value", "nontemporal", "inclusive", "isWrite", "isDataCache"}
_BOOLEANS |= {"bufferization.writable", "round", "double_round", "scale32", "per_channel"}
_BOOLEANS |= {"input_unsigned", "output_unsigned", "local_bound"}
_LISTS = {"steps", "reductions", "reassociation", "in_bounds", "iterator_types", "indexing_maps"}
_LISTS |= {"offsets", "sizes", "strides", "mapping", "arg_attrs", "res_attrs"}
_INTEGER_TYPES = {
    "step": "index", "value": "index", "alignment": "i32", "roundingmode": "i32",
    "operandSegmentSizes": "i32", "resultSegmentSizes": "i32", "case_operand_segments": "i32",
    "branch_weights": "i32", "ind_addr_buf_dim_positions": "i32", "perms": "i32",
    "multiplier": "i32", "shift": "i8", "rawConstantIndices": "i32", "op_bundle_sizes": "i32",
    "llvm.mask": "i32",
}  # fmt: skip
"""By an attribute's name, with its op's dialect where dialects differ."""
_SPACED_ENUMS = {"index.cmp_predicate"}
_RESPELLED = {"arith", "linalg", "vector"}
"""xDSL writes some of their enums as `#vector<kind add>`, which MLIR does not read."""
_BARE_NAME = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
_MOST_LISTED = 256


def print_op(op: Op, name_locations: bool = False) -> str:
    """With `name_locations`, each value's name is its `loc`, from which a tool can name it."""
    return "".join(f"{line}\n" for line in _Printer(name_locations).lines([op], ""))


def quoted(text: str) -> str:
    data = text.encode(errors="replace")
    escaped = (chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:02X}" for b in data)
    return f'"{"".join(escaped)}"'


def _key(name: str) -> str:
    return name if _BARE_NAME.fullmatch(name) else quoted(name)


def scalar_text(bits: int, type: Type) -> str:
    """The shortest literal that has these bits."""
    if isinstance(type, ComplexType):
        halves = divmod(bits, 1 << type.part.width)[::-1]
        return f"({','.join(scalar_text(half, type.part) for half in halves)})"
    if isinstance(type, IntegerType):
        return str(printed_integer(bits, type)).lower()
    assert isinstance(type, FloatType)
    number = ieee.from_bits(type, bits)
    if not math.isfinite(number):
        return f"0x{bits:X}"
    rounded = (float(f"{number:.{digits}e}") for digits in count())
    text = repr(next(each for each in rounded if float_bits(each, type) == bits))
    return text if "." in text else text.replace("e", ".0e")


def _nested(items: Sequence[str], shape: Sequence[int]) -> str:
    for size in reversed(shape):
        items = [f"[{', '.join(items[at : at + size])}]" for at in range(0, len(items), size)]
    return "".join(items)


def _elements_text(constant: Elements) -> str:
    type, values = constant.type.element, constant.values
    shape, width = [size or 0 for size in least_shape(constant.type)], getattr(type, "width", 0)
    if constant.exceptions:
        strides = [(math.prod(shape[axis + 1 :]), size) for axis, size in enumerate(shape)]
        indices = [[at // step % size for step, size in strides] for at, _ in constant.exceptions]
        entries = ", ".join(scalar_text(bits, type) for _, bits in constant.exceptions)
        return f"sparse<{indices}, [{entries}]>"
    if len(values) > _MOST_LISTED and width % 8 == 0:
        return f'dense<"0x{b"".join(x.to_bytes(width // 8, "little") for x in values).hex()}">'
    items = [scalar_text(bits, type) for bits in values]
    return f"dense<{_nested(items, shape if len(items) > 1 else ())}>"


def _entries_text(
    entries: Iterable[tuple[str, Attribute]],
    result: Type | None = None,
    is_exact: bool = False,
    dialect: str = "",
) -> str:
    def typed_as(name: str) -> str:
        return full if (full := f"{dialect}.{name}") in _INTEGER_TYPES else name

    texts = (
        _key(name)
        if isinstance(value, Unit) or (value is True and not is_exact and name not in _BOOLEANS)
        else f"{_key(name)} = {attribute_text(value, typed_as(name), result)}"
        for name, value in sorted(entries, key=lambda entry: entry[0])
    )
    return f"{{{', '.join(texts)}}}"


def _types_text(types: Iterable[Type]) -> str:
    return f"({', '.join(map(attribute_text, types))})"


def attribute_text(attribute: Attribute, name: str = "", result: Type | None = None) -> str:
    """An attribute or a type. `name` and `result` are its key and the type of its op's result."""

    def inside(part: Attribute | None) -> OpaqueType | None:
        return None if part is None else OpaqueType(attribute_text(part))

    match attribute:
        case Unit():
            return "unit"
        case DenseArray():
            literals = (attribute_text(entry).partition(" : ")[0] for entry in attribute)
            return f"array<{attribute.type}{': ' * bool(attribute)}{', '.join(literals)}>"
        case bool():
            return str(attribute).lower()
        case int():
            type = str(getattr(attribute, "type", _INTEGER_TYPES.get(name, "i64")))
            return f"{attribute:d}" + f" : {type}" * (type != "i64")
        case str():
            return quoted(attribute)
        case tuple() if name not in _LISTS and all(x.__class__ is int for x in attribute):
            numbers = ", ".join(map(str, attribute))
            return f"array<{_INTEGER_TYPES.get(name, 'i64')}{numbers and ': '}{numbers}>"
        case tuple():
            return f"[{', '.join(attribute_text(entry, name) for entry in attribute)}]"
        case FloatBits():
            return f"{scalar_text(attribute.bits, attribute.type)} : {attribute.type}"
        case Elements():
            return f"{_elements_text(attribute)} : {attribute_text(attribute.type)}"
        case SymbolRef():
            return "::".join(f"@{_key(part)}" for part in attribute.path)
        case Dictionary():
            return _entries_text(attribute.entries)
        case DialectAttribute():
            return _dialect_text(attribute, result)
        case FunctionType(is_llvm=True):
            return str(attribute)
        case FunctionType(inputs, [only]) if not isinstance(only, FunctionType):
            return f"{_types_text(inputs)} -> {attribute_text(only)}"
        case FunctionType():
            return f"{_types_text(attribute.inputs)} -> {_types_text(attribute.results)}"
        case TensorType():
            return str(replace(attribute, encoding=inside(attribute.encoding)))
        case MemRefType():
            return str(replace(attribute, space=inside(attribute.space)))
    return str(attribute)


def _dialect_text(attribute: DialectAttribute, result: Type | None) -> str:
    """The reader also keeps in this class the builtin constants that it has no model of."""
    name, body = attribute.name, attribute.body
    if name in ("dense", "sparse", "dense_resource"):
        contents, _, type = body.partition(" : ")
        return f"{name}<{contents}> : {type or result}"
    dialect = name.partition(".")[0]
    is_spaced = attribute.written == f"#{dialect}<>" and dialect not in _RESPELLED
    if name in _SPACED_ENUMS or (is_spaced and "." in name):
        return f"#{name.replace('.', '<', 1)} {body}>"
    if not body and attribute.written == f"#{name}<>":
        return attribute.written
    return body if name == VERBATIM else str(attribute)


class _Printer:
    def __init__(self, name_locations: bool) -> None:
        self._name_locations = name_locations
        self._names: dict[Value | Block, str] = {}
        self._taken: ChainMap[str, None] = ChainMap()
        """The names of the regions that are open."""

    def lines(self, ops: Sequence[Op], indent: str) -> Iterator[str]:
        for op in ops:
            self._name(op.results)
            names = [self._names[result] for result in op.results]
            if names and "#" in names[0]:
                names = [f"{names[0].partition('#')[0]}:{len(names)}"]
            operands = ", ".join(self._names.get(value, value.name) for value in op.operands)
            line = f"{indent}{', '.join(names)}{' = ' * bool(names)}{quoted(op.name)}({operands})"
            if op.successors:
                line += f"[{', '.join(self._names[block] for block in op.successors)}]"
            own = [entry for entry in op.attributes.items() if entry[0] not in op.discardable]
            others = [entry for entry in op.attributes.items() if entry[0] in op.discardable]
            result = op.results[0].type if op.results else None
            is_exact = encoding_of(op.name) is None
            dialect = op.name.partition(".")[0]
            line += f" <{_entries_text(own, result, is_exact, dialect)}>" if own else ""
            for position, region in enumerate(op.regions):
                yield line + (", {" if position else " ({")
                yield from self._region(region, indent)
                line = f"{indent}}}" + ")" * (position == len(op.regions) - 1)
            line += f" {_entries_text(others, result, is_exact)}" if others else ""
            inputs, results = (tuple(x.type for x in side) for side in (op.operands, op.results))
            location = self._location(op.results[0]) if op.results else ""
            yield f"{line} : {attribute_text(FunctionType(inputs, results))}{location}"

    def _region(self, region: Region, indent: str) -> Iterator[str]:
        self._taken = self._taken.new_child()
        # A block may use what a later one defines.
        for position, block in enumerate(region):
            self._names[block] = f"^bb{position}"
            for values in (*([x] for x in block.arguments), *(op.results for op in block.ops)):
                self._name(values)
        for block in region:
            arguments = ", ".join(
                f"{self._names[value]}: {attribute_text(value.type)}{self._location(value)}"
                for value in block.arguments
            )
            if arguments or block is not region[0] or not block.ops:
                yield f"{indent}{self._names[block]}{arguments and f'({arguments})'}:"
            yield from self.lines(block.ops, f"{indent}  ")
        self._taken = self._taken.parents

    def _name(self, values: Sequence[Value]) -> None:
        """Keeps each name that is free. The results of one op may share theirs, as `%r#0`."""
        if not values or values[0] in self._names:
            return
        stems = [value.name.partition("#")[0] for value in values]
        if len(values) > 1 and len(set(stems)) == 1:
            shared = self._free(stems[0])
            self._names |= {value: f"{shared}#{at}" for at, value in enumerate(values)}
        else:
            self._names |= zip(values, map(self._free, stems), strict=True)

    def _free(self, name: str) -> str:
        stem, numbers = "%" if name[1:].isdigit() else f"{name}_", count(1)
        while name in self._taken:
            name = f"{stem}{len(self._names) * (stem == '%') + next(numbers)}"
        self._taken[name] = None
        return name

    def _location(self, value: Value) -> str:
        name = self._names[value][1:].partition("#")[0]
        return f" loc({quoted(name)})" if self._name_locations and not name.isdigit() else ""
