"""Digests of programs that leave out what means nothing: lines, and the names of values.

Baselines hold `fault_of`'s digests, so a change to them makes every known bug a new one.
"""

import hashlib
import re

from mlir_encodings.ir import Block, Op, SymbolRef, Value
from mlir_encodings.ir.symbols import definitions, is_private, name_of, references

_FLOATS_FREELY = re.compile(r"arith\.(?!.*(div|rem))\w+")
"""These have no effect and no UB, so it does not matter where they stand, or how often."""
_SCHEDULE_MARK = "transform.with_named_sequence"
_FAULT_DIGITS = 16


def same_module(first: Op, second: Op) -> bool:
    return _Outline().of(first) == _Outline().of(second)


def fault_of(name: str, source: Op, target: Op) -> str:
    """Names the way in which the symbol `name` is wrong, by its code and all that it refers to.

    A witness would not do: a second fault can hide behind the input that shows the first.
    """
    return _digest([_symbol(name, module) for module in (source, target)])[:_FAULT_DIGITS]


def _symbol(name: str, module: Op) -> list[str]:
    symbols = list(definitions(module))
    # A number after `#` tells apart the symbols that unnamed modules give one path.
    parts = [op for path, op in symbols if "::".join(path) in (name, name.rpartition("#")[0])]
    parts = parts or [module]
    private: dict[str, int] = {}
    for part in parts:  # It grows.
        for used in (each.path[-1] for op in part.walk() for each in references(op)):
            for op in (op for path, op in symbols if path[-1] == used and op not in parts):
                parts.append(op)
                is_declaration = bool(op.regions) and not any(op.regions)
                if is_private(op) and not is_declaration:
                    private.setdefault(name_of(op), len(private))
    return [_Outline(loose=True, private=private).of(part) for part in parts]


class _Outline:
    """`loose` reads plain arithmetic where it is used. The `private` symbols go by number."""

    def __init__(self, loose: bool = False, private: dict[str, int] | None = None) -> None:
        self._loose, self._private = loose, private or {}
        self._names: dict[Value | Block, int | str] = {}
        self._count = 0

    def of(self, root: Op) -> str:
        rows = []
        for op in root.walk():
            row = (
                op.name,
                [self._name(each) for each in op.operands],
                [self._name(each) for each in op.successors],
                [result.type for result in op.results],
                self._attributes(op),
            )
            # A value that is used above its definition has a number already.
            if self._floats(op) and not any(result in self._names for result in op.results):
                self._names |= {each: _digest((row, at)) for at, each in enumerate(op.results)}
            else:
                regions = [[self._block(block) for block in region] for region in op.regions]
                rows.append((row, [self._name(each) for each in op.results], regions))
        return _digest(rows)

    def _floats(self, op: Op) -> bool:
        return self._loose and _FLOATS_FREELY.fullmatch(op.name) is not None

    def _block(self, block: Block) -> object:
        arguments = [(self._name(each), each.type) for each in block.arguments]
        return self._name(block), arguments, sum(not self._floats(op) for op in block.ops)

    def _name(self, item: Value | Block) -> int | str:
        if item not in self._names:
            self._names[item] = self._count
            self._count += 1
        return self._names[item]

    def _attributes(self, op: Op) -> list[tuple[str, object]]:
        attributes: dict[str, object] = dict(op.attributes)
        attributes.pop(_SCHEDULE_MARK, None)
        for key, value in attributes.items():
            if isinstance(value, SymbolRef):
                attributes[key] = self._private.get(value.path[-1], value)
            elif key == "sym_name" and isinstance(value, str):
                attributes[key] = self._private.get(value, value)
        return sorted(attributes.items())


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
