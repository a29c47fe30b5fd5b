"""The options of meaning that both programs run under."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import field

from mlir_encodings.ir import Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import TRUE, Term

INDEX_WIDTH = "width of index"
"""The attribute that a module has once its `index` has been made narrower."""


@dataclass(frozen=True)
class Semantics:
    any_order: bool = True
    strict_float: bool = False
    folded_constants: frozenset[Term] = frozenset()
    """Float constants that only the target has, which may be folded transcendentals."""
    settings: Mapping[str, object] = field(default_factory=dict)
    """Options that belong to one dialect, by name."""
    may_alias: bool = False
    """Whether memref arguments may overlap one another, and globals."""
    source_module: Op | None = None
    """Its declarations say what the outside may do, to either program."""
    globals: frozenset[str] = frozenset()
    """The globals that either program names."""
    is_valid: Callable[[Term], bool] = lambda claim: claim is TRUE
    """Whether a claim is known to hold for all values of its unknowns."""
    as_reals: bool = field(default=False, kw_only=True)
    has_pointers: bool = field(default=False, kw_only=True)
    """Whether either program has any, so that sizes in bytes matter."""
    ulps: int | None = field(default=None, kw_only=True)
    """How far a float result may be from the source's. None asks for the same bits."""
    with_tolerances: bool = field(default=False, kw_only=True)
    """Whether each `Inexact` op of the source gives either end of its range, for bounds to span."""
