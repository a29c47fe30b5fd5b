"""The table from op names to their meanings, filled by decorators in the dialect modules."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import (
    FunctionLike,
    Pure,
    Terminator,
    Traits,
    builtin_dialects,
    load_dialect,
    set_traits,
)
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import Term
from mlir_encodings.values import Data, Scalar, Tensor

Function = TypeVar("Function", bound=Callable[..., Data | Sequence[Data] | None])


@dataclass(frozen=True)
class Encoding:
    function: Callable[..., Data | Sequence[Data] | None]
    is_elementwise: bool
    attributes: frozenset[str] | None
    """The attributes that it accounts for; any other makes the op unsupported. None allows all."""


@dataclass(frozen=True)
class AnyOrder:
    """How a reduction by one binary op behaves, when its terms may come in any order."""

    breaks: Callable[[frozenset[str], Scalar, Sequence[Scalar]], Term] | None = None
    """Whether some order breaks a flag, given the flags, the initial value and the terms."""
    explain: Callable[[frozenset[str], Scalar, Sequence[Scalar]], str] | None = None
    """Why no order does, for literal values."""
    commutes: bool = True
    """Whether the accumulator may be the second operand as well as the first."""
    exact: bool = True
    """Whether the value is the same in every order. Rounding makes it differ."""


_OF_A_FUNCTION = ("sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs")
_ENCODINGS: dict[str, Encoding] = {}
ANY_ORDER: dict[str, AnyOrder] = {}
_OPAQUE_TYPES: set[str] = set()


def _decorator(
    names: Sequence[str], is_elementwise: bool, attributes: Collection[str] | None, traits: Traits
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        known = None if attributes is None else frozenset({*attributes, "operandSegmentSizes"})
        for name in names:
            _ENCODINGS[name] = Encoding(function, is_elementwise, known)
            set_traits(name, traits)
        return function

    return register


def encodes(
    *names: str, attributes: Collection[str] | None = (), traits: Traits = ()
) -> Callable[[Function], Function]:
    """Give ops their meaning, as `function(machine, op, *operands)`, which returns the results.

    The name `dialect.*` covers the ops of a dialect that have no entry of their own.
    """
    return _decorator(names, False, attributes, traits)


def encodes_elementwise(
    *names: str, attributes: Collection[str] = (), traits: Traits = ()
) -> Callable[[Function], Function]:
    """As `encodes`, for a pure function of scalars. It applies to tensors and vectors pointwise."""
    return _decorator(names, True, attributes, (*traits, Pure))


def declare(*names: str, traits: Traits, attributes: Collection[str] | None = ()) -> None:
    """Register ops whose traits are all their meaning, such as terminators and functions."""
    if attributes is not None and FunctionLike in traits:
        attributes = {*attributes, *_OF_A_FUNCTION}

    encodes(*names, attributes=attributes, traits=traits)(_cannot_run)


def _cannot_run(machine: object, op: Op, *operands: Data) -> None:
    if op.has(Terminator):
        raise op.invalid("must end its block")
    raise op.unsupported("inside a function")


def has_meaning(op: Op) -> bool:
    """Whether its encoding or its traits say all that it does."""
    if (encoding := encoding_of(op.name)) is None:
        return False
    return encoding.function is not _cannot_run or op.has(Terminator) or op.has(FunctionLike)


def opaque_types(*prefixes: str) -> None:
    """Declare that some encodings produce values of the types that start with `prefixes`."""
    _OPAQUE_TYPES.update(prefixes)


def is_declared_type(text: str) -> bool:
    return text.startswith(tuple(_OPAQUE_TYPES))


def encoding_of(name: str) -> Encoding | None:
    """The meaning of an op. Its dialect's module is imported on first use."""
    found = _ENCODINGS.get(name)
    if found is None:
        load_dialect(dialect := name.partition(".")[0])
        found = _ENCODINGS.get(name) or _ENCODINGS.get(f"{dialect}.*")
    return found


def misfit_of(op: Op, operands: Sequence[Data]) -> str | None:
    """How `operands` differ, in number or kind, from what the op's encoding declares."""
    encoding = encoding_of(op.name)
    if encoding is None:
        return None
    try:
        signature = inspect.signature(encoding.function, eval_str=True)
        given = signature.bind(None, op, *operands).arguments
    except TypeError:
        return f"it has {len(operands)} operands"
    lifted = (Tensor,) * encoding.is_elementwise
    for name, parameter in list(signature.parameters.items())[2:]:
        kinds, is_many = parameter.annotation, parameter.kind is parameter.VAR_POSITIONAL
        is_declared = name in given and not is_many and kinds is not parameter.empty
        if is_declared and not isinstance(given[name], (kinds, *lifted)):
            return f"its operand '{name}' is of the wrong kind"
    return None


def encoded_ops() -> list[str]:
    """The names of all built-in ops, and of those that plug-ins have registered so far."""
    for dialect in builtin_dialects():
        load_dialect(dialect)
    return sorted(_ENCODINGS)
