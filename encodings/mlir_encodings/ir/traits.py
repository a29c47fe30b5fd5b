"""What an op is, as its dialect declares. Code outside the dialects asks this, not the name."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import TYPE_CHECKING

from mlir_encodings.lazy_dataclasses import dataclass

if TYPE_CHECKING:
    from mlir_encodings.ir.operations import Op, Value


@dataclass(frozen=True)
class Trait:
    """An op that has a subclass of a trait has that trait too."""


class RunsOnce(Trait):
    """Each time it runs, each of its regions is entered once at most."""


class Forwards(Trait):
    """Its results and block arguments may be its operands, or those of its terminators."""


class EndsStack(Trait):
    """What its region allocates on the stack is gone when it ends."""


class Module(Trait):
    """Its region holds symbols."""


class FunctionLike(RunsOnce):
    """It has a `sym_name` and a `function_type`, and its one region is its body, if not empty."""


@dataclass(frozen=True)
class Global(Trait):
    """A named buffer, with a `type` and perhaps an `initial_value`."""

    restated: Callable[[Op], Op | None] = lambda op: op
    """An op with those attributes, if it spells them otherwise. None if it has no model."""


class GetsGlobal(Trait):
    """Its result is the buffer of the global that it names."""


@dataclass(frozen=True)
class Call(Forwards):
    """It passes its operands to a function, and has the function's results."""

    callee: str = "callee"
    """The attribute that names the function."""


class Terminator(Trait):
    """It ends a block. The op that owns the block gives it its meaning."""


class Returns(Terminator):
    """It ends a function, whose results are its operands."""


class Unreachable(Terminator):
    """It is UB to get here."""


class CallsOut(Trait):
    """It hands its operands to code that is not in the module."""


class Uninterpreted(CallsOut):
    """It stands for code that both programs have."""


class Asserts(Trait):
    """It stops the program with its `msg`, unless its operand holds."""


class Pure(Trait):
    """It touches no memory and has no effect. It may still have UB."""


class Inexact(Trait):
    """Its specification lets floats be off. A source shows how far if `with_tolerances`."""


class Constant(Pure):
    """Its result depends on its attributes alone."""


class CountsLanes(Pure):
    """It counts the lanes of its vectors in 32 bits, as LLVM does."""


class ReadsVscale(Pure):
    """Its result depends on vscale, though it has no scalable type."""


class Poison(Constant):
    """Its result is poison."""


class Chooses(Pure):
    """Two of them may give different results for the same operands."""


class Undefined(Pure):
    """Each use of its result may see another value."""


class Converts(Pure):
    """Its results are its operands, in the types that a conversion gives them."""


class Rearranges(Pure):
    """Its result is made of parts of its operands. It looks at none but a third, a position."""


class Selects(Pure, Forwards):
    """Its result is its second operand or its third, as the first says."""


@dataclass(frozen=True)
class Operator(Pure):
    """People write it as `symbol`, between its two operands."""

    symbol: str


@dataclass(frozen=True)
class Twin(Trait):
    """It computes what the op `name` does."""

    name: str


class Reinterprets(Trait):
    """Its result leads to the memory around its operand's elements too."""


class ShowsAddress(Pure):
    """Its result is the address in its operand, as a number."""


class MultiplyAdds(Pure):
    """It multiplies and adds floats with one rounding."""


class MayFuse(MultiplyAdds):
    """It may also round twice."""


class PassesPoisonSizes(Trait):
    """It accounts for `Tensor.poison`. For any other op, a tensor whose size is poison is UB."""


class Allocates(Trait):
    """Its result shares no memory with its operands."""


class Frees(Trait):
    """It may free the buffers of its operands."""


class View(Trait):
    """Its results are in the buffer of its first operand, or will be once that is bufferized."""


class Slices(Trait):
    """It has the `static_offsets`, `static_sizes` and `static_strides` of a part of an operand."""


@dataclass(frozen=True)
class Accesses(Trait):
    """All that it does to the elements of its operands, none of which it keeps."""

    reads: bool = False
    writes: bool = False
    stored: int | None = None
    """The position of the operand that it writes, rather than writes to."""
    is_atomic: bool = False
    may_refuse: bool = False
    """Whether it writes only if it finds the value that it was told to expect."""


@dataclass(frozen=True)
class Destinations(Trait):
    """It reads its operands, and writes to some: in place, or for tensors into its results."""

    of: Callable[[Op], Sequence[Value]]
    is_read: bool = True
    """Whether it may read what they held."""


def second_operand(op: Op) -> Sequence[Value]:
    return op.operands[1:2]


class Loop(Forwards):
    """Its regions may run many times."""


class CountedLoop(Loop):
    """Its trips are known when it starts.

    Its body's arguments are the induction variables, and then one for each result that it carries,
    whose initial values are its last operands.
    """


class ParallelLoop(CountedLoop):
    """Its iterations have no order."""


class Queued(Trait):
    """It may take tokens to wait for, and give one in place of blocking."""


class Launches(Queued):
    """It runs a kernel on a grid: in a parallel loop over blocks, loops over their threads."""


class UsesSubgroups(Trait):
    """What it does depends on the size of a subgroup."""


class StructuredOp(Destinations):
    """It visits an iteration space, reading its inputs and updating its outputs by a body."""


Traits = Collection[Trait | type[Trait]]
"""A class stands for its instance with no arguments."""

_DIALECTS = "mlir_encodings.dialects"
_TRAITS: dict[str, tuple[Trait, ...]] = {}


@cache
def builtin_dialects() -> frozenset[str]:
    found = pkgutil.iter_modules(importlib.import_module(_DIALECTS).__path__)
    return frozenset(module.name for module in found)


@cache
def load_dialect(dialect: str) -> None:
    """Have a built-in dialect register its ops. Most programs use few, so each waits for this."""
    if dialect in builtin_dialects():
        importlib.import_module(f"{_DIALECTS}.{dialect}")


def set_traits(name: str, traits: Traits) -> None:
    _TRAITS[name] = tuple(each() if isinstance(each, type) else each for each in traits)
    traits_of.cache_clear()
    kinds_of.cache_clear()


@cache
def traits_of(name: str) -> tuple[Trait, ...]:
    """An op that no dialect has registered has none."""
    dialect = name.partition(".")[0]
    if name not in _TRAITS:
        load_dialect(dialect)
    return _TRAITS.get(name, _TRAITS.get(f"{dialect}.*", ()))


@cache
def kinds_of(name: str) -> frozenset[type]:
    return frozenset(kind for trait in traits_of(name) for kind in type(trait).__mro__)
