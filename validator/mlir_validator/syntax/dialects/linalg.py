"""The linalg dialect."""

from functools import partial

from mlir_encodings.ir import (
    AffineMap,
    Attribute,
    DialectAttribute,
    Dictionary,
    TensorType,
)
from mlir_validator.syntax.dialects import linalg_bodies as bodies
from mlir_validator.syntax.dialects.registry import FORMS, form, shaped
from mlir_validator.syntax.dialects.templates import declare, enum
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax

_TILES = (
    "?( outer_dims_perm = outer_dims_perm=integers )? inner_dims_pos = inner_dims_pos=integers "
    "inner_tiles = [%t/static_inner_tiles] into %d {} : T -> U"
)

declare("linalg.yield", "%a* {} ?( : T* )?", "a:T*")
declare("linalg.index", "dim=integer {} : T", "-> T")
declare(
    "linalg.softmax",
    "{} dimension ( dimension=integer ) ins ( %a : T ) outs ( %b : U ) ?( -> R )?",
    "a:T b:U -> R",
)
for dialect in "linalg", "tensor":
    text = f"%a ?( padding_value ( %p : P ) )? {_TILES}"
    declare(f"{dialect}.pack", text, "a:T d:U p:P t:index -> U", segments=True)
    declare(f"{dialect}.unpack", f"%a {_TILES}", "a:T d:U t:index -> U")


def traits(syntax: OpSyntax, op: Draft, iterator_type: str) -> None:
    """A dictionary, perhaps an alias, whose iterator types may be plain strings."""
    found = syntax.attribute()
    if not isinstance(found, Dictionary):
        raise syntax.invalid("expected a dictionary with indexing_maps and iterator_types")
    op.attributes.update(found.entries)
    iterators = op.attributes.get("iterator_types")
    if not isinstance(iterators, tuple):
        raise syntax.invalid("expected an array of iterator_types")

    def converted(iterator: Attribute) -> Attribute:
        if iterator in ("parallel", "reduction"):
            return DialectAttribute(iterator_type, str(iterator))
        if not isinstance(iterator, DialectAttribute):
            raise syntax.invalid(f"'{iterator}' is not an iterator type")
        return iterator

    op.attributes["iterator_types"] = tuple(map(converted, iterators))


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
    traits(syntax, op, "linalg.iterator_type")
    _operands(syntax, op)
    op.record_segments()
    if syntax.keyword("attrs"):
        syntax.expect("=")
        syntax.attributes(op)
    op.regions.append(syntax.region())
    op.results = syntax.arrow_types()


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


FORMS.update(dict.fromkeys(bodies.BODIES, _named))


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
