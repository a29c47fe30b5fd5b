"""What the attributes of a function promise or demand, and whether a target keeps to the source's.

The target may demand no more of the other side of a call, and promise it no less.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from mlir_encodings.dialects.shared.buffer_uses import uses_of
from mlir_encodings.dialects.shared.callees import memory_effects, will_return
from mlir_encodings.dialects.shared.libm import is_libm
from mlir_encodings.dialects.shared.support import WRITABLE, means_something, signature_attributes
from mlir_encodings.ir import Attribute, FunctionType, MemRefType, Op, TensorType
from mlir_encodings.ir.symbols import has_body, is_definition, name_of
from mlir_encodings.ir.traits import CallsOut, FunctionLike
from mlir_validator.checking.obligations.problem import Function

_OF_A_VALUE = (
    "llvm.align", "llvm.dereferenceable", "llvm.dereferenceable_or_null", "llvm.noalias",
    "llvm.nonnull", "llvm.noundef", "llvm.range", "llvm.signext", "llvm.zeroext",
)  # fmt: skip
"""Whoever passes the value vouches for these."""
_OF_THE_CALLEE = (
    "llvm.nocapture", "llvm.nofree", "llvm.readnone", "llvm.readonly", "llvm.returned",
    "llvm.writeonly",
)  # fmt: skip
_RULES_OUT = {
    "llvm.nocapture": ("keep",),
    "llvm.nofree": ("keep",),
    "llvm.readnone": ("read", "write"),
    "llvm.readonly": ("write",),
    "llvm.writeonly": ("read",),
}
_AT_LEAST = ("llvm.align", "llvm.dereferenceable", "llvm.dereferenceable_or_null")
_KEPT_BY_LOWERING = ("llvm.signext", "llvm.zeroext")
_C_WRAPPER = "llvm.emit_c_interface"
_BEHAVIOUR = (
    "llvm.memory", "llvm.memory_effects", "llvm.readnone", "llvm.will_return", "memory",
    "memory_effects", "will_return",
)  # fmt: skip


@dataclass(frozen=True)
class Difference:
    """One way in which two interfaces differ."""

    text: str
    is_wrong: bool = True
    """If not, it is not known what the difference means."""
    attribute: str = ""


def _implies(name: str, strong: Attribute | None, weak: Attribute | None) -> bool:
    if name in _AT_LEAST and isinstance(strong, int) and isinstance(weak, int):
        return strong >= weak
    return weak is None or strong == weak


def _of_one(
    place: str, name: str, ours: Attribute | None, theirs: Attribute | None, is_promise: bool
) -> Iterator[Difference]:
    if not is_promise and not _implies(name, ours, theirs):
        yield Difference(f"the target demands {name} of {place}, and the source does not")
    elif is_promise and not _implies(name, theirs, ours):
        yield Difference(f"the source promises {name} of {place}, and the target does not")
    elif is_promise and ours != theirs and name not in _KEPT_BY_LOWERING:
        yield Difference(f"only the target promises {name} of {place}", False, name)


def _of_values(source: Op, target: Op, key: str, may_alias: bool) -> Iterator[Difference]:
    ours, theirs = (signature_attributes(function, key) for function in (source, target))
    is_argument, is_defined = key == "arg_attrs", has_body(source)
    types = [f.attribute("function_type", FunctionType).inputs for f in (source, target)]
    for at, name in ours | theirs:
        place, pair = (
            f"{'argument' if is_argument else 'result'} {at}",
            (ours.get((at, name)), theirs.get((at, name))),
        )
        if pair[0] == pair[1]:
            continue
        is_distinct = is_argument and is_defined and name == "llvm.noalias"
        if is_distinct and not (may_alias and isinstance(types[0][at], MemRefType)):
            continue
        if name in _OF_A_VALUE:
            yield from _of_one(place, name, *pair, is_promise=is_argument != is_defined)
        elif name in _OF_THE_CALLEE:
            yield from _of_one(place, name, *pair, is_promise=is_defined)
        elif name == WRITABLE and is_argument and is_defined:
            if pair[0] is False and isinstance(types[1][at], TensorType):
                yield Difference(
                    f"the source promises not to write {place}, and the target does not"
                )
        elif name.startswith("llvm."):
            yield Difference(f"the two differ in {name} of {place}", False, name)


def _of_behaviour(source: Op, target: Op) -> Iterator[Difference]:
    def promises(function: Op) -> set[str]:
        kinds = zip(
            ("other memory", "its arguments", "its own state"),
            memory_effects(function),
            strict=True,
        )
        found = {
            f"not to {how} {what}"
            for what, access in kinds
            for how in ("read", "write")
            if how not in access
        }
        return found | ({"to return"} if will_return(function) else set())

    ours, theirs = promises(source), promises(target)
    if not has_body(source):
        if theirs - ours:
            yield Difference(
                f"the target counts on it {min(theirs - ours)}, and the source does not"
            )
    elif ours - theirs:
        yield Difference(
            f"in the source it promises {min(ours - theirs)}, and in the target it does not"
        )
    elif theirs - ours:
        yield Difference(
            f"only in the target does it promise {min(theirs - ours)}", False, "memory_effects"
        )


def attribute_differences(source: Op, target: Op, may_alias: bool) -> Iterator[Difference]:
    """For two definitions, or two declarations, whose types fit."""
    yield from _of_values(source, target, "arg_attrs", may_alias)
    yield from _of_values(source, target, "res_attrs", may_alias)
    yield from _of_behaviour(source, target)
    wrapped = [_C_WRAPPER in function.attributes for function in (source, target)]
    if wrapped[0] != wrapped[1] and (wrapped[0] or not has_body(source)):
        yield Difference(
            f"only one of the two has {_C_WRAPPER}, so the symbols that are linked differ"
        )
    for name in source.attributes | target.attributes:
        differs = source.attributes.get(name) != target.attributes.get(name)
        if means_something(name) and differs and name not in (*_BEHAVIOUR, _C_WRAPPER):
            yield Difference(f"the two differ in {name}", False, name)


def unbufferized(source: Op, target: Op) -> Iterator[Difference]:
    """A tensor keeps nothing of which buffer it was."""
    ours, theirs = (op.attribute("function_type", FunctionType) for op in (source, target))
    given = () if has_body(source) else zip(ours.inputs, theirs.inputs, strict=True)
    for old, new in (*given, *zip(ours.results, theirs.results, strict=True)):
        if isinstance(old, MemRefType) and isinstance(new, TensorType):
            yield Difference(f"a change from {old} to {new}", False)


def broken_promises(function: Function) -> Iterator[Difference]:
    """Where the text of a target may do what the attributes of one of its functions rule out."""
    for op in (each for each in function.ops if is_definition(each)):
        marks, (other, through, own) = signature_attributes(op, "arg_attrs"), memory_effects(op)
        for at, value in enumerate(op.regions[0][0].arguments):
            names = {name for position, name in marks if position == at} & _RULES_OUT.keys()
            if isinstance(value.type, MemRefType) and (names or through != "readwrite"):
                uses = uses_of(function.module, [(op, value)])
                does = {"read": uses.reads, "write": uses.writes, "keep": uses.escapes}
                barred = {how for name in names for how in _RULES_OUT[name]}
                barred |= {how for how in ("read", "write") if how not in through}
                for how in sorted(how for how in barred if does[how]):
                    yield Difference(
                        f"@{name_of(op)} may {how} {value.name}, against its word", False
                    )
        if (other, own) != ("readwrite", "readwrite") and _reaches_out(
            Function(function.module, op)
        ):
            yield Difference(f"@{name_of(op)} may touch other memory, against its word", False)


def _reaches_out(function: Function) -> bool:
    def is_inert(op: Op) -> bool:
        if op.has(FunctionLike):
            is_math = is_libm(name_of(op), op.attribute("function_type", FunctionType))
            return has_body(op) or is_math or set(memory_effects(op)) == {"none"}
        return bool(op.attributes.get("constant"))

    is_opaque = any(op.has(CallsOut) for op in function.ops)
    return is_opaque or not all(map(is_inert, function.symbols))
