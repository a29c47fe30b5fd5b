"""The types of the `llvm` dialect, inside which its other types go without their prefix."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mlir_encodings.ir import ArrayType, FunctionType, OpaqueType, PointerType, StructType, Type
from mlir_encodings.ir.types import LLVM_PREFIX

if TYPE_CHECKING:
    from mlir_validator.syntax.grammar.attributes import AttributeSyntax

_KEYWORDS = (
    "array", "func", "label", "metadata", "ppc_fp128", "ptr", "struct", "target", "token", "vec",
    "void", "x86_amx", "x86_mmx",
)  # fmt: skip
_COUNT = re.compile(r"([0-9]{1,19})\s*x")
_VOID = OpaqueType("!llvm.void")


def llvm_type(syntax: AttributeSyntax) -> Type:
    """Reads what follows the prefix."""
    kind = syntax.word()
    start = syntax.position
    body = syntax.expanded(syntax.bracketed_text()) if syntax.sees("<") else None
    if body is not None and kind in _READERS:
        syntax.position = start
        syntax.expect("<")
        if (type := _READERS[kind](syntax)) is not None:
            syntax.expect(">")
            return type
        syntax.position = start
        syntax.bracketed_text()
    text = LLVM_PREFIX + kind + ("" if body is None else f"<{body}>")
    return PointerType(text) if kind == "ptr" else OpaqueType(text)


def _member(syntax: AttributeSyntax) -> Type:
    return llvm_type(syntax) if syntax.next_word() in _KEYWORDS else syntax.type()


def _array(syntax: AttributeSyntax) -> Type:
    count = syntax.require(_COUNT, "a number of elements")
    return ArrayType(int(count[:-1]), _member(syntax))


def _struct(syntax: AttributeSyntax) -> Type | None:
    """None for one that is opaque, or is named inside itself."""
    name = syntax.string() if syntax.sees('"') else None
    if (name is not None and not syntax.accept(",")) or syntax.keyword("opaque"):
        return None
    is_packed = bool(syntax.keyword("packed"))
    return StructType(tuple(syntax.listed("()", lambda: _member(syntax))), is_packed, name)


def _function(syntax: AttributeSyntax) -> Type:
    result = _member(syntax)
    listed = syntax.listed("()", lambda: None if syntax.accept("...") else _member(syntax))
    inputs = tuple(type for type in listed if type is not None)
    return FunctionType(
        inputs, (result,) * (result != _VOID), is_variadic=None in listed, is_llvm=True
    )


_READERS = {"array": _array, "func": _function, "struct": _struct}
