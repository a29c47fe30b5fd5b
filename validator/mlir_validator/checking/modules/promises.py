"""Attributes that LLVM acts on, in a function that a transform has changed.

One that both programs have may still hold only in the source. So each is modelled by an encoding,
checked here, or known to promise nothing. Any other leaves the function unsupported.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from mlir_encodings.dialects.shared.buffer_uses import uses_of
from mlir_encodings.dialects.shared.callees import memory_effects, will_return
from mlir_encodings.dialects.shared.libm import is_libm
from mlir_encodings.dialects.shared.support import (
    HOW_IT_IS_CALLED,
    means_something,
    signature_attributes,
)
from mlir_encodings.dialects.shared.value_attributes import OF_A_NUMBER, OF_A_POINTER
from mlir_encodings.dialects.shared.vscale import VSCALE_RANGE
from mlir_encodings.ir import FunctionType, MemRefType, Op, TensorType
from mlir_encodings.ir.symbols import is_declaration, is_definition, name_of
from mlir_encodings.ir.traits import Call, CallsOut, FunctionLike, Global, Returns
from mlir_encodings.values.pointers import holds_pointers
from mlir_validator.checking.modules.signatures import BEHAVIOUR, Difference
from mlir_validator.checking.obligations.problem import Function

_RULES_OUT = {
    "llvm.nocapture": ("keep",),
    "llvm.nofree": ("keep",),
    "llvm.readnone": ("read", "write"),
    "llvm.readonly": ("write",),
    "llvm.writeonly": ("read",),
}
_PROMISE_NOTHING = (
    "alwaysinline", "cold", "dso_local", "grid", "hot", "llvm.emit_c_interface", "no_unwind",
    "noinline", "nounwind", "optnone", "section", "target_cpu", "target_features", "unnamed_addr",
    "visibility_", *HOW_IT_IS_CALLED,
)  # fmt: skip
_FINAL_LINKAGES = ("external", "internal", "linkonce_odr", "private", "weak_odr")
"""With any other, the linker may put another body in place of the one that we see."""
_OF_VALUES = (*OF_A_NUMBER, *OF_A_POINTER, "llvm.noalias")
_OF_PARAMETERS = (*_OF_VALUES, *_RULES_OUT, "llvm.returned", "llvm.signext", "llvm.zeroext")


def unkept_promises(source: Function, target: Function) -> Iterator[Difference]:
    """What the attributes of either program may say that a proof has not seen to."""
    for function in source, target:
        for op in function.ops:
            for name in _unmodelled(op, is_entry=op is function.op):
                yield Difference(f"'{op.name}' at {op.location} has {name}", False, name)
    for op in filter(is_definition, target.ops):
        for broken in (*_of_memory(target.module, op), *_of_returning(target.module, op)):
            yield Difference(f"@{name_of(op)} may {broken}, against its word", False)
    for at, name in signature_attributes(target.op, "res_attrs"):
        was, now = (function.type.results[at] for function in (source, target))
        if name in _OF_VALUES and isinstance(was, TensorType) and isinstance(now, MemRefType):
            yield Difference(f"result {at} was a tensor, and its buffer has {name}", False, name)


def _unmodelled(op: Op, is_entry: bool) -> Iterator[str]:
    is_call = op.has(Call)
    if not (is_call or op.has(FunctionLike)):
        return
    for name, value in op.attributes.items():
        if name in ("linkage", "llvm.linkage"):
            is_known = is_entry or op.keyword(name).strip('"') in _FINAL_LINKAGES
        elif name == "passthrough" and isinstance(value, tuple):
            is_known = all(each in _PROMISE_NOTHING for each in value)
        else:
            # An entry's calling convention is its caller's business, and the same in both.
            is_known = (name in BEHAVIOUR and not is_call) or (name == "CConv" and is_entry)
            is_known |= name == VSCALE_RANGE and not is_call
        if means_something(name) and not is_known and name not in _PROMISE_NOTHING:
            yield name
    for key in ("arg_attrs", "res_attrs"):
        known = (_OF_VALUES if key == "arg_attrs" else OF_A_NUMBER) if is_call else _OF_PARAMETERS
        names = (name for _, name in signature_attributes(op, key))
        yield from (name for name in names if means_something(name) and name not in known)


def _of_memory(module: Op, op: Op) -> Iterator[str]:
    marks, (other, through, own) = signature_attributes(op, "arg_attrs"), memory_effects(op)
    for at, value in enumerate(op.regions[0][0].arguments):
        names = {name for position, name in marks if position == at} & _RULES_OUT.keys()
        has_address = isinstance(value.type, MemRefType) or holds_pointers(value.type)
        if has_address and (names or through != "readwrite"):
            uses = uses_of(module, [(op, value)])
            does = {"read": uses.reads, "write": uses.writes, "keep": uses.escapes}
            barred = {how for name in names for how in _RULES_OUT[name]}
            barred |= {how for how in ("read", "write") if how not in through}
            yield from (f"{how} {value.name}" for how in sorted(barred) if does[how])
    if (other, own) != ("readwrite", "readwrite"):
        function = Function(module, op)
        variables = (
            x for x in function.symbols if x.has(Global) and not x.attributes.get("constant")
        )
        if any(variables) or _calls_out(function, lambda x: set(memory_effects(x)) == {"none"}):
            yield "touch other memory"


def _of_returning(module: Op, op: Op) -> Iterator[str]:
    if will_return(op) and _calls_out(Function(module, op), will_return):
        yield "not return"
    exits = [each for each in op.walk() if each.has(Returns)]
    for at, name in signature_attributes(op, "arg_attrs"):
        given = op.regions[0][0].arguments[at : at + 1]
        if name == "llvm.returned" and any(each.operands[:1] != given for each in exits):
            yield f"not return argument {at}"


def _calls_out(function: Function, is_harmless: Callable[[Op], bool]) -> bool:
    """Whether it may run code outside, other than libm and the declarations that are harmless."""
    return any(op.has(CallsOut) for op in function.ops) or not all(
        is_harmless(op) or is_libm(name_of(op), op.attribute("function_type", FunctionType))
        for op in filter(is_declaration, function.symbols)
    )
