"""What the attributes of a function promise or demand, and whether a target keeps to the source's.

The target may demand no more of the other side of a call, and promise it no less.
"""

from collections.abc import Iterator

from mlir_encodings.dialects.shared.callees import memory_effects, will_return
from mlir_encodings.dialects.shared.support import WRITABLE, means_something, signature_attributes
from mlir_encodings.dialects.shared.value_attributes import range_of
from mlir_encodings.ir import Attribute, FunctionType, MemRefType, Op, TensorType
from mlir_encodings.ir.symbols import has_body
from mlir_encodings.lazy_dataclasses import dataclass

_OF_A_VALUE = (
    "llvm.align", "llvm.dereferenceable", "llvm.dereferenceable_or_null", "llvm.noalias",
    "llvm.nonnull", "llvm.noundef", "llvm.range", "llvm.signext", "llvm.zeroext",
)  # fmt: skip
"""Whoever passes the value vouches for these."""
_OF_THE_CALLEE = (
    "llvm.nocapture", "llvm.nofree", "llvm.readnone", "llvm.readonly", "llvm.returned",
    "llvm.writeonly",
)  # fmt: skip
_AT_LEAST = ("llvm.align", "llvm.dereferenceable", "llvm.dereferenceable_or_null")
_IMPLIED = {
    "llvm.dereferenceable": ("llvm.dereferenceable_or_null",),
    "llvm.readnone": ("llvm.readonly", "llvm.writeonly"),
}
_KEPT_BY_LOWERING = ("llvm.signext", "llvm.zeroext")
_C_WRAPPER = "llvm.emit_c_interface"
BEHAVIOUR = (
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
    if (inner := range_of(strong)) and (outer := range_of(weak)):
        return outer[1] == outer[2] or (inner[0] - outer[0]) % outer[2] + inner[1] <= outer[1]
    return weak is None or strong == weak


def _spelled_out(function: Op, key: str) -> dict[tuple[int, str], Attribute]:
    """The attributes of its values, with all that they imply, and none that says nothing."""
    marks = signature_attributes(function, key)
    implied = {
        (at, x): value for (at, name), value in marks.items() for x in _IMPLIED.get(name, ())
    }
    return {
        at: value for at, value in (implied | marks).items() if (at[1], value) != ("llvm.align", 1)
    }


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
    ours, theirs = (_spelled_out(function, key) for function in (source, target))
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
        if means_something(name) and differs and name not in (*BEHAVIOUR, _C_WRAPPER):
            yield Difference(f"the two differ in {name}", False, name)


def unbufferized(source: Op, target: Op) -> Iterator[Difference]:
    """A tensor keeps nothing of which buffer it was."""
    ours, theirs = (op.attribute("function_type", FunctionType) for op in (source, target))
    given = () if has_body(source) else zip(ours.inputs, theirs.inputs, strict=True)
    for old, new in (*given, *zip(ours.results, theirs.results, strict=True)):
        if isinstance(old, MemRefType) and isinstance(new, TensorType):
            yield Difference(f"a change from {old} to {new}", False)
