"""The arguments of a run, built from its inputs."""

import itertools
from dataclasses import replace

from mlir_encodings import assumptions
from mlir_encodings.errors import Unsupported
from mlir_encodings.inputs import Inputs
from mlir_encodings.ir import MemRefType, ScalarType, ShapedType, Type
from mlir_encodings.layouts import distance, strided_layout
from mlir_encodings.machine import Machine
from mlir_encodings.machine.memory import view_of
from mlir_encodings.support import signature_attributes
from mlir_encodings.terms import TRUE, Term, boolean, integer, product, total
from mlir_encodings.typing_rules import scalar_type
from mlir_encodings.values import Buffer, Data, MemRef, Place
from mlir_encodings.windows import Index, Window, delinearize, same_index
from mlir_validator.engines.problem import Parameter, Problem

_ADDRESSES = 2**62
_MOST_CHECKED = 4096
_WRITABLE = "bufferization.writable"


def size_name(name: str, axis: int) -> str:
    return f"{name}.dim{axis}"


def argument_shape(inputs: Inputs, name: str, type: Type) -> Index:
    return tuple(
        inputs.size(size_name(name, axis)) if size is None else integer(size)
        for axis, size in enumerate(type.shape if isinstance(type, ShapedType) else ())
    )


def dynamic_sizes(problem: Problem) -> list[Term]:
    """The variables that stand for the arguments' `?` dimensions, in order."""
    shapes = (argument_shape(Inputs(), p.name, p.source_type) for p in problem.parameters)
    return [size for shape in shapes for size in shape if size.kind == "variable"]


def pool_name(type: ScalarType) -> str:
    """Names the memory that arguments of one element type share when they may alias."""
    return f"{type} memory"


def is_pooled(problem: Problem, parameter: Parameter) -> bool:
    types = (parameter.source_type, parameter.target_type)
    return problem.rules.may_alias and all(isinstance(type, MemRefType) for type in types)


def bind_arguments(m: Machine, problem: Problem) -> list[Data]:
    pooled = {scalar_type(p.source_type) for p in problem.parameters if is_pooled(problem, p)}
    if len(pooled) > 1:
        message = "--may-alias is not supported for memrefs of different element types"
        raise Unsupported(message, problem.source.op.location, "--may-alias")
    return [_argument(m, problem, parameter) for parameter in problem.parameters]


def _argument(m: Machine, problem: Problem, parameter: Parameter) -> Data:
    name, type = parameter.name, parameter.source_type if m.is_source else parameter.target_type
    if not isinstance(type, ShapedType):
        return m.inputs.element(name, scalar_type(type), ())
    shape = argument_shape(m.inputs, name, type)
    if None in type.shape:
        m.assumptions.add(assumptions.SMALL_SIZES)
        m.assume(product(shape) < assumptions.SIZE_LIMIT, assumptions.SMALL_SIZES)
    contents = m.inputs.tensor(name, scalar_type(type), shape)
    if not isinstance(type, MemRefType):
        return contents
    # A tensor that bufferization made a memref is the function's to overwrite, but not to free.
    seen = isinstance(parameter.source_type, MemRefType)
    marks = signature_attributes(problem.source.op, "arg_attrs")
    writable = seen or marks.get((problem.parameters.index(parameter), _WRITABLE)) is not False
    buffer = Buffer(name, contents, (lambda _: TRUE) if seen else None, writable, freeable=seen)
    if not is_pooled(problem, parameter):
        m.assumptions.add(assumptions.NO_ALIASING)
        return _with_layout(m, view_of(m.external(name, lambda: buffer)), name, type)
    m.assumptions.add(assumptions.NO_SELF_ALIASING)
    return _in_pool(m, _with_layout(m, view_of(buffer), name, type), name, type)


def _with_layout(m: Machine, memref: MemRef, name: str, type: MemRefType) -> MemRef:
    if (layout := strided_layout(type, m.op.location)) is None:
        return memref

    def part(static: int | None, what: str, default: int) -> Term:
        if static is not None:
            return integer(static)
        m.assumptions.add(assumptions.SMALL_SIZES)
        if m.inputs.concrete and f"{name}.{what}" not in m.inputs.sizes:
            return integer(default)
        return m.inputs.size(f"{name}.{what}")

    strides = tuple(
        part(stride, f"stride{axis}", memref.strides[axis].low)
        for axis, stride in enumerate(layout.strides)
    )
    sizes, steps = [size.constant for size in memref.shape], [step.constant for step in strides]
    open_strides = None in layout.strides
    if open_strides and None not in sizes + steps and product(memref.shape).low <= _MOST_CHECKED:
        points = itertools.product(*(range(size.low) for size in memref.shape))
        addresses = [
            sum(at * step.low for at, step in zip(p, strides, strict=True)) for p in points
        ]
        m.assume(boolean(len(set(addresses)) == len(addresses)), assumptions.NO_ALIASING)
    if (span := distance(memref.shape, strides)).is_literal:
        m.faithful_if(span < _ADDRESSES, "no address space has room for an argument's strides")
    return replace(memref, offset=part(layout.offset, "offset", 0), strides=strides)


def _in_pool(m: Machine, memref: MemRef, name: str, type: MemRefType) -> MemRef:
    """`memref`, moved to an unknown address of the memory that it may share."""
    shared = pool_name(memref.element_type)
    contents = m.inputs.tensor(shared, memref.element_type, (integer(_ADDRESSES),))
    pool = m.external(shared, lambda: Buffer(shared, contents, lambda _: TRUE, is_pool=True))
    start, shape = m.inputs.size(f"{name}.address"), memref.shape

    def forward(point: Index) -> Index:
        return (start + total(a * b for a, b in zip(point, memref.strides, strict=True)),)

    def backward(index: Index) -> tuple[Term, Index]:
        position = index[0] - start
        return (position >= 0) & (position < product(shape)), delinearize(position, shape)

    def apart(points: Index) -> None:
        first, second = points[: len(shape)], points[len(shape) :]
        distinct = same_index(forward(first), forward(second)).implies(same_index(first, second))
        m.assume(distinct & (forward(first)[0] >= 0), assumptions.NO_SELF_ALIASING)

    if type.layout is not None:
        m.for_each(shape + shape, apart)
    window = Window(shape, forward, backward if type.layout is None else None)
    return replace(memref, places=(Place(pool, window),))
