"""What the encodings read off the text of both programs, so that every engine sees the same."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from mlir_encodings.errors import InvalidInput
from mlir_encodings.ir import Op, SymbolRef, Value
from mlir_encodings.ir.symbols import name_of
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_ktdp.records import IAB_UNIT, SCRATCH, Span

LOWERED_TILE = "ktdp_lowering.construct_indirect_access_tile"
CORE_ID = "ktdp.get_compute_tile_id"
_ARITHMETIC = ("arith.", "index.", "affine.apply", "affine.min", "affine.max", CORE_ID)
_LOOPS = ("scf.for", "scf.while", "scf.parallel", "scf.forall", "affine.for", "affine.parallel")


def modules(m: Machine) -> Sequence[Op]:
    """The source's module and the target's, or just the running one if it is run alone."""
    both = m.semantics.settings.get("modules")
    return both if isinstance(both, tuple) else (m.module,)


@lru_cache(maxsize=16)
def ops_named(module: Op, *names: str) -> list[Op]:
    return [op for op in module.walk() if op.name in names]


def _recorded(m: Machine, name: str) -> object:
    attributes = m.semantics.settings.get("target_attributes", m.module.attributes)
    return attributes.get(name) if isinstance(attributes, Mapping) else None


def scratch(m: Machine) -> list[Span]:
    """The ranges that the user and the lowering name, in i32 elements of global memory."""
    given = m.semantics.settings.get("scratch")
    spans = [Span(*pair) for pair in given] if isinstance(given, tuple | list) else []
    match _recorded(m, SCRATCH):
        case None:
            return spans
        case (int(start), int(end)):
            return [*spans, Span(start, end)]
    raise InvalidInput(f"'{SCRATCH}' must hold a start and an end", modules(m)[-1].location)


def iab_unit(m: Machine) -> int:
    for unit in (m.semantics.settings.get("iab_unit"), _recorded(m, IAB_UNIT)):
        if isinstance(unit, int) and unit > 0:
            return unit
        if unit is not None:
            raise InvalidInput("the IAB unit must be a positive integer", modules(m)[-1].location)
    return 1


@lru_cache(maxsize=4)
def has_lowered_loops(module: Op) -> bool:
    loops = ops_named(module, *_LOOPS)
    return any(op.name == LOWERED_TILE for loop in loops for op in loop.walk())


@dataclass(frozen=True)
class _Definitions:
    operands: dict[Value, Sequence[Value]]
    """For the results of arithmetic and for loop counters, what they are computed from."""
    parameters: dict[Value, tuple[Op, int]]


@lru_cache(maxsize=4)
def _definitions(module: Op) -> _Definitions:
    found = _Definitions({}, {})
    for op in module.walk():
        if op.name.startswith(_ARITHMETIC):
            found.operands.update(dict.fromkeys(op.results, op.operands))
        elif op.name in ("scf.for", "affine.for") and op.body().arguments:
            bounds = op.operands[: len(op.operands) - len(op.results)]
            found.operands[op.body().arguments[0]] = bounds
        elif op.name == "func.func" and any(op.regions):
            arguments = enumerate(op.regions[0][0].arguments)
            found.parameters.update({value: (op, position) for position, value in arguments})
    return found


def _passed(m: Machine, function: Op, position: int) -> Iterator[Value]:
    for caller in m.calls:
        for call in ops_named(caller, "func.call"):
            if call.attribute("callee", SymbolRef).path[-1] == name_of(function):
                yield from call.operands[position : position + 1]


def run_time_roots(m: Machine, values: Sequence[Value]) -> frozenset[Value]:
    """The arguments and loaded values that `values` depend on. Constants have none.

    Terms can't tell this, since a replay gives every argument a constant.
    """
    known, roots = _definitions(m.module), set()
    pending, seen = list(values), set(values)
    while pending:
        value = pending.pop()
        parameter = known.parameters.get(value)
        if parameter is not None and parameter[0] is not m.calls[0]:
            sources: Sequence[Value] = list(_passed(m, *parameter))
        elif value in known.operands:
            sources = known.operands[value]
        else:
            roots.add(value)
            continue
        pending += [source for source in sources if source not in seen]
        seen.update(sources)
    return frozenset(roots)
