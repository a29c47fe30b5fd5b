"""The arguments of a run, built from its inputs."""

from collections.abc import Mapping

from mlir_encodings import assumptions
from mlir_encodings.dialects.shared.layouts import (
    assume_in_memory,
    has_elements,
    spacing,
    strided_layout,
    with_open_layout,
)
from mlir_encodings.dialects.shared.support import WRITABLE, signature_attributes
from mlir_encodings.ir import INDEX, Attribute, IntegerType, MemRefType, ShapedType, Type
from mlir_encodings.machine import Machine
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.memory import view_of
from mlir_encodings.terms import TRUE, Term, all_of, fits, integer, minimum, product
from mlir_encodings.terms.elements import array
from mlir_encodings.values import Buffer, Data, Origin
from mlir_encodings.values.typing_rules import scalar_type
from mlir_encodings.values.windows import Index
from mlir_validator.checking.obligations.problem import Parameter, Problem


def size_name(name: str, axis: int) -> str:
    return f"{name}.dim{axis}"


def argument_shape(inputs: Inputs, name: str, type: Type) -> Index:
    return tuple(
        inputs.size(size_name(name, axis)) if size is None else size
        for axis, size in enumerate(inputs.extents(type) if isinstance(type, ShapedType) else ())
    )


def dynamic_sizes(problem: Problem) -> list[Term]:
    """The variables that stand for the arguments' `?` dimensions, in order, and for vscale."""
    shapes = (argument_shape(Inputs(), p.name, p.source_type) for p in problem.parameters)
    sizes = [size for shape in shapes for size in shape if size.kind == "variable"]
    return list(dict.fromkeys([Inputs().vscale] * problem.is_scalable + sizes))


def integer_arguments(problem: Problem) -> list[Term]:
    """The symbols that stand for the scalar ones, in order."""
    types = ((each.name, each.source_type) for each in problem.parameters)
    return [array(name, type, 0) for name, type in types if isinstance(type, IntegerType)]


def bind_arguments(m: Machine, problem: Problem) -> list[Data]:
    """The source's attributes say what the caller promises, to either program."""
    marks, bound = signature_attributes(problem.source.op, "arg_attrs"), dict[str, Data]()
    for position, parameter in enumerate(problem.parameters):
        own = {name: value for (at, name), value in marks.items() if at == position}
        bound[parameter.name] = _argument(m, problem, parameter, own)
    return [bound[problem.same.get(name, name)] for name in bound]


def _argument(
    m: Machine, problem: Problem, parameter: Parameter, marks: Mapping[str, Attribute]
) -> Data:
    name, type = parameter.name, parameter.source_type if m.is_source else parameter.target_type
    if not isinstance(type, MemRefType):
        m.value_arguments.add(name)
    if not isinstance(type, ShapedType):
        return m.inputs.element(name, scalar_type(type), ())
    shape = argument_shape(m.inputs, name, type)
    if None in type.shape:
        m.assumptions.add(assumptions.SMALL_SIZES)
        m.assume(product(shape) < assumptions.SIZE_LIMIT, assumptions.SMALL_SIZES)
    if m.index_type != INDEX:
        width = m.index_type.width
        # With that in their intervals, the sizes do not wrap in a descriptor.
        given, shape = shape, tuple(minimum(size, (1 << width - 1) - 1) for size in shape)
        sizes = (*given, product(shape))
        m.assume(all_of(fits(size, width) for size in sizes), assumptions.narrow_index(width))
    contents = m.inputs.tensor(name, scalar_type(type), shape)
    if not isinstance(type, MemRefType):
        return contents
    if isinstance(parameter.source_type, MemRefType):
        is_distinct, alignment = "llvm.noalias" in marks, marks.get("llvm.align")
        buffer = Buffer(name, contents, lambda _: TRUE, freeable=True, origin=Origin.ARGUMENT)
        buffer.writable = m.is_source or name not in problem.constant
        buffer.is_distinct, buffer.known_as = is_distinct, None if is_distinct else name
        buffer.alignment = alignment if isinstance(alignment, int) else 1
    else:
        # A tensor that bufferization made a memref is the function's to overwrite, not to free.
        writable = marks.get(WRITABLE) is not False
        buffer = Buffer(name, contents, None, writable, origin=Origin.BORROWED)
    if None in (layout.strides if (layout := strided_layout(type, m.op.location)) else ()):
        m.assumptions.add(assumptions.NO_SELF_ALIASING)
    memref = with_open_layout(m, view_of(m.memory.external(name, lambda: buffer)), name, type)
    if layout is not None:
        assume_in_memory(m, memref)
    if buffer.observed:
        m.memory.admit(memref)
    elif layout is not None and None not in layout.strides:
        steps = [integer(abs(stride.low)) for stride in memref.strides]
        m.approximate_unless(
            spacing(shape, steps) | ~has_elements(shape), "no tensor fits the layout"
        )
    return memref
