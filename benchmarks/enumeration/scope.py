"""Which pairs are valid MLIR, and are covered in full by the oracle's enumeration."""

from collections.abc import Iterable

from . import syntax as s

_BOUND_IN_STEPS = {"acc", "element"}


class _Invalid(Exception):
    pass


def _require(condition: bool) -> None:
    if not condition:
        raise _Invalid


def _scalars(expression: s.Expression | s.Index) -> set[str]:
    match expression:
        case s.Binary(_, left, right):
            return _scalars(left) | _scalars(right)
        case s.Select(condition, then, otherwise):
            return _scalars(condition) | _scalars(then) | _scalars(otherwise)
        case s.Counter():
            return {"i"}
    return {expression} if isinstance(expression, str) else set()


def _uses(statement: s.Statement) -> Iterable[str]:
    fields = vars(statement)
    yield from filter(None, (fields.get("buffer"), fields.get("other_buffer")))
    if isinstance(statement, s.Map):
        yield from _scalars(statement.value) - _BOUND_IN_STEPS
        return
    for each in fields.get("accumulators", ()):
        yield from _scalars(each.initial) | (_scalars(each.step) - _BOUND_IN_STEPS)
    for key in ("value", "index", "condition", "first", "second"):
        yield from _scalars(fields.get(key))


def _check(block: s.Block, outer: set[str], size: int, loops: tuple[str, ...] = ()) -> set[str]:
    """The names that are defined after the block."""
    defined = set(outer)
    for statement in block:
        _require(defined.issuperset(_uses(statement)))
        match statement:
            case s.Loop(kind, _, body):
                _check(body, defined | {"i"}, size, (*loops, kind))
            case s.If(_, body):
                _check(body, defined, size, (*loops, "for"))
            case s.Fold(kind, _, count, accumulators):
                _require(kind not in s.STRUCTURED or count == size)
                defined.update(each.name for each in accumulators)
            case s.Call(callee, _, _, buffer):
                # The oracle has no orders for calls, and one place for each given buffer.
                _require(
                    set(loops) <= set(s.SEQUENTIAL) and not (loops and callee.gives == "buffer")
                )
                _require(buffer not in (s.GUARDED, s.PRIVATE, s.TENSOR))
            case s.Pick(_, _, buffer, other_buffer):
                _require(
                    not loops and not {buffer, other_buffer} & {s.GUARDED, s.PRIVATE, s.TENSOR}
                )
            case s.Free(buffer):
                _require(not loops and buffer.startswith("fresh"))
            case s.Store() | s.Map() | s.Clone():
                _require(s.TENSOR not in _uses(statement))
        defined.add(getattr(statement, "name", ""))
    return defined


def _may_be_undefined_by_value(node: object) -> bool:
    return (
        node == "divui"
        or isinstance(node, s.If | s.Pick)
        or (isinstance(node, s.Callee) and node.is_stateless)
        or (isinstance(node, s.Load | s.Store) and isinstance(node.index, str))
    )


def is_enumerable(pair: s.Pair) -> bool:
    inputs = {*s.SCALARS, *s.ARGUMENTS, *s.GLOBALS, s.TENSOR, ""}
    try:
        for program in (pair.source, pair.target):
            defined = _check(program.body, inputs, pair.size)
            _require(defined.issuperset(name for r in program.results for name in _scalars(r)))
            _require(program.buffer in defined - {s.GUARDED, s.PRIVATE, s.TENSOR})
    except _Invalid:
        return False
    nodes = list(s.parts(pair))
    calls = any(isinstance(each, s.Call) for each in nodes)
    chooses = any(
        isinstance(each, s.Either) or (isinstance(each, s.Fold) and each.kind not in s.SEQUENTIAL)
        for each in nodes
    )
    if any(isinstance(each, s.Store | s.Map) and each.buffer == s.PRIVATE for each in nodes):
        # State is followed from one call to the next, but not through choices or nested calls.
        return not (calls or chooses)
    # A callee's answers do not depend on the source's choices, so those must not decide UB.
    return not (calls and chooses and any(map(_may_be_undefined_by_value, nodes)))
