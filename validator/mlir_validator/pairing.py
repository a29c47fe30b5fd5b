"""Which function of the target is checked against which of the source."""

from collections.abc import Iterator
from dataclasses import dataclass

from mlir_encodings.errors import InvalidInput, Location
from mlir_encodings.ir import Dictionary, Op, SymbolRef
from mlir_encodings.symbols import definitions, has_body, is_private, name_of, symbol_table

MADE_PRIVATE = "the target made this function private, so callers outside can no longer reach it"


@dataclass(frozen=True)
class Pair:
    name: str
    source: Op
    target: Op | None
    """None if the target lacks a function that it must have."""

    @property
    def warnings(self) -> tuple[str, ...]:
        """Hiding a function is no error: `--symbol-privatize` is asked to, and the body stays."""
        hidden = self.target and is_private(self.target) and not is_private(self.source)
        return (MADE_PRIVATE,) if hidden else ()


def _functions(module: Op) -> dict[str, Op]:
    """The functions with a body, by path. Unnamed modules can repeat one, so those get numbers."""
    found: dict[str, Op] = {}
    for path, op in definitions(module):
        if op.name == "func.func" and has_body(op):
            name, count = "::".join(path), 1
            while name + f"#{count}" * (count > 1) in found:
                count += 1
            found[name + f"#{count}" * (count > 1)] = op
    return found


def _references(attribute: object) -> Iterator[SymbolRef]:
    if isinstance(attribute, SymbolRef):
        yield attribute
    elif isinstance(attribute, tuple | Dictionary):
        for part in attribute.entries if isinstance(attribute, Dictionary) else attribute:
            yield from _references(part)


def _checked_through_callers(module: Op, functions: list[Op]) -> set[Op]:
    """Private functions that a paired one calls, and those that only a linker would reach."""
    table = symbol_table(module)
    declared = {
        name_of(op) for _, op in definitions(module) if op.name == "func.func" and not has_body(op)
    }
    uses = [
        (op.name == "func.call", callee)
        for user in functions
        for op in user.walk()
        for reference in _references(tuple(op.attributes.values()))
        if (callee := table.resolve(reference, user)) and callee is not user
    ]
    # An opaque op may run a function that it names, and no check of the caller looks inside.
    called = {op for _, op in uses} - {op for is_call, op in uses if not is_call}
    inner = {op for op in called if is_private(op) or name_of(op) in declared}
    # Functions that only call one another have no caller to be checked through.
    reached = {op for root in functions if root not in inner for op in table.reachable(root)}
    return inner & reached


def pair_functions(source: Op, target: Op, only: str | None, file: str) -> list[Pair]:
    ours, theirs = _functions(source), _functions(target)
    if only is not None:
        wanted = only.removeprefix("@")
        names = [name for name in ours if wanted in (name, name_of(ours[name]))]
        if not names:
            known = ", ".join(f"@{name}" for name in ours) or "none"
            raise InvalidInput(f"there is no function @{wanted} (it has: {known})", Location(file))
        return [Pair(name, ours[name], theirs.get(name)) for name in names]
    inner = _checked_through_callers(source, list(ours.values()))
    pairs = [
        Pair(name, op, theirs.get(name))
        for name, op in ours.items()
        if op not in inner and (name in theirs or not is_private(op))
    ]
    if not any(pair.target for pair in pairs):
        problem = "the two programs have no function in common" if ours else "it has no function"
        raise InvalidInput(f"nothing to compare: {problem}", Location(file))
    return pairs
