"""The buffers that `memref.global` declares."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from mlir_encodings.dialects.shared.buffer_uses import Uses, uses_of
from mlir_encodings.dialects.shared.constants import constant_tensor
from mlir_encodings.dialects.shared.layouts import laid_out
from mlir_encodings.dialects.shared.nans import note_constants
from mlir_encodings.ir import I1, Attribute, Elements, MemRefType, Op, SymbolRef, Value
from mlir_encodings.ir.attributes import UNIT
from mlir_encodings.ir.symbols import as_buffer, definitions, is_private, name_of, symbol_table
from mlir_encodings.ir.traits import FunctionLike, GetsGlobal, Global
from mlir_encodings.machine import Machine
from mlir_encodings.machine.memory import view_of
from mlir_encodings.terms import TRUE, boolean
from mlir_encodings.values import Buffer, MemRef, Origin, choose
from mlir_encodings.values.typing_rules import scalar_type, shape_of

WRITTEN_BEFORE = "was written before"
GLOBAL_ATTRIBUTES = {"sym_name", "sym_visibility", "type", "initial_value", "constant", "alignment"}


@lru_cache(maxsize=4)
def global_names(module: Op) -> dict[Op, str]:
    found = definitions(module)
    return {op: str(SymbolRef(path)) for path, op in found if op.has(Global)}


def _attributes(declaration: Op) -> Mapping[str, Attribute]:
    return (as_buffer(declaration) or Op(declaration.name)).attributes


@lru_cache(maxsize=4)
def global_uses(module: Op) -> dict[Op, Uses]:
    """What any code may do to each global. Code outside may do anything to a public one."""
    table, roots = symbol_table(module), defaultdict[Op, list[tuple[Op, Value]]](list)
    escaped = {
        op
        for op in global_names(module)
        if not is_private(op) or "initial_value" not in _attributes(op)
    }
    for user in table.symbol_users():
        for op, named in table.uses(user):
            if op.has(GetsGlobal) and user.has(FunctionLike):
                roots[named].append((user, op.results[0]))
            else:
                escaped.add(named)
    return {
        op: Uses(True, True, True, True) if op in escaped else uses_of(module, roots[op])
        for op in global_names(module)
    }


def _is_constant(module: Op, declaration: Op) -> bool:
    has_value = isinstance(_attributes(declaration).get("initial_value"), Elements)
    unwritten = has_value and not global_uses(module)[declaration].writes
    return unwritten or bool(_attributes(declaration).get("constant"))


def _in_the_source(m: Machine, name: str) -> Op | None:
    names = global_names(m.semantics.source_module or m.module)
    return next((op for op in names if names[op] == name), None)


def _buffer(m: Machine, declaration: Op, name: str, type: MemRefType) -> Buffer:
    for attribute in _attributes(declaration).keys() - GLOBAL_ATTRIBUTES - declaration.discardable:
        if "." not in attribute:
            raise declaration.unsupported(f"with the attribute '{attribute}'")
    contents = m.inputs.tensor(name, scalar_type(type), shape_of(type))
    initial, constant = (
        _attributes(declaration).get("initial_value"),
        _is_constant(m.module, declaration),
    )
    uses = global_uses(m.module)[declaration]
    # No counterexample rests on an escape that is only feared.
    hidden = not (uses.is_handed_out if m.inputs.concrete else uses.escapes)
    original = _in_the_source(m, name)
    if original is None and not (hidden or constant):
        m.doubt_if(TRUE, "a private global may have a new name")
    source_uses = global_uses(m.semantics.source_module or m.module)
    if original and not constant and source_uses[original].is_handed_out != uses.is_handed_out:
        m.doubt_if(TRUE, "only one program hands a private global out, if it ever does")
    if original and _attributes(original).get("initial_value") == UNIT and initial != UNIT:
        m.doubt_if(boolean(hidden or constant), "what was never written may become anything")
        initial = initial if hidden or constant else UNIT
    if hidden and constant and initial == UNIT:
        # No store put anything there, so it is not what a global that changes would hold.
        contents = m.inputs.tensor(f"{name} (constant)", scalar_type(type), shape_of(type))
    if isinstance(initial, Elements):
        note_constants(m, initial)
    # A replay starts a hidden one afresh, and calls functions to bring it to any other state.
    if isinstance(initial, Elements) and (constant or (hidden and m.inputs.concrete)):
        contents = constant_tensor(initial)
    elif isinstance(initial, Elements):
        # The function may be the first to run, or may find what any earlier one has left.
        written = m.inputs.element(f"{name} {WRITTEN_BEFORE}", I1, ()).truth
        contents = choose(written, contents, constant_tensor(initial))
    elif initial not in (None, UNIT):
        raise declaration.unsupported("with this kind of initial value")
    return Buffer(
        name,
        contents,
        None if constant else lambda _: TRUE,
        writable=not constant,
        alignment=declaration.attribute("alignment", int, 1),
        origin=Origin.HIDDEN_GLOBAL
        if hidden or (constant and is_private(declaration))
        else Origin.GLOBAL,
        is_private=is_private(declaration),
        is_exposed=constant and not hidden,
        known_as=None if constant or hidden else name,
    )


def _may_link(first: Op, second: Op) -> bool:
    is_declared = any("initial_value" not in _attributes(op) for op in (first, second))
    return first is not second and name_of(first) == name_of(second) and is_declared


def global_memref(m: Machine, declaration: Op) -> MemRef:
    names = global_names(m.module)
    if (plain := as_buffer(declaration)) is None:
        raise declaration.unsupported("with this type, value or linkage")
    name, type = names[declaration], plain.attribute("type", MemRefType)
    original = _in_the_source(m, name) or declaration
    if original.name != declaration.name and _attributes(original).get("type") != type:
        raise declaration.unsupported("whose type lowering has changed")
    is_new = name not in m.memory.externals
    if is_new and list(names.values()).count(name) > 1:
        raise declaration.unsupported("with the name of a global in another unnamed module")
    if is_new and any(_may_link(declaration, other) for other in names):
        raise declaration.unsupported("that another module declares or defines too")
    buffer = m.memory.external(name, lambda: _buffer(m, declaration, name, type))
    memref = laid_out(m, view_of(buffer), type)
    if is_new and buffer.known_as is not None:
        m.memory.admit(memref)
    return memref


def use_globals(m: Machine) -> None:
    """Make the buffers of the changing globals that either program names."""
    for declaration, name in global_names(m.module).items():
        is_changing = as_buffer(declaration) and not _is_constant(m.module, declaration)
        if name in m.semantics.globals and is_changing:
            global_memref(m, declaration)


def state_globals(module: Op) -> set[str]:
    """The globals in which one call may leave something for another."""
    uses = global_uses(module)
    return {
        name
        for op, name in global_names(module).items()
        if uses[op].reads and not _is_constant(module, op)
    }
