"""The typing rules of common ops, for texts that no mlir-opt has verified."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from mlir_encodings.ir import (
    DYNAMIC,
    INDEX,
    AffineMap,
    Dim,
    FloatType,
    FunctionType,
    IntegerType,
    Op,
    OpaqueType,
    Region,
    ShapedType,
    SymbolRef,
    TensorType,
    Type,
    Value,
)
from mlir_validator.syntax import op_names as names
from mlir_validator.syntax.op_names import names_in

Rule = Callable[[Op], None]
_RULES: dict[str, Rule] = {}


def check_types(op: Op, symbols: Mapping[str, Op]) -> None:
    if op.name == "func.call":
        _call(op, symbols)
    elif op.name in _RULES:
        _RULES[op.name](op)
    elif op.name.startswith("linalg.") and op.regions:
        _structured(op)


def _rule(*families: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _RULES.update(dict.fromkeys(names_in(*families), rule))
        return rule

    return register


def _types(values: Iterable[Value]) -> list[Type]:
    return [value.type for value in values]


def _element(type: Type) -> Type:
    return type.element if isinstance(type, ShapedType) else type


def _same(op: Op, verb: str, found: Sequence[Type], wanted: Sequence[Type]) -> None:
    if list(found) != list(wanted):
        found_text, wanted_text = (", ".join(map(str, side)) for side in (found, wanted))
        raise op.invalid(f"{verb} ({found_text}), but ({wanted_text}) is needed")


def _yields(regions: Iterable[Region], terminator: str, wanted: Sequence[Type]) -> None:
    for block in (block for region in regions for block in region):
        if block.ops and block.ops[-1].name == terminator:
            _same(block.ops[-1], "gives", _types(block.ops[-1].operands), wanted)


def _uniform(op: Op, kind: type[Type]) -> None:
    types = _types(op.operands + op.results)
    if len(op.results) != 1 or any(type != types[0] for type in types):
        raise op.invalid("needs one type for all its operands and its result")
    element = _element(types[0])
    if not isinstance(element, kind | OpaqueType) or getattr(element, "prefix", "") in ("si", "ui"):
        raise op.invalid(f"cannot work on {types[0]}")


_rule(names.WRAPPING, names.EXACT, names.INTEGER_BINARY)(lambda op: _uniform(op, IntegerType))
_rule(*names.FLOAT_UNARY, *names.FLOAT_BINARY)(lambda op: _uniform(op, FloatType))


@_rule("arith.extsi extui extf trunci truncf")
def _resize(op: Op) -> None:
    sides = [_element(type) for type in _types(op.operands + op.results)]
    if any(isinstance(side, OpaqueType) for side in sides):
        return
    kind = FloatType if op.name.endswith("f") else IntegerType
    widths = [side.width for side in sides if isinstance(side, kind) and side != INDEX]
    if "trunc" in op.name:
        widths.reverse()
    if len(widths) != 2 or widths[0] >= widths[1]:
        raise op.invalid(f"cannot convert {' to '.join(map(str, sides))}")


@_rule("func.func")
def _function(op: Op) -> None:
    op.attribute("sym_name", str)
    signature = op.attribute("function_type", FunctionType)
    if op.regions and op.regions[0]:
        _same(op, "takes", _types(op.regions[0][0].arguments), signature.inputs)
    _yields(op.regions, "func.return", signature.results)


def _call(op: Op, symbols: Mapping[str, Op]) -> None:
    reference = op.attribute("callee", SymbolRef)
    if reference.path[0] not in symbols:
        raise op.invalid(f"calls '{reference}', which is not defined")
    signature = symbols[reference.path[0]].attribute("function_type", FunctionType)
    _same(op, "passes", _types(op.operands), signature.inputs)
    _same(op, "gives", _types(op.results), signature.results)


@_rule("scf.for if index_switch execute_region", "affine.for if parallel")
def _control(op: Op) -> None:
    _yields(op.regions, f"{op.name.partition('.')[0]}.yield", _types(op.results))
    if op.name.endswith(".if") and op.results and not (op.regions and op.regions[-1]):
        raise op.invalid("needs an else region, since it has results")


@_rule("tensor.pad generate")
def _generated(op: Op) -> None:
    _yields(op.regions, "tensor.yield", [_element(type) for type in _types(op.results)])


@_rule("tensor.extract insert", "memref.load store")
def _indexed(op: Op) -> None:
    base, *indices = _types(op.operands[op.name.endswith(("insert", "store")) :]) or [INDEX]
    if isinstance(base, ShapedType):
        _same(op, "has the indices", indices, [INDEX] * len(base.shape))


@_rule("affine.load store vector_load vector_store")
def _subscripted(op: Op) -> None:
    base, *_ = _types(op.operands[op.name.endswith("store") :]) or [INDEX]
    if isinstance(base, ShapedType) and len(op.attribute("map", AffineMap).results) != len(
        base.shape
    ):
        raise op.invalid(f"needs a subscript for each dimension of {base}")


@_rule("tensor.empty")
def _empty(op: Op) -> None:
    for type in _types(op.results):
        if isinstance(type, TensorType):
            _same(op, "has the sizes", _types(op.operands), [INDEX] * type.shape.count(None))


@_rule("tensor.extract_slice insert_slice parallel_insert_slice", "memref.subview")
def _slice(op: Op) -> None:
    sides = _types(op.operands[:2] if "insert" in op.name else op.results + op.operands[:1])
    if len(sides) != 2 or not isinstance(part := sides[0], ShapedType):
        return
    whole = sides[1]
    lists = [op.integers(f"static_{name}") for name in ("offsets", "sizes", "strides")]
    if not isinstance(whole, ShapedType) or any(len(each) != len(whole.shape) for each in lists):
        raise op.invalid(f"needs an offset, a size and a stride for each dimension of {whole}")
    sizes = [None if size == DYNAMIC else size for size in lists[1]]
    kept = [[size for size in shape if size != 1] for shape in (sizes, part.shape)]
    if kept[0] != kept[1] or len(part.shape) > len(sizes) or part.element != whole.element:
        raise op.invalid(f"has sizes that do not fit {part}")
    for offset, size, stride, extent in zip(*lists, whole.shape, strict=True):
        if extent is None or offset == DYNAMIC:
            continue
        last = offset if DYNAMIC in (size, stride) else offset + (size - 1) * stride
        if max(offset, last) >= extent:
            raise op.invalid(f"has a slice that runs out of the bounds of {whole}")


def _structured(op: Op) -> None:
    types = _types(op.operands)
    _same(op, "has the block arguments", _types(op.body().arguments), list(map(_element, types)))
    if "operandSegmentSizes" in op.attributes:
        outputs = op.segments(types, 2)[1]
    else:
        outputs = types[len(types) // 2 :] if op.name == "linalg.reduce" else types[-1:]
    _yields(op.regions, "linalg.yield", list(map(_element, outputs)))
    _same(op, "gives", _types(op.results), [t for t in outputs if isinstance(t, TensorType)])
    if "indexing_maps" in op.attributes:
        _fit_shapes(op, op.array("indexing_maps", AffineMap), types)


def _fit_shapes(op: Op, maps: Sequence[AffineMap], types: Sequence[Type]) -> None:
    if len(maps) != len(types):
        raise op.invalid("needs an indexing map for each operand")
    iterators = op.attributes.get("iterator_types")
    if isinstance(iterators, tuple) and any(map.dims != len(iterators) for map in maps):
        raise op.invalid("needs indexing maps with a dimension for each iterator")
    extents: dict[Dim, int] = {}
    for map, type in zip(maps, types, strict=True):
        shape = type.shape if isinstance(type, ShapedType) else ()
        if len(shape) != len(map.results):
            raise op.invalid(f"has an indexing map that does not fit the rank of {type}")
        for result, size in zip(map.results, shape, strict=True):
            if isinstance(result, Dim) and size and extents.setdefault(result, size) != size:
                raise op.invalid(f"has operands whose sizes differ along {result}")
