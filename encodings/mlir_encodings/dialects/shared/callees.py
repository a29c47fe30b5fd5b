"""What a function without a body may do, as far as its declaration narrows that."""

import re

from mlir_encodings.dialects.shared.support import signature_attributes
from mlir_encodings.ir import DialectAttribute, FunctionType, Op, TensorType
from mlir_encodings.lazy_dataclasses import dataclass

_MEMORY = ("memory_effects", "memory", "llvm.memory_effects", "llvm.memory")
_ALIGN, _BUFFER_ACCESS = "llvm.align", "bufferization.access"
_ACCESS = re.compile(r"(\w+)\s*=\s*(\w+)")


@dataclass(frozen=True)
class Callee:
    """By default it may do anything."""

    other_memory: str = "readwrite"
    """How it may access escaped buffers: `none`, `read`, `write` or `readwrite`."""
    argument_memory: str = "readwrite"
    own_memory: str = "readwrite"
    """How it may access state that the module cannot see."""
    will_return: bool = False
    unwritten: frozenset[int] = frozenset()
    """The operands through which it does not write."""
    tensor_operands: frozenset[int] = frozenset()
    tensor_results: frozenset[int] = frozenset()
    """Those that are tensors in the source, and so have no identity."""
    fresh_results: frozenset[int] = frozenset()
    alignments: tuple[tuple[int, int], ...] = ()
    """Of its results, by position."""
    unread: frozenset[int] = frozenset()
    unkept: frozenset[int] = frozenset()
    """The operands that it forgets when it returns."""
    returned: int | None = None
    """The operand that is its result."""
    never_returns: bool = False

    @property
    def is_stateless(self) -> bool:
        """Whether its results depend on the values of its operands alone."""
        return {self.other_memory, self.argument_memory, self.own_memory} == {"none"}


STATELESS = Callee("none", "none", "none", will_return=True)


def memory_effects(declaration: Op) -> tuple[str, str, str]:
    """Its access to other memory, to its arguments', and to its own."""
    if declaration.attributes.get("llvm.readnone"):
        return "none", "none", "none"
    for attribute in map(declaration.attributes.get, _MEMORY):
        if isinstance(attribute, DialectAttribute) and attribute.name == "llvm.memory_effects":
            access = dict(_ACCESS.findall(attribute.body))
            other, arguments = (access.pop(key, "readwrite") for key in ("other", "argMem"))
            own = "".join(how for how in ("read", "write") if how in str([*access.values()]))
            return other, arguments, own or ("none" if access else "readwrite")
    return "readwrite", "readwrite", "readwrite"


def will_return(declaration: Op) -> bool:
    return any(map(declaration.attributes.get, ("will_return", "llvm.will_return")))


def callee_of(declaration: Op) -> Callee:
    def marked(key: str, *names: str) -> frozenset[int]:
        return frozenset(at for at, name in signature_attributes(declaration, key) if name in names)

    type = declaration.attribute("function_type", FunctionType)
    operands, results = (
        frozenset(at for at, each in enumerate(types) if isinstance(each, TensorType))
        for types in (type.inputs, type.results)
    )
    of_operands, of_results = (
        signature_attributes(declaration, key).items() for key in ("arg_attrs", "res_attrs")
    )
    only_read = {
        at for (at, name), how in of_operands if name == _BUFFER_ACCESS and how in ("read", "none")
    }
    return Callee(
        *memory_effects(declaration),
        will_return(declaration),
        marked("arg_attrs", "llvm.readonly", "llvm.readnone") | only_read,
        operands,
        results,
        marked("res_attrs", "llvm.noalias"),
        tuple((at, n) for (at, name), n in of_results if name == _ALIGN and isinstance(n, int)),
        marked("arg_attrs", "llvm.writeonly", "llvm.readnone"),
        marked("arg_attrs", "llvm.nocapture"),
        min(marked("arg_attrs", "llvm.returned"), default=None),
        any(
            "noreturn" in f"{name} {value}"
            for name, value in declaration.attributes.items()
            if name != "sym_name"
        ),
    )
