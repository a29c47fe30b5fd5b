"""Unranked tensors and memrefs, which get ranked types once the arguments' ranks are chosen.

Two programs tell only a few ranks apart: those of the ranked values that meet an unranked one. One
further rank, the *generic* one, stands for all the rest. No op can index a value of that rank, and
so each treats all its elements alike. What `rank` and `dim` say of it are unknown functions of its
shape, so a proof rests on nothing that is peculiar to the rank that was picked.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import field, replace

from mlir_encodings.assumptions import SIZE_LIMIT, SMALL_SIZES
from mlir_encodings.dialects.shared.buffers import require_sizes
from mlir_encodings.ir import (
    INDEX,
    Block,
    FunctionType,
    MemRefType,
    Op,
    ShapedType,
    StridedLayout,
    TensorType,
    Type,
    Value,
)
from mlir_encodings.ir.rewriting import Edit, with_attributes
from mlir_encodings.ir.symbols import has_body, symbol_table
from mlir_encodings.ir.traits import Accesses, CallsOut, Forwards, Frees, Pure, Returns, Terminator
from mlir_encodings.ir.types import UnrankedType, fixed_shape
from mlir_encodings.ir.uses import users
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.machine.control_flow import placeholder
from mlir_encodings.registry import encodes, encoding_of
from mlir_encodings.terms import FALSE, TRUE, Term, all_of, ite
from mlir_encodings.values import Data, MemRef, Scalar, Tensor
from mlir_encodings.values.typing_rules import shaped_type

_MISFIT, _RANK, _DIM = "unranked.misfit", "unranked.rank", "unranked.dim"
_SIZES, _LISTED = "unranked.sizes", "unranked.listed"
_OF_ONE_RANK = (
    "bufferization.clone", "bufferization.materialize_in_destination", "bufferization.to_buffer",
    "bufferization.to_memref", "bufferization.to_tensor", "memref.cast", "memref.copy",
    "memref.memory_space_cast", "tensor.bitcast", "tensor.cast",
)  # fmt: skip
_QUESTIONS = {"memref.rank": _RANK, "tensor.rank": _RANK, "memref.dim": _DIM, "tensor.dim": _DIM}
_RESHAPES = ("memref.reshape", "tensor.reshape")


class NoRank(Exception):
    """The arguments' ranks do not settle that of some value."""


@dataclass(frozen=True)
class Generic:
    rank: int
    others: tuple[int, ...]
    """The ranks that it does not stand for."""


def is_unranked(value: Value) -> bool:
    return isinstance(value.type, UnrankedType)


def _has_one_rank(op: Op) -> bool:
    encoding = encoding_of(op.name)
    is_pointwise = encoding is not None and encoding.is_elementwise and not op.has(Forwards)
    return is_pointwise or op.name in _OF_ONE_RANK


def _listed_ranks(op: Op) -> set[int]:
    if op.name in _RESHAPES and isinstance(sizes := op.operands[1].type, ShapedType):
        return {count for count in fixed_shape(sizes) if count is not None}
    types = (value.type for value in (*op.operands, *op.results))
    return {len(type.shape) for type in types if isinstance(type, ShapedType)}


def generic_rank(ops: Iterable[Op]) -> Generic:
    ranks = {
        rank
        for op in ops
        if any(map(is_unranked, op.results))
        or (_has_one_rank(op) and any(map(is_unranked, op.operands)))
        for rank in _listed_ranks(op)
    }
    return Generic(max({1, *ranks}) + 1, tuple(sorted(ranks)))


def ranked(type: Type, rank: int | None) -> Type:
    if not isinstance(type, UnrankedType):
        return type
    if rank is None:
        raise NoRank
    if not type.is_memref:
        return TensorType((None,) * rank, type.element)
    return MemRefType((None,) * rank, type.element, StridedLayout((None,) * rank, None), type.space)


@dataclass
class Ranking:
    """The ranks of the unranked values of one function, and of those that it calls."""

    module: Op
    generic: Generic | None
    is_source: bool
    _ranks: dict[Value, int] = field(default_factory=dict)
    _edits: dict[Op, list[Op]] = field(default_factory=dict)
    _results: dict[Op, list[int | None]] = field(default_factory=dict)

    def of_results(
        self,
        function: Op,
        arguments: Sequence[int | None],
        wanted: Sequence[int | None] | None = None,
    ) -> list[int | None]:
        """Each list has None for a ranked value. To return other than what is `wanted` is UB."""
        entry = function.regions[0][0].arguments
        for value, rank in zip(entry, arguments, strict=False):
            self._settle([value], [] if rank is None else [rank])
        if function not in self._results:
            old = function.attribute("function_type", FunctionType)
            self._results[function] = [None] * len(old.results)  # For a call of itself.
            self._visit_blocks(function.regions[0], function)
            exits = [x.ops[-1] for x in function.regions[0] if x.ops and x.ops[-1].has(Returns)]
            found = wanted or [self._ranks.get(x) for op in exits[:1] for x in op.operands]
            for op in exits:
                self._fit_results(op, found, may_differ=wanted is not None)
            self._results[function] = found = list(found) or self._results[function]
            inputs = tuple(ranked(value.type, self._ranks.get(value)) for value in entry)
            type = replace(old, inputs=inputs, results=tuple(map(ranked, old.results, found)))
            self._edits[function] = [with_attributes(function, {"function_type": type})]
        return self._results[function]

    def edit(self) -> Edit:
        types = {value: ranked(value.type, rank) for value, rank in self._ranks.items()}
        return Edit(self._edits, retyped=types)

    def _settle(self, values: Iterable[Value], ranks: Collection[int]) -> None:
        for value in filter(is_unranked, values):
            if len(set(ranks)) != 1 or self._ranks.setdefault(value, min(ranks)) not in ranks:
                raise NoRank

    def _known(self, values: Iterable[Value]) -> set[int]:
        return {self._ranks[value] for value in values if value in self._ranks}

    def _fit_results(self, exit: Op, wanted: Sequence[int | None], may_differ: bool) -> None:
        operands, misfits = list(exit.operands), []
        for at, (value, rank) in enumerate(zip(exit.operands, wanted, strict=False)):
            if rank is not None and self._ranks.get(value, rank) != rank:
                if not may_differ:
                    raise NoRank
                operands[at] = Value(value.name, ranked(value.type, rank))
                why = f"result {at} has rank {self._ranks[value]}, and in the source {rank}"
                misfits.append(
                    Op(_MISFIT, (), (operands[at],), {"why": why}, location=exit.location)
                )
        self._edits[exit] = [*misfits, replace(exit, operands=tuple(operands))]

    def _visit_blocks(self, blocks: Iterable[Block], function: Op) -> None:
        for op in (op for block in blocks for op in block.ops):
            if op in self._edits or (self.is_source and self._is_only_measured(op, function)):
                continue
            if any(is_unranked(value) and value not in self._ranks for value in op.operands):
                raise NoRank
            self._visit(op, function)

    def _is_only_measured(self, op: Op, function: Op) -> bool:
        """A reshape needs no rank if it is only asked for its sizes, since it lists those.

        That leaves out its UB, which only a source can do without.
        """
        if op.name not in _RESHAPES or not is_unranked(op.results[0]) or _listed_ranks(op):
            return False
        questions, listed = users(function, op.results[0]), op.operands[1]
        if not all(each.name in _QUESTIONS for each in questions):
            return False
        sizes = Value(listed.name, TensorType((None,), shaped_type(listed.type).element))
        self._edits[op] = [Op(_SIZES, (listed,), (sizes,), location=op.location)]
        for each in questions:
            self._edits[each] = [replace(each, name=_LISTED, operands=(sizes, *each.operands[1:]))]
        return True

    def _visit(self, op: Op, function: Op) -> None:
        given, inner = self._known(op.operands), [x for region in op.regions for x in region]
        callee = symbol_table(self.module).callee(op, function)
        if callee is not None and has_body(callee):
            ranks = self.of_results(callee, [self._ranks.get(value) for value in op.operands])
            for value, rank in zip(op.results, ranks, strict=False):
                self._settle([value], [] if rank is None else [rank])
        elif callee is None and (op.has(Forwards) or op.has(Terminator)):
            self._settle((x for block in (*inner, *op.successors) for x in block.arguments), given)
            self._visit_blocks(inner, function)
            given |= self._known(
                x for block in inner for end in block.ops[-1:] for x in end.operands
            )
            self._settle(op.results, given)
        elif any(map(is_unranked, (*op.operands, *op.results))):
            self._visit_use(op, given, is_handed_out=callee is not None or op.has(CallsOut))
        else:
            self._visit_blocks(inner, function)

    def _visit_use(self, op: Op, given: set[int], is_handed_out: bool) -> None:
        if op.regions:
            raise NoRank
        if _has_one_rank(op):
            ranks = given | _listed_ranks(op)
            self._settle(op.results, [min(ranks)] if ranks else [])
            if len(ranks) > 1:
                why = f"'{op.name}' is given the ranks {sorted(ranks)}, and needs one"
                self._edits[op] = [Op(_MISFIT, (), op.results, {"why": why}, location=op.location)]
            return
        self._settle(op.results, _listed_ranks(op) if op.name in _RESHAPES else [])
        if op.name == "memref.reshape" and given:
            # It takes its operand to be contiguous.
            type = ranked(op.operands[0].type, min(given))
            assert isinstance(type, MemRefType)
            dense = Value(op.operands[0].name, replace(type, layout=None))
            cast = Op("memref.cast", op.operands[:1], (dense,), location=op.location)
            self._edits[op] = [cast, replace(op, operands=(dense, *op.operands[1:]))]
        if self.generic is None or self.generic.rank not in given:
            return
        if op.name in _QUESTIONS:
            others = self.generic.others
            self._edits[op] = [replace(op, name=_QUESTIONS[op.name], attributes={"not": others})]
        elif not (is_handed_out or op.has(Frees)):
            raise NoRank


@encodes(_MISFIT, attributes={"why"})
def misfit(m: Machine, op: Op) -> list[Data]:
    m.require(FALSE, "{}", op.attribute("why", str))
    return [placeholder(m, result.type) for result in op.results]


def _small(m: Machine, name: str, key: Sequence[Term], fallback: int, *barred: int) -> Term:
    m.assumptions.add(SMALL_SIZES)
    number = m.inputs.element(name, INDEX, key).signed
    is_possible = all_of([number >= 0, number < SIZE_LIMIT, *(number.ne(x) for x in barred)])
    return ite(is_possible, number, fallback)


@encodes(_RANK, attributes={"not"}, traits={Accesses(), Pure})
def rank(m: Machine, op: Op, source: Tensor | MemRef) -> Scalar:
    return Scalar.index(_small(m, "a rank", source.shape, source.rank, *op.integers("not")))


@encodes(_DIM, attributes={"not"}, traits={Accesses(), Pure})
def dim(m: Machine, op: Op, source: Tensor | MemRef, position: Scalar) -> Scalar:
    axis = m.index(position)
    m.require((axis >= 0) & (axis < rank(m, op, source).signed), "there is no axis {}", axis)
    return Scalar.index(_small(m, "a size", (*source.shape, axis), 0), source.poison)


@encodes(_SIZES, traits={Accesses(reads=True)})
def sizes(m: Machine, op: Op, listed: Tensor | MemRef) -> Tensor:
    m.doubt_if(TRUE, "a reshape to an unknown rank may not fit its operand")
    return m.memory.read(listed) if isinstance(listed, MemRef) else listed


@encodes(_LISTED, traits={Pure})
def listed(m: Machine, op: Op, sizes: Tensor, axis: Scalar | None = None) -> Scalar:
    """The rank, or the size of an axis."""
    if axis is None:
        return Scalar.index(sizes.shape[0])
    size = m.index(m.load(sizes, [m.index(axis)]), "a size")
    require_sizes(m, [size])
    return Scalar.index(size)
