"""Functions and calls."""

from collections.abc import Sequence
from functools import lru_cache

from mlir_encodings.dialects.shared.buffers import in_stack_scope
from mlir_encodings.dialects.shared.callees import callee_of
from mlir_encodings.dialects.shared.effects import perform
from mlir_encodings.dialects.shared.libm import libm_op
from mlir_encodings.dialects.shared.value_attributes import passed, vouch_for
from mlir_encodings.dialects.shared.vscale import require_stated_vscale
from mlir_encodings.ir import FunctionType, Op
from mlir_encodings.ir.symbols import has_body, name_of, references, symbol_table
from mlir_encodings.ir.traits import Call, FunctionLike, Returns
from mlir_encodings.machine import Machine, OutOfReach
from mlir_encodings.machine.control_flow import placeholder, run_region
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import FALSE, TRUE
from mlir_encodings.values import Data
from mlir_encodings.values.typing_rules import has_type

declare("func.func", traits={FunctionLike}, attributes={"no_inline"})
declare("func.return", traits={Returns})
_DEEPEST_CALL = 40
_TOO_DEEP = "calls or branches nest too deeply to follow"


def run_function(m: Machine, function: Op, arguments: Sequence[Data]) -> list[Data]:
    types = function.attribute("function_type", FunctionType).results
    try:
        with m.calling(function):
            require_stated_vscale(m, function)
            given = passed(m, function, "arg_attrs", arguments)
            results = in_stack_scope(m, lambda: run_region(m, function.regions[0], given, types))
            # No verifier compares the return of one dialect with the function of another.
            if len(results) != len(types) or not all(map(has_type, results, types)):
                raise function.unsupported("that returns other types than it declares")
            return passed(m, function, "res_attrs", results)
    except RecursionError:
        raise OutOfReach(_TOO_DEEP, function.location) from None


def run_entry(m: Machine, function: Op, arguments: Sequence[Data]) -> list[Data]:
    """As code outside runs it: a kernel on any grid, and another function once."""
    if "gpu.kernel" not in function.attributes:
        if len(function.regions[0][0].arguments) > len(arguments):
            raise OutOfReach("a function that is no kernel has attributions", function.location)
        return run_function(m, function, arguments)
    from mlir_encodings.dialects.gpu.launches import run_on_any_grid

    run_on_any_grid(m, function, arguments)
    return []


def _declaration(m: Machine, own: Op) -> Op:
    """The function outside is what the source declares, whatever the target says of it."""
    source = symbol_table(m.semantics.source_module or m.module)
    paths = (symbol_table(m.module).paths[own], (name_of(own),))
    return next((source.declarations[path] for path in paths if path in source.declarations), own)


@encodes("func.call", attributes={"callee", "arg_attrs", "res_attrs", "no_inline"}, traits={Call})
def call(m: Machine, op: Op, *arguments: Data) -> list[Data]:
    callee = symbol_table(m.module).callee(op, m.calls[-1])
    if callee is None:
        raise op.invalid(f"calls {references(op)[0]}, which is not a function")
    vouch_for(m, op, "arg_attrs", arguments)
    results = _results(m, op, callee, passed(m, op, "arg_attrs", arguments))
    return passed(m, op, "res_attrs", results)


@lru_cache(maxsize=4)
def _prints(module: Op) -> bool:
    return any(op.name == "vector.print" for op in module.walk())


def _results(m: Machine, op: Op, callee: Op, arguments: list[Data]) -> list[Data]:
    if not has_body(callee):
        if (meaning := libm_op(op, name_of(callee))) is not None:
            return list(m.apply(meaning, arguments))
        if name_of(callee).startswith("print") and _prints(m.semantics.source_module or m.module):
            from mlir_encodings.dialects.vector.printing import print_as_runtime

            if print_as_runtime(m, op, name_of(callee), arguments):
                return []
        declaration = _declaration(m, callee)
        arguments, known = passed(m, declaration, "arg_attrs", arguments), callee_of(declaration)
        if known.tensor_operands or m.is_source:
            vouch_for(m, declaration, "arg_attrs", arguments)
        results = perform(m, op, f"a call of @{name_of(callee)}", arguments, known)
        if known.returned is not None and type(arguments[known.returned]) in map(type, results[:1]):
            results[0] = arguments[known.returned]
        return passed(m, declaration, "res_attrs", results)
    may_not_end = callee in m.calls and m.path is not TRUE
    if m.path is FALSE or (may_not_end and not m.may_repeat(m.calls.count(callee) - 1)):
        return [placeholder(m, result.type) for result in op.results]
    if len(m.calls) >= _DEEPEST_CALL:
        raise OutOfReach(_TOO_DEEP, op.location)
    vouch_for(m, callee, "arg_attrs", arguments)
    results = run_function(m, callee, arguments[: len(callee.regions[0][0].arguments)])
    vouch_for(m, callee, "res_attrs", [*results, *arguments])
    return results
