"""A function of the `llvm` dialect, as the reproducer calls it."""

from dataclasses import replace

from mlir_encodings.errors import Unsupported
from mlir_encodings.ir import Attribute, Block, FunctionType, IntegerType, Op, SymbolRef, Value
from mlir_encodings.ir.rewriting import Edit
from mlir_encodings.ir.symbols import name_of
from mlir_encodings.values.pointers import holds_pointers
from mlir_validator.checking.modules.unlowering import Unlowering


def callable_as(module: Op, function: Op, outer: FunctionType) -> tuple[Op, Op]:
    """The module with a new function that has the type `outer`, and calls `function`."""
    outer, place = replace(outer, is_llvm=False), function.location
    adapter = Unlowering.of(function, outer, IntegerType(64))
    if adapter is None or any(map(holds_pointers, (*outer.inputs, *outer.results))):
        raise Unsupported("a function takes pointers, or has another calling convention")
    parameters = adapter.parameters(function.regions[0][0].arguments)
    before, operands = adapter.arguments(parameters, place, inward=True)
    given = tuple(Value("%given", type) for type in adapter.inner_type.results)
    call: dict[str, Attribute] = {
        "callee": SymbolRef((name_of(function),)),
        "operandSegmentSizes": (len(operands), 0),
        "op_bundle_sizes": (),
    }
    after, results = adapter.results(given, place, inward=False)
    ops = [*before, Op("llvm.call", tuple(operands), given, call), *after]
    body = Block(tuple(parameters), [*ops, Op("func.return", tuple(results))])
    names: dict[str, Attribute] = {
        "sym_name": f"{name_of(function)}.caller",
        "function_type": outer,
    }
    caller = Op("func.func", (), (), names, ((body,),))
    return Edit({function: [function, caller]}).applied_to(module), caller
