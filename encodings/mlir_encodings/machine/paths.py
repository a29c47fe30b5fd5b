"""The first layer of the machine: where a run is, and what it needs in order to be defined."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from mlir_encodings.errors import LocatedError
from mlir_encodings.inputs import Inputs
from mlir_encodings.ir import Op, ScalarType
from mlir_encodings.terms import FALSE, ONE, TRUE, Term, elements
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.windows import Index, Window

Detail = Term | Sequence[Term] | object
"""Fills a `{}` of a reason. Terms are printed as their values in a replay."""


@dataclass(frozen=True)
class Rules:
    """The choices of semantics that both programs run under."""

    any_order: bool = True
    strict_float: bool = False
    folded_constants: frozenset[Term] = frozenset()
    """Float constants that only the target has, which may be folded transcendentals."""
    settings: Mapping[str, object] = field(default_factory=dict)
    """Options that belong to one dialect, by name."""
    may_alias: bool = False
    """Whether memref arguments may overlap one another."""


class HazardKind(Enum):
    UB = auto()
    ASSUMED = auto()
    """An assumption about the source fails. The reason is the assumption."""
    BEYOND = auto()
    """The run is no longer modelled faithfully."""


@dataclass(frozen=True, eq=False)
class Hazard:
    """Something goes wrong at `op` if `condition` holds for some value of `variables`."""

    kind: HazardKind
    condition: Term
    op: Op
    reason: str
    details: tuple[Detail, ...] = ()
    variables: tuple[Term, ...] = ()
    scope: Term = TRUE
    """The part of `condition` that says when the op runs at all."""

    def map(self, change: Callable[[Term], Term]) -> Hazard:
        def detail(part: Detail) -> Detail:
            if isinstance(part, tuple | list):
                return tuple(map(detail, part))
            return change(part) if isinstance(part, Term) else part

        return replace(
            self,
            condition=change(self.condition),
            details=tuple(map(detail, self.details)),
            variables=tuple(map(change, self.variables)),
            scope=change(self.scope),
        )


class CertainUB(Exception):
    """Every run reaches the last hazard, so there is nothing more to encode."""


class OutOfReach(LocatedError):
    """This engine cannot follow the program. Another may."""


class Order(Enum):
    SEQUENTIAL = auto()
    ANY = auto()
    """The iterations run one at a time, in an order that the op does not fix."""
    PARALLEL = auto()
    """Iterations that race are UB."""


@dataclass(frozen=True)
class Range:
    """`start, start + step, ...` below `stop`, in exact integers. The step must be positive."""

    start: Term
    stop: Term
    step: Term = ONE


LoopBody = Callable[[Index, Sequence[Data]], Sequence[Data]]
Step = Callable[[Index, Sequence[Scalar]], Sequence[Scalar]]
Mask = Callable[[Index], Term]


class Paths(ABC):
    def __init__(self, inputs: Inputs, rules: Rules, is_source: bool, op: Op) -> None:
        self.inputs, self.rules, self.is_source = inputs, rules, is_source
        self.op = op
        """The op being encoded."""
        self.path = TRUE
        """The condition under which it runs."""
        self.variables: tuple[Term, ...] = ()
        """The points of the enclosing loops, where the engine keeps those symbolic."""
        self.hazards: list[Hazard] = []
        self.assumptions: set[str] = set()
        """What was taken for granted without a condition to show for it."""
        self.open_results: dict[str, Term] = {}
        self.unprovable: dict[str, Term] = {}
        self.unreplayable: dict[str, Term] = {}
        self._pure = False

    @property
    def assumed(self) -> set[str]:
        """Every assumption that the run has used so far."""
        return self.assumptions | {h.reason for h in self.hazards if h.kind is HazardKind.ASSUMED}

    def require(self, condition: Term, reason: str, *details: Detail) -> None:
        """It is UB to get here unless `condition` holds. `reason` says what went wrong."""
        self._record(HazardKind.UB, condition, reason, details)

    def assume(self, condition: Term, assumption: str) -> None:
        """Leave out the inputs on which the source gets here and `condition` fails."""
        if self.is_source:
            self._record(HazardKind.ASSUMED, condition, assumption, ())

    def faithful_if(self, condition: Term, reason: str) -> None:
        """The encoding is right only if `condition` holds, so nothing is proved without it."""
        self._record(HazardKind.BEYOND, condition, reason, ())

    def _record(
        self, kind: HazardKind, condition: Term, reason: str, details: tuple[Detail, ...]
    ) -> None:
        if condition is not TRUE and (failure := self.path & ~condition) is not FALSE:
            self.add_hazard(
                Hazard(kind, failure, self.op, reason, details, self.variables, self.path)
            )

    def add_hazard(self, hazard: Hazard) -> None:
        self.hazards.append(hazard)
        if hazard.condition is TRUE:
            raise CertainUB

    @contextmanager
    def without_effects(self) -> Iterator[None]:
        outer, self._pure = self._pure, True
        try:
            yield
        finally:
            self._pure = outer

    def require_effects_allowed(self) -> None:
        if self._pure:
            raise self.op.unsupported("with its side effect, inside an op that computes elements,")

    def index(self, value: Data, role: str = "an index") -> Term:
        """The integer in `value`, which must not be poison, since it is used as `role`."""
        if not isinstance(value, Scalar):
            raise TypeError(f"expected a scalar as {role}")
        self.require(~value.poison, "poison is used as {}", role)
        return value.signed

    def indices(self, values: Sequence[Data], role: str = "an index") -> Index:
        return tuple([self.index(value, role) for value in values])

    def condition(self, value: Data, role: str = "a branch condition") -> Term:
        return self.index(value, role).ne(0)

    def poisons(self, condition: Term, reason: str, *details: Detail) -> Term:
        """`condition`, noted as a reason why the op's result is poison."""
        return condition

    def unreliable_if(self, condition: Term, reason: str) -> None:
        """MLIR leaves the result open if `condition` holds, and the encoding has picked one.

        No counterexample may rest on the pick. Nor may a proof, unless the source has the same
        `reason`, and so the same freedom.
        """
        self._note(self.open_results, condition, reason)

    def unprovable_if(self, condition: Term, reason: str) -> None:
        """As `unreliable_if`, but the pick is the usual result, so a counterexample may use it."""
        self._note(self.unprovable, condition, reason)

    def unreplayable_if(self, condition: Term, reason: str) -> None:
        """As `unreliable_if`, but the terms keep the result open, so a proof covers every pick."""
        self._note(self.unreplayable, condition, reason)

    def _note(self, cases: dict[str, Term], condition: Term, reason: str) -> None:
        cases[reason] = cases.get(reason, FALSE) | (self.path & condition)

    def break_tie(self, extreme: Term) -> Term:
        """The result of `ties.extreme_number`. Only a replay of the target picks a zero."""
        return extreme

    def relaxed(self, exact: Term, flags: frozenset[str], operands: Sequence[Term]) -> Term:
        """The result of a float op that fastmath `flags` allow to differ from `exact`."""
        return elements.relaxed(exact, flags)

    @contextmanager
    def under(self, condition: Term) -> Iterator[None]:
        """What is required, loaded or called inside counts only where `condition` holds.

        Stores are not covered: they need `branch`, or a mask.
        """
        outer, self.path = self.path, self.path & condition
        try:
            yield
        finally:
            self.path = outer

    @abstractmethod
    def spend(self, work: int = 1) -> None:
        """Account for work, so that the engine can stop a run that is too long."""

    @abstractmethod
    def tabulate_many(
        self,
        shape: Sequence[Term],
        types: Sequence[ScalarType],
        compute: Callable[[Index], Sequence[Scalar]],
    ) -> list[Tensor]:
        """Tensors whose elements `compute` gives. It may require and load, but not store."""

    def tabulate(
        self, shape: Sequence[Term], type: ScalarType, compute: Callable[[Index], Scalar]
    ) -> Tensor:
        return self.tabulate_many(shape, [type], lambda point: [compute(point)])[0]

    def for_each(self, shape: Sequence[Term], check: Callable[[Index], None]) -> None:
        """Run `check` at each point, for what it requires."""

        def nothing(point: Index) -> list[Scalar]:
            check(point)
            return []

        self.tabulate_many(shape, [], nothing)

    @abstractmethod
    def reduce(
        self,
        extents: Sequence[Term],
        initial: Sequence[Scalar],
        step: Step,
        ordered: bool = False,
        mask: Mask | None = None,
    ) -> list[Scalar]:
        """Fold `step` over the points of a box that `mask` keeps. It may not store.

        This is a declared reduction. It visits in any order, unless `ordered` or the rules say
        row-major, and the regrouping of floats applies to it.
        """

    @abstractmethod
    def loop(
        self,
        ranges: Sequence[Range],
        carried: Sequence[Data],
        body: LoopBody,
        order: Order = Order.SEQUENTIAL,
    ) -> list[Data]:
        """Run `body` at each point of `ranges`. Only a sequential loop may carry values."""

    @abstractmethod
    def may_repeat(self, undecided_trips: int) -> bool:
        """Whether to follow a loop further, after that many trips whose test was not a literal.

        If not, the engine has recorded that this path is beyond it.
        """

    @abstractmethod
    def overwrite(
        self, destination: Tensor, window: Window, source: Tensor, mask: Mask | None = None
    ) -> Tensor:
        """`destination`, with `source` put at the points of `window` that `mask` keeps."""

    @abstractmethod
    def scatter(
        self, destination: Tensor, window: Window, source: Tensor, mask: Mask | None = None
    ) -> Tensor:
        """As `overwrite`, but points that share an index land in any order."""
