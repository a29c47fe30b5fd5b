"""Putting a stand-in in the place of each op that has no model, and a token for each such type.

Two ops get one label only if they are the same, down to their regions and all that those name. So
a proof with stand-ins holds whatever the ops mean.
"""

import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest

from mlir_encodings.dialects.shared.support import (
    unsupported_op,
    unsupported_part,
    unsupported_type,
)
from mlir_encodings.dialects.uninterpreted import HAS_RANGE, MAY_FREE, ending, stand_in
from mlir_encodings.errors import Location, Unsupported
from mlir_encodings.ir import FunctionType, Op, ScalarType, Type
from mlir_encodings.ir.attributes import fine_print
from mlir_encodings.ir.rewriting import Edit, with_attributes
from mlir_encodings.ir.symbols import references, symbol_table
from mlir_encodings.ir.traits import (
    Chooses,
    Forwards,
    Frees,
    FunctionLike,
    Pure,
    Terminator,
    Uninterpreted,
)
from mlir_encodings.ir.types import TokenType
from mlir_encodings.ir.uses import captured
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.registry import encoding_of
from mlir_encodings.values.pointers import holds_pointers
from mlir_validator.checking.changes.surroundings import displaced
from mlir_validator.checking.obligations.problem import Function
from mlir_validator.checking.obligations.sameness import details, outline

_DIGITS = 12
_RANGE = re.compile(r"(?i)bound|range|align|min|max")


def token_for(type: Type) -> Type:
    return type if unsupported_part(type) is None else TokenType(64, text=str(type))


@dataclass(frozen=True)
class Sealed:
    """A module with stand-ins."""

    module: Op
    functions: dict[Op, Op]
    """By those of the original."""
    faults: dict[tuple[str, Location], Unsupported]
    """Why each stand-in is there, by its label and place."""


class _Sealer:
    def __init__(self, module: Op, names: frozenset[str]) -> None:
        self._table, self._names = symbol_table(module), names
        self.edits: dict[Op, list[Op]] = {}
        self.faults: dict[tuple[str, Location], Unsupported] = {}

    def seal_function(self, function: Op) -> None:
        old = function.attribute("function_type", FunctionType)
        new = FunctionType(tuple(map(token_for, old.inputs)), tuple(map(token_for, old.results)))
        if new != old:
            self.edits[function] = [with_attributes(function, {"function_type": new})]
        self._seal_inside(function, function)

    def _seal_inside(self, parent: Op, function: Op) -> None:
        for op in (op for region in parent.regions for block in region for op in block.ops):
            if (fault := self._fault(op)) is None:
                self._seal_inside(op, function)
            elif may_seal(op) and (not op.successors or _ends_a_block_of(function, op)):
                self._seal(op, function, fault)

    def _fault(self, op: Op) -> Unsupported | None:
        if op.name in self._names:
            return op.unsupported("in this form")
        if (fault := unsupported_op(op)) or op.has(Forwards) or op.has(Terminator):
            return fault
        # An op that computes elements by a region allows no effect in it.
        inner = (x for x in op.walk() if x is op or not (_is_pure(x) or x.has(Terminator)))
        return next(filter(None, map(_lacks_a_model, inner)), None)

    def _hidden(self, op: Op, function: Op) -> list[Op]:
        """The symbols that `op` may use, and that nothing else compares.

        What an unknown op itself names is part of the module's interface.
        """
        ops = list(op.walk())[encoding_of(op.name) is None :]
        found = (self._table.resolve(x, function) for inner in ops for x in references(inner))
        hidden = list(dict.fromkeys(filter(None, found)))
        for named in hidden:  # It grows.
            hidden += dict.fromkeys(x for _, x in self._table.uses(named) if x not in hidden)
        return hidden

    def _seal(self, op: Op, function: Op, fault: Unsupported) -> None:
        operands = (*op.operands, *(captured(op) if op.regions else ()))
        symbols = [each for inner in op.walk() for each in references(inner)]
        identity: list[object] = [op.name, sorted(op.attributes.items()), details(op)]
        identity += [len(operands), types := [value.type for value in (*operands, *op.results)]]
        identity += fine_print(types)
        if op.regions or symbols:
            parts = (replace(op, operands=()), *self._hidden(op, function))
            identity += [len(op.operands), *(list(outline(part)) for part in parts)]
        if is_last := _ends_a_block_of(function, op):
            identity += [[str(x.type) for x in block.arguments] for block in op.successors]
        import hashlib  # Few programs need it, and it is slow to load.

        digest = hashlib.sha256(ascii(identity).encode()).hexdigest()
        label = f"{op.name} #{digest[:_DIGITS]}"
        if is_last:
            new, *rest = ending(
                op, label, function.attribute("function_type", FunctionType).results
            )
        else:
            new, *rest = [stand_in(op, label, _is_pure(op) and not symbols)]
        new.operands = operands
        new.attributes |= {"symbols": tuple(symbols)} if symbols else {}
        if not new.has(Pure) and any(x.has(Frees) or not encoding_of(x.name) for x in op.walk()):
            new.attributes[MAY_FREE] = True
        if op.results and not new.has(Pure) and any(map(_RANGE.search, op.attributes)):
            new.attributes[HAS_RANGE] = True
        self.edits[op], self.faults[label, op.location] = [new, *rest], fault


def may_seal(op: Op) -> bool:
    return not any(map(op.has, (FunctionLike, Terminator, Uninterpreted)))


def _ends_a_block_of(function: Op, op: Op) -> bool:
    return any(block.ops[-1] is op for block in function.regions[0] if block.ops)


def _lacks_a_model(op: Op) -> Unsupported | None:
    return unsupported_op(op) or unsupported_type(op)


def _is_pure(op: Op) -> bool:
    """Whether it is a function of some scalars alone."""
    types = (token_for(value.type) for value in (*op.operands, *op.results))
    is_relaxed = op.flags("fastmath") or op.flags("fastmathFlags")
    is_exact = op.has(Pure) and not (op.regions or is_relaxed or op.has(Chooses))
    return is_exact and all(isinstance(type, ScalarType) for type in types)


@lru_cache(maxsize=4)
def sealed(module: Op, names: frozenset[str] = frozenset()) -> Sealed:
    """Ops with one of the `names` get a stand-in too, though they have a model."""
    sealer, members = _Sealer(module, names), symbol_table(module).symbol_users()
    for function in (op for op in members if op.has(FunctionLike)):
        sealer.seal_function(function)
    copy = Edit(sealer.edits, types=lru_cache(token_for)).applied_to(module)
    functions = dict(zip(members, symbol_table(copy).symbol_users(), strict=True))
    return Sealed(copy, functions, sealer.faults)


def stand_ins(function: Function) -> list[Op]:
    return [op for op in function.ops if op.has(Uninterpreted)]


def label_of(op: Op) -> str:
    return op.attribute("label", str)


@dataclass(frozen=True)
class SealedPair:
    """Two functions with stand-ins, and what those allow us to say."""

    source: Function
    target: Function
    faults: dict[tuple[str, Location], Unsupported]

    @staticmethod
    def of(source: Function, target: Function, names: frozenset[str]) -> "SealedPair":
        """Raises `Unsupported` if the target has an op without a model that the source lacks."""
        if not names and not any(map(_lacks_a_model, (*source.ops, *target.ops))):
            return SealedPair(source, target, {})
        ours, theirs = sealed(source.module, names), sealed(target.module, names)
        pair = SealedPair(
            Function(ours.module, ours.functions[source.op]),
            Function(theirs.module, theirs.functions[target.op]),
            ours.faults | theirs.faults,
        )
        for op in (*stand_ins(pair.source), *stand_ins(pair.target)):
            if any(holds_pointers(value.type) for value in (*op.operands, *op.results)):
                raise pair.faults[label_of(op), op.location]
        known = set(map(label_of, stand_ins(pair.source)))
        for op in stand_ins(pair.target):
            if label_of(op) not in known:
                raise pair._blaming(op, "and the source has none that is the same")
        if moved := displaced(pair.source, pair.target):
            raise pair._blaming(moved, "and the transform changed what is around it")
        return pair

    def _blaming(self, op: Op, why: str) -> Unsupported:
        fault = self.faults[label_of(op), op.location]
        return Unsupported(f"{fault.message}, {why}", fault.location, fault.what)

    def excuse(self) -> Unsupported | None:
        """Why the pair has no verdict, if the transform dropped, repeated or moved a stand-in."""
        for ours, theirs in zip_longest(stand_ins(self.source), stand_ins(self.target)):
            if ours is None or theirs is None or label_of(ours) != label_of(theirs):
                return self._blaming(
                    ours or theirs, "and the transform dropped, repeated or moved it"
                )
        return None

    def doubt(self) -> Unsupported | None:
        """Why the pair has no verdict, though it fails for some meaning of its stand-ins."""
        first = next(iter(stand_ins(self.source)), None)
        why = "and whether the target is right depends on such ops"
        return self._blaming(first, why) if first else None

    def uses_results_alike(self) -> bool:
        """Whether each result of a stand-in has as many uses in both.

        If not, the compiler may have folded it, knowing what we don't.
        """

        def counts(function: Function) -> list[int]:
            uses = Counter(value for op in function.ops for value in op.operands)
            return [uses[result] for op in stand_ins(function) for result in op.results]

        return counts(self.source) == counts(self.target)
