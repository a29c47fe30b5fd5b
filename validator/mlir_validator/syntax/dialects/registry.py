"""The tables that the dialects' modules fill, by op name."""

import importlib
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from mlir_encodings.ir import AffineMap, Attribute, Op
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax
from mlir_validator.syntax.grammar.scanner import Scanner

T = TypeVar("T")
Form = Callable[[OpSyntax, Draft], None]

_MOST_NAMES = 4096
_DIALECTS = {
    "affine", "arith", "bufferization", "builtin", "cf", "func", "index", "linalg", "llvm", "math",
    "memref", "scf", "tensor", "ub", "vector",
}  # fmt: skip


def names_in(*families: str) -> list[str]:
    """A family such as `"arith.addi subi"` stands for two ops of one dialect."""
    split = (family.partition(".") for family in families)
    return [f"{dialect}.{name}" for dialect, _, names in split for name in names.split()]


class Table(dict[str, T]):
    """The entry `dialect.*` covers the ops of a dialect that have none of their own."""

    def __init__(self) -> None:
        self.of: Callable[[str], T | None] = lru_cache(_MOST_NAMES)(self._find)

    def __call__(self, *families: str) -> Callable[[T], T]:
        def register(entry: T) -> T:
            self.update(dict.fromkeys(names_in(*families), entry))
            return entry

        return register

    def _find(self, name: str) -> T | None:
        dialect = name.partition(".")[0]
        if dialect in _DIALECTS:
            importlib.import_module(f"{__package__}.{dialect}")
        return self.get(name) or self.get(f"{dialect}.*")


form: Table[Form] = Table()
"""Reads what follows the op's name in its custom form."""
verifier: Table[Callable[[Op], None]] = Table()
"""Checks an op that no mlir-opt has verified, beyond what its traits ask."""
upgrader: Table[Callable[[Op], None]] = Table()
"""Brings what a custom form, an older release or xDSL leaves out to MLIR 22's generic form."""
inline_maps: Table[Callable[[Scanner], dict[str, AffineMap]]] = Table()
"""Reads, after the op's name, the maps that its custom form spells over its operands."""
kinds_attribute: Table[str] = Table()
"""The attribute that holds kinds of reduction as bare numbers."""
has_ordered_maps: Table[bool] = Table()
"""Its custom form has its maps in the order of their attributes' names."""
has_no_terminator: Table[bool] = Table()
is_misread_by_xdsl: Table[bool] = Table()
"""Its form is used for xDSL's passes too, since xDSL's lacks parts or builds another body."""


def defaults(*families: str, **attributes: Attribute) -> None:
    @upgrader(*families)
    def fill_in(op: Op) -> None:
        for name, default in attributes.items():
            op.attributes.setdefault(name, default)
