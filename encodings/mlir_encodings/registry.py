"""The table from op names to their meanings, filled by decorators in the dialect modules."""

from __future__ import annotations

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from mlir_encodings.ir import Op
from mlir_encodings.terms import Term
from mlir_encodings.values import Data, Scalar, Tensor

Function = TypeVar("Function", bound=Callable[..., Data | Sequence[Data] | None])
Form = Literal["general", "elementwise", "terminator"]


@dataclass(frozen=True)
class Encoding:
    function: Callable[..., Data | Sequence[Data] | None]
    form: Form
    attributes: frozenset[str] | None
    """The attributes that it accounts for; any other makes the op unsupported. None allows all."""
    passes_poison_sizes: bool = False
    """Whether it may be given a tensor whose size is poison. For any other op that is UB."""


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


_DIALECTS = "mlir_encodings.dialects"
_ENCODINGS: dict[str, Encoding] = {}
ANY_ORDER: dict[str, AnyOrder] = {}
_OPAQUE_TYPES: set[str] = set()


def _decorator(
    names: Sequence[str], form: Form, attributes: Collection[str] | None
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        known = None if attributes is None else frozenset({*attributes, "operandSegmentSizes"})
        _ENCODINGS.update(dict.fromkeys(names, Encoding(function, form, known)))
        return function

    return register


def encodes(*names: str, attributes: Collection[str] | None = ()) -> Callable[[Function], Function]:
    """Give ops their meaning, as `function(machine, op, *operands)`, which returns the results.

    The name `dialect.*` covers the ops of a dialect that have no entry of their own.
    """
    return _decorator(names, "general", attributes)


def encodes_elementwise(
    *names: str, attributes: Collection[str] = ()
) -> Callable[[Function], Function]:
    """As `encodes`, for a function of scalars. It is applied to tensors and vectors pointwise."""
    return _decorator(names, "elementwise", attributes)


def terminators(*names: str, attributes: Collection[str] = ()) -> None:
    """Declare ops that end a block. The op that owns the block gives them their meaning."""
    _decorator(names, "terminator", attributes)(lambda *_: None)


def pass_poison_sizes(*names: str) -> None:
    """Declare that these ops, which have their encodings, account for `Tensor.poison`."""
    _ENCODINGS.update({name: replace(_ENCODINGS[name], passes_poison_sizes=True) for name in names})


def opaque_types(*prefixes: str) -> None:
    """Declare that some encodings produce values of the types that start with `prefixes`."""
    _OPAQUE_TYPES.update(prefixes)


def is_declared_type(text: str) -> bool:
    return text.startswith(tuple(_OPAQUE_TYPES))


def _builtin_dialects() -> list[str]:
    return [
        module.name for module in pkgutil.iter_modules(importlib.import_module(_DIALECTS).__path__)
    ]


def encoding_of(name: str) -> Encoding | None:
    """The meaning of an op. Its dialect's module is imported on first use."""
    found = _ENCODINGS.get(name)
    if found is None:
        dialect = name.partition(".")[0]
        if dialect in _builtin_dialects():
            importlib.import_module(f"{_DIALECTS}.{dialect}")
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
    lifted = (Tensor,) * (encoding.form == "elementwise")
    for name, parameter in list(signature.parameters.items())[2:]:
        kinds, is_many = parameter.annotation, parameter.kind is parameter.VAR_POSITIONAL
        is_declared = name in given and not is_many and kinds is not parameter.empty
        if is_declared and not isinstance(given[name], (kinds, *lifted)):
            return f"its operand '{name}' is of the wrong kind"
    return None


def encoded_ops() -> list[str]:
    """The names of all built-in ops, and of those that plug-ins have registered so far."""
    for dialect in _builtin_dialects():
        importlib.import_module(f"{_DIALECTS}.{dialect}")
    return sorted(_ENCODINGS)
