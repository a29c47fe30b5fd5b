"""The linalg dialect."""

from collections.abc import Sequence
from functools import partial

from mlir_encodings.ir import DYNAMIC, AffineMap, Dim, Op, ShapedType, TensorType, Type, Value
from mlir_encodings.ir.types import least_shape
from mlir_validator.syntax.dialects import linalg_bodies as bodies
from mlir_validator.syntax.dialects.regions import iterator_dictionary
from mlir_validator.syntax.dialects.registry import (
    defaults,
    form,
    is_misread_by_xdsl,
    upgrader,
    verifier,
)
from mlir_validator.syntax.dialects.rules import check_same, check_yields, element_of, types_of
from mlir_validator.syntax.dialects.shaped import declare_packing
from mlir_validator.syntax.dialects.templates import declare, enum, shaped
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax

declare("linalg.yield", "%a* {} ?( : T* )?", "a:T*")
declare("linalg.index", "dim=integer {} : T", "-> T")
declare(
    "linalg.softmax",
    "{} dimension ( dimension=integer ) ins ( %a : T ) outs ( %b : U ) ?( -> R )?",
    "a:T b:U -> R",
)
declare_packing("linalg")
is_misread_by_xdsl("linalg.generic reduce", *bodies.BODIES)(True)
for name, loops, operands in (
    ("matmul", 3, [(0, 2), (2, 1), (0, 1)]),
    ("batch_matmul", 4, [(0, 1, 3), (0, 3, 2), (0, 1, 2)]),
    ("batch_reduce_matmul", 4, [(0, 1, 3), (0, 3, 2), (1, 2)]),
):
    maps = tuple(AffineMap.projection(loops, dims) for dims in operands)
    defaults(f"linalg.{name}", indexing_maps=maps)


def _operands(syntax: OpSyntax, op: Draft) -> None:
    if syntax.accept("<"):
        syntax.attributes(op)
        syntax.expect(">")
    syntax.attributes(op)
    for keyword in "ins", "outs":
        op.groups.append([])
        if syntax.keyword(keyword):
            syntax.expect("(")
            op.groups[-1] = syntax.typed_uses()
            syntax.expect(")")


@form("linalg.generic")
def _generic(syntax: OpSyntax, op: Draft) -> None:
    iterator_dictionary(syntax, op, "linalg.iterator_type")
    _operands(syntax, op)
    op.record_segments()
    if syntax.keyword("attrs"):
        syntax.expect("=")
        syntax.attributes(op)
    op.regions.append(syntax.region())
    op.results = syntax.arrow_types()


@form(*bodies.BODIES)
def _named(syntax: OpSyntax, op: Draft) -> None:
    if op.name == "linalg.elementwise":
        syntax.expect("kind", "=")
        op.attributes["kind"] = enum(syntax, "linalg.elementwise_kind")
    if syntax.keyword("indexing_maps"):
        syntax.expect("=")
        op.attributes["indexing_maps"] = syntax.attribute()
    _operands(syntax, op)
    op.record_segments()
    syntax.attributes(op)
    op.results = syntax.arrow_types()
    if op.name == "linalg.elementwise" and op.groups[1]:
        rank = len(shaped(syntax, op.groups[1][0][1]).shape)
        identities = (AffineMap.projection(rank, range(rank)),) * sum(map(len, op.groups))
        op.attributes.setdefault("indexing_maps", identities)
    op.finish = bodies.add_named_body


def _destination_style(syntax: OpSyntax, op: Draft, list_name: str | None) -> None:
    _operands(syntax, op)
    op.results = [type for _, type in op.groups[1] if isinstance(type, TensorType)]
    if list_name:
        syntax.expect(list_name, "=")
        syntax.set(op, list_name, syntax.integers())
    syntax.attributes(op)


@form("linalg.transpose broadcast")
def _rearrange(syntax: OpSyntax, op: Draft) -> None:
    _destination_style(syntax, op, "permutation" if op.name == "linalg.transpose" else "dimensions")
    op.finish = bodies.add_identity_body


@form("linalg.map reduce")
def _with_payload(syntax: OpSyntax, op: Draft) -> None:
    payload = None
    if syntax.accept("{"):
        payload = Draft(syntax.name())
        syntax.attributes(payload)
        syntax.expect("}")
    _destination_style(syntax, op, "dimensions" if op.name == "linalg.reduce" else None)
    if payload:
        op.finish = partial(bodies.add_payload_body, payload.name, payload.attributes)
    else:
        op.regions.append(syntax.region(syntax.listed("()", syntax.argument)))


@upgrader("linalg.map")
def _add_output_argument(op: Op) -> None:
    body = op.body()
    if len(body.arguments) == len(op.operands) - 1 and isinstance(
        output := op.operands[-1].type, ShapedType
    ):
        body.arguments += (Value("%out", output.element),)


@upgrader("linalg.unpack")
def _drop_empty_group(op: Op) -> None:
    """Later releases add a group of operands, which is empty in all that MLIR 22 can say."""
    if len(op.operands) == 2 + op.integers("static_inner_tiles", ()).count(DYNAMIC):
        op.attributes.pop("operandSegmentSizes", None)


@verifier("linalg.*")
def _structured(op: Op) -> None:
    if not op.regions:
        return
    types = types_of(op.operands)
    check_same(
        op, "has the block arguments", types_of(op.body().arguments), list(map(element_of, types))
    )
    if "operandSegmentSizes" in op.attributes:
        outputs = op.segments(types, 2)[1]
    else:
        outputs = types[len(types) // 2 :] if op.name == "linalg.reduce" else types[-1:]
    check_yields(op, list(map(element_of, outputs)))
    check_same(op, "gives", types_of(op.results), [t for t in outputs if isinstance(t, TensorType)])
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
        shape = least_shape(type) if isinstance(type, ShapedType) else ()
        if len(shape) != len(map.results):
            raise op.invalid(f"has an indexing map that does not fit the rank of {type}")
        for result, size in zip(map.results, shape, strict=True):
            if isinstance(result, Dim) and size and extents.setdefault(result, size) != size:
                raise op.invalid(f"has operands whose sizes differ along {result}")
