"""The functions of the C library, and of MLIR's, that lowered memrefs call."""

from collections.abc import Callable, Sequence

from mlir_encodings.dialects.llvm.memory.accesses import load_value
from mlir_encodings.dialects.llvm.memory.addresses import is_multiple
from mlir_encodings.dialects.llvm.memory.allocating import MALLOC_ALIGNMENT, allocate, free, size_in
from mlir_encodings.dialects.llvm.memory.cells import after, load_scalar
from mlir_encodings.dialects.llvm.memory.data_layout import I64, size_of
from mlir_encodings.dialects.llvm.memory.descriptors import view_at
from mlir_encodings.dialects.shared.buffers import copy_into
from mlir_encodings.dialects.shared.descriptor_types import MOST_AXES, POINTER, descriptor_type
from mlir_encodings.ir import FunctionType, IntegerType, Op, StructType
from mlir_encodings.ir.rewriting import mapped
from mlir_encodings.ir.symbols import is_declaration, name_of, symbol_table
from mlir_encodings.ir.traits import Unreachable
from mlir_encodings.ir.uses import block_of
from mlir_encodings.machine import Machine
from mlir_encodings.machine.semantics import INDEX_WIDTH
from mlir_encodings.terms import FALSE, Term, all_of, boolean
from mlir_encodings.values import Data, MemRef, Scalar
from mlir_encodings.values.aggregates import fields_of, leaves
from mlir_encodings.values.pointers import Pointer, as_pointer
from mlir_encodings.values.windows import Index

Meaning = Callable[..., Sequence[Data] | None]
_LONGEST_TEXT = 4096


def _malloc(m: Machine, size: Scalar) -> list[Data]:
    return [allocate(m, size_in(m, size), MALLOC_ALIGNMENT, on_heap=True)]


def _aligned_alloc(m: Machine, alignment: Scalar, size: Scalar) -> list[Data]:
    bytes, count = size_in(m, size), size_in(m, alignment).constant or 0
    if count.bit_count() != 1:
        m.approximate_unless(FALSE, "an alignment may be no power of two")
        return [Pointer.poisoned()]
    m.approximate_unless(is_multiple(bytes, count), "a size may be no multiple of its alignment")
    return [allocate(m, bytes, count, on_heap=True)]


def _unranked(
    m: Machine, pointer: Pointer, size: Term, how: str, shape: Index | None
) -> MemRef | None:
    """The memref whose rank and descriptor are at `pointer`, under `shape` if that is given."""
    index = IntegerType(m.index_type.width)
    count, inner = fields_of(load_value(m, pointer, StructType((index, POINTER))))
    if (rank := m.index(count, "a rank").constant) is None or not 0 <= rank <= MOST_AXES:
        return None
    _, base, *fields = leaves(
        load_value(m, as_pointer(inner), descriptor_type(POINTER, index, rank))
    )
    offset, *numbers = m.indices(fields, "a part of a descriptor")
    aligned, shape = as_pointer(base), tuple(numbers[:rank]) if shape is None else shape
    cells = {aim.allocation.home.element_type for aim in aligned.aims if aim.allocation}
    if len(shape) != rank or len(cells) != 1 or size.constant != size_of(cell := cells.pop()):
        return None
    m.require(~aligned.poison, "the address is poison")
    m.approximate_unless(all_of(each >= 0 for each in shape), "a size may be negative")
    return view_at(m, aligned, cell, offset, shape, tuple(numbers[rank:]), how)


def _copy(m: Machine, size: Scalar, source: Pointer, target: Pointer) -> None:
    given = _unranked(m, source, m.index(size, "a size"), "read", None)
    to = given and _unranked(m, target, size.signed, "written", given.shape)
    if given is None or to is None:
        m.approximate_unless(FALSE, "the rank or the element type of a copy is not known")
    else:
        copy_into(m, given, to)


def _print_text(m: Machine, text: Pointer) -> None:
    letters = bytearray()
    while letter := load_scalar(m, after(text, len(letters)), IntegerType(8)).unsigned.constant:
        m.spend()
        letters.append(letter)
    m.approximate_unless(boolean(letter == 0 and letters.isascii()), "a text is not known")
    m.effect(f"printing {letters.decode('latin-1')!r}", ())


def _abort(m: Machine) -> None:
    m.require(FALSE, "the program aborts")


def _report(m: Machine, text: Pointer) -> None:
    """It is what a failed assertion prints before it aborts."""
    if not block_of(m.calls[-1], m.op).ops[-1].has(Unreachable):
        m.approximate_unless(FALSE, "the target prints what the source does not")
    m.require(FALSE, "an assertion fails")


_OF_MEMORY: dict[str, tuple[FunctionType, Meaning]] = {
    "malloc": (FunctionType((I64,), (POINTER,)), _malloc),
    "aligned_alloc": (FunctionType((I64, I64), (POINTER,)), _aligned_alloc),
    "free": (FunctionType((POINTER,), ()), free),
    "memrefCopy": (FunctionType((I64, POINTER, POINTER), ()), _copy),
}
_OF_MEMORY |= {
    f"_mlir_memref_to_llvm_{name}": _OF_MEMORY[own]
    for name, own in (("alloc", "malloc"), ("aligned_alloc", "aligned_alloc"), ("free", "free"))
}
_NEW_IN_THE_TARGET: dict[str, tuple[FunctionType, Meaning]] = {
    "abort": (FunctionType((), ()), _abort),
    "puts": (FunctionType((POINTER,), ()), _report),
    "printString": (FunctionType((POINTER,), ()), _print_text),
}
"""If the source calls one of these by name, it is a call like any other."""


def meaning_of(declaration: Op, source: Op) -> Meaning | None:
    name, declared = name_of(declaration), symbol_table(source).declarations
    is_new = (name,) not in declared
    type, meaning = (
        _OF_MEMORY.get(name) or (_NEW_IN_THE_TARGET.get(name) if is_new else None) or (None, None)
    )
    # Lowering declares sizes as whatever it has made of `index`.
    size = IntegerType(source.attribute(INDEX_WIDTH, int, I64.width))
    own = mapped(declaration.attributes.get("function_type", ()), lambda x: I64 if x == size else x)
    return meaning if is_declaration(declaration) and type == own else None
