"""The buffers that `memref.global` declares."""

from functools import lru_cache

from mlir_encodings.assumptions import NO_ALIASING, NO_GLOBAL_ALIASING, NO_SELF_ALIASING
from mlir_encodings.constants import constant_tensor
from mlir_encodings.ir import I1, Elements, MemRefType, Op, SymbolRef
from mlir_encodings.layouts import laid_out
from mlir_encodings.machine import Machine
from mlir_encodings.machine.memory import view_of
from mlir_encodings.symbols import definitions, is_private
from mlir_encodings.terms import TRUE
from mlir_encodings.typing_rules import scalar_type, shape_of
from mlir_encodings.values import Buffer, MemRef, choose

_ATTRIBUTES = {"sym_name", "sym_visibility", "type", "initial_value", "constant", "alignment"}


@lru_cache(maxsize=4)
def _names(module: Op) -> dict[Op, str]:
    found = definitions(module)
    return {op: str(SymbolRef(path)) for path, op in found if op.name == "memref.global"}


def _is_constant(declaration: Op) -> bool:
    return bool(declaration.attributes.get("constant"))


def shared_globals(module: Op) -> list[Op]:
    """The globals that code outside `module` can change, in the order of their names."""
    names = _names(module)
    shared = [op for op in names if not is_private(op) and not _is_constant(op)]
    return sorted(shared, key=names.__getitem__)


def _buffer(m: Machine, declaration: Op, name: str, type: MemRefType) -> Buffer:
    for attribute in declaration.attributes.keys() - _ATTRIBUTES - declaration.discardable:
        if "." not in attribute:
            raise declaration.unsupported(f"with the attribute '{attribute}'")
    contents = m.inputs.tensor(name, scalar_type(type), shape_of(type))
    initial, constant = declaration.attributes.get("initial_value"), _is_constant(declaration)
    if isinstance(initial, Elements) and constant:
        contents = constant_tensor(initial)
    elif isinstance(initial, Elements):
        # The function may be the first to run, or may find what any earlier one has left.
        written = m.inputs.element(f"{name} was written before", I1, ()).truth
        contents = choose(written, contents, constant_tensor(initial))
    elif initial not in (None, True):
        raise declaration.unsupported("with this kind of initial value")
    if not constant and m.assumptions & {NO_ALIASING, NO_SELF_ALIASING}:
        m.assumptions.add(NO_GLOBAL_ALIASING)
    alignment = declaration.attribute("alignment", int, 1)
    observed = None if constant else lambda _: TRUE
    return Buffer(name, contents, observed, writable=not constant, alignment=alignment)


def global_memref(m: Machine, declaration: Op) -> MemRef:
    name, type = _names(m.module)[declaration], declaration.attribute("type", MemRefType)
    if list(_names(m.module).values()).count(name) > 1:
        raise declaration.unsupported("with the name of a global in another unnamed module")
    return laid_out(m, view_of(m.external(name, lambda: _buffer(m, declaration, name, type))), type)


def global_name(m: Machine, declaration: Op) -> str:
    return _names(m.module)[declaration]
