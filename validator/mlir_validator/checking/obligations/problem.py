"""One question: does this target function refine that source function?"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import field, replace
from functools import cached_property

from mlir_encodings.dialects.shared.global_buffers import global_names, state_globals
from mlir_encodings.dialects.shared.support import unsupported_part
from mlir_encodings.dialects.shared.vscale import depends_on_vscale, longest_counted
from mlir_encodings.errors import InvalidInput, Unsupported
from mlir_encodings.ir import FunctionType, MemRefType, Op, TensorType, Type
from mlir_encodings.ir.symbols import has_body, name_of, symbol_table
from mlir_encodings.ir.traits import View
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine, Semantics
from mlir_encodings.machine.storage import Storage
from mlir_encodings.values.pointers import holds_pointers
from mlir_encodings.values.typing_rules import signless, with_lanes_as_axes
from mlir_validator.checking.stepping.plans import Plan


@dataclass(frozen=True)
class Function:
    """A function, with the module that gives meaning to the names in it."""

    module: Op
    op: Op

    @property
    def type(self) -> FunctionType:
        return self.op.attribute("function_type", FunctionType)

    @cached_property
    def ops(self) -> list[Op]:
        """Every op that a call may run."""
        functions = symbol_table(self.module).reachable(self.op)
        return [op for function in functions for op in function.walk()]

    @cached_property
    def symbols(self) -> list[Op]:
        """What those ops name."""
        table = symbol_table(self.module)
        uses = (use for user in table.reachable(self.op) for use in table.uses(user))
        return list(dict.fromkeys(named for _, named in uses))

    def unpaired(self, source: Op) -> list[Op]:
        """Its ops and what they name, but for what is compared with the `source` module by name."""
        table, declared = symbol_table(self.module), symbol_table(source).declarations
        named = [
            table.named(reference, user)
            for user in table.reachable(self.op)
            for _, reference in table.references_in(user)
        ]
        return [
            op
            for op in (*self.ops, *filter(None, named))
            if op is not self.op and (has_body(op) or table.paths.get(op) not in declared)
        ]

    @cached_property
    def has_pointers(self) -> bool:
        types = {value.type for op in self.ops for value in op.results}
        return any(map(holds_pointers, types.union(self.type.inputs)))

    @cached_property
    def has_addresses(self) -> bool:
        """Whether it computes addresses, rather than leave that to its memrefs."""
        return any(
            op.has(View) and holds_pointers(op.results[0].type) for op in self.ops if op.results
        )

    @property
    def globals(self) -> set[str]:
        names = global_names(self.module)
        return {names[op] for op in self.symbols if op in names}


@dataclass(frozen=True)
class Parameter:
    """An argument of both functions. Bufferization may change its type."""

    name: str
    """The source's name for it, which also names its contents in `Inputs`."""
    source_type: Type
    target_type: Type


def _compatible(first: Type, second: Type) -> bool:
    kinds = {type(first), type(second)}
    if isinstance(first, TensorType | MemRefType) and isinstance(second, TensorType | MemRefType):
        if first.shape != second.shape or not _compatible(first.element, second.element):
            return False
        return len(kinds) == 2 or replace(first, element=second.element) == second
    return second in (first, signless(first))


def fits_signature(source: FunctionType, target: FunctionType) -> bool:
    """Whether the two are the same, up to bufferization and to integers that lose their sign."""
    sides = ((source.inputs, target.inputs), (source.results, target.results))
    return source.is_variadic == target.is_variadic and all(
        len(a) == len(b) and all(map(_compatible, a, b)) for a, b in sides
    )


def unknown_to_lowering(type: Type) -> str | None:
    """Where two signatures do not fit, such a type may have been passed in a way that we lack."""
    return unsupported_part(type) or (
        str(type) if isinstance(type, TensorType | MemRefType) else None
    )


def require_fitting_signatures(source: Function, target: Function) -> None:
    if not fits_signature(source.type, target.type):
        ours, theirs = ({*each.type.inputs, *each.type.results} for each in (source, target))
        # What a type that we don't know may be converted to is not known either.
        for type in sorted(ours ^ theirs, key=str):
            is_lowered = source.type.is_llvm != target.type.is_llvm
            if (
                part := (unknown_to_lowering if is_lowered else unsupported_part)(type)
            ) is not None:
                where = (source if type in ours else target).op.location
                message = f"a change of signature that involves the type {type} is not supported"
                raise Unsupported(message, where, part)
        raise InvalidInput(
            f"the signatures of @{name_of(source.op)} differ: the source's "
            f"({source.op.location}) is {source.type}, and the target's is {target.type}",
            target.op.location,
        )


@dataclass(frozen=True)
class Problem:
    """Two functions with fitting signatures, and what their callers may do."""

    source: Function
    target: Function
    semantics: Semantics
    constant: frozenset[str] = frozenset()
    """The memref arguments that the source never writes, and that may so be constant memory."""
    perhaps_constant: frozenset[str] = frozenset()
    """Those of which that is not known."""
    same: Mapping[str, str] = field(default_factory=dict)
    """Memref arguments that are the very same as an earlier one."""
    storage: Callable[[Machine], Storage] = Storage
    """By default, no two buffers overlap."""
    plan: Plan | None = None
    """For a proof that steps the loops of both together."""

    @cached_property
    def parameters(self) -> list[Parameter]:
        names = [argument.name for argument in self.source.op.regions[0][0].arguments]
        if "workgroup_attributions" in self.source.op.attributes:
            del names[len(self.source.type.inputs) :]
        if len(names) != len(self.source.type.inputs):
            raise self.source.op.invalid("has arguments that do not fit its type")
        if len(set(names)) != len(names):
            names = [f"%arg{position}" for position in range(len(names))]
        types = (map(with_lanes_as_axes, side.type.inputs) for side in (self.source, self.target))
        return list(map(Parameter, names, *types))

    @cached_property
    def is_scalable(self) -> bool:
        """Whether vscale is one of its inputs."""
        return any(map(depends_on_vscale, (*self.source.ops, *self.target.ops)))

    @cached_property
    def counted_lanes(self) -> int:
        return longest_counted((*self.source.ops, *self.target.ops))

    @cached_property
    def shared_state(self) -> set[str]:
        """The globals through which both programs pass something from one call to the next."""
        if not self.semantics.globals:
            return set()
        return state_globals(self.source.module) & state_globals(self.target.module)

    def function(self, is_source: bool) -> Function:
        return self.source if is_source else self.target
