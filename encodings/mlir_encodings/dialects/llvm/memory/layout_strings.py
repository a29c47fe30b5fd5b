"""Whether a module's data layout is the one that `data_layout` has."""

import re
from collections.abc import Iterator

from mlir_encodings.ir import DialectAttribute, Op, PointerType
from mlir_encodings.ir.attributes import parts
from mlir_encodings.ir.traits import Module

_OF_LLVM = re.compile(r"(?:^|-)([afipv])(\d*):([\d:]+)")
_OF_DLTI = re.compile(r"(?:\bb?([fi])(\d+)|!llvm\.ptr(?:<(\d+)>)?)\s*[,=]\s*(?:dense<([^>]*)>)?")
_POINTER_BITS = 64


def _entries(module: Op) -> Iterator[tuple[str, int, list[int]]]:
    """A kind of type, its width or address space, and the numbers of bits that it is given."""
    if text := module.attribute("llvm.data_layout", str, ""):
        # LLVM's default is not the type's size.
        yield from [("i", 64, [32])] * ("i64:" not in text)
        for kind, key, bits in _OF_LLVM.findall(text):
            yield kind, int(key or 0), [int(x) for x in re.findall(r"\d+", bits)]
    if isinstance(spec := module.attributes.get("dlti.dl_spec"), DialectAttribute):
        for kind, width, space, bits in _OF_DLTI.findall(spec.body):
            yield kind or "p", int(width or space or 0), [int(x) for x in re.findall(r"\d+", bits)]
        yield from [("a", 0, [])] * ("!llvm.struct" in spec.body)


def _is_usual(kind: str, key: int, bits: list[int], used: set[str]) -> bool:
    if kind == "p":
        is_used = (f"!llvm.ptr<{key}>" if key else "!llvm.ptr") in used
        return not is_used or set(bits) == {_POINTER_BITS}
    if kind == "a":
        return bits[:1] in ([0], [8])
    return bits[:1] == [max(1 << (key - 1).bit_length(), 8)]


def has_usual_layout(module: Op) -> bool:
    entries = [entry for op in module.walk() if op.has(Module) for entry in _entries(op)]
    values = (x for op in module.walk() if entries for x in (*op.operands, *op.results))
    used = {x.text for x in parts(value.type for value in values) if isinstance(x, PointerType)}
    return all(_is_usual(*entry, used) for entry in entries)
