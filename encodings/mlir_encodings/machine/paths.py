"""The first layer of the machine: where a run is, and what it needs in order to be defined."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from mlir_encodings.errors import LocatedError, Malformed
from mlir_encodings.ir import I1, Op, ScalarType
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms import FALSE, ONE, TRUE, Term, all_of, choices, integer
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.values.windows import Index, Window

FASTMATH, TIE, ORDER, GROUPING = "fastmath", "tie", "order", "grouping"
"""Kinds of choices that the engines know."""

Detail = Term | Sequence[Term] | object
"""Fills a `{}` of a reason. Terms are printed as their values in a replay."""


@dataclass(frozen=True)
class Semantics:
    """The choices of semantics that both programs run under."""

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


class ViolationKind(Enum):
    UB = auto()
    ASSUMED = auto()
    """An assumption about the source fails. The reason is the assumption."""
    APPROXIMATED = auto()
    """The run is no longer modelled faithfully."""
    OPEN = auto()
    """The target may behave in other ways than the one that the run goes on with."""


@dataclass(frozen=True, eq=False)
class Violation:
    """Something goes wrong at `op` if `condition` holds for some value of `variables`."""

    kind: ViolationKind
    condition: Term
    op: Op
    reason: str
    details: tuple[Detail, ...] = ()
    variables: tuple[Term, ...] = ()
    scope: Term = TRUE
    """The part of `condition` that says when the op runs at all."""

    def map(self, change: Callable[[Term], Term]) -> Violation:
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
    """Every run reaches the last violation, so there is nothing more to encode."""


class Halted(Exception):
    """A call has certainly not returned, so there is nothing more to encode."""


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
    def __init__(self, inputs: Inputs, semantics: Semantics, is_source: bool, module: Op) -> None:
        self.inputs, self.semantics, self.is_source, self.module = (
            inputs,
            semantics,
            is_source,
            module,
        )
        self.op = module
        """The op being encoded."""
        self.path = TRUE
        """The condition under which it runs."""
        self.variables: tuple[Term, ...] = ()
        """The points of the enclosing loops, where the engine keeps those symbolic."""
        self.violations: list[Violation] = []
        self.assumptions: set[str] = set()
        """What was taken for granted without a condition to show for it."""
        self.halted = FALSE
        """When an earlier call has not returned, so that nothing from here on happens."""
        self.doubts: dict[str, Term] = {}
        """When no counterexample may rest on the run, by reason."""
        self.sites: dict[str, Op] = {}
        """The op behind each kind of choice, and each array of unspecified contents."""
        self._occurrences: Counter[str] = Counter()
        self._ordinals: dict[Op, int] = {}
        self._made: list[Term] = []
        self._given: list[Term] = []
        self._pure = False

    @property
    def assumed(self) -> set[str]:
        """Every assumption that the run has used so far."""
        return self.assumptions | {
            h.reason for h in self.violations if h.kind is ViolationKind.ASSUMED
        }

    def require(self, condition: Term, reason: str, *details: Detail) -> None:
        """It is UB to get here unless `condition` holds. `reason` says what went wrong."""
        self._record(ViolationKind.UB, condition, reason, details)

    def assume(self, condition: Term, assumption: str) -> None:
        """Leave out the inputs on which the source gets here and `condition` fails."""
        if self.is_source:
            self._record(ViolationKind.ASSUMED, condition, assumption, ())

    def approximate_unless(self, condition: Term, reason: str) -> None:
        """The encoding is right only if `condition` holds, so nothing is proved without it."""
        self._record(ViolationKind.APPROXIMATED, condition, reason, ())

    def _record(
        self, kind: ViolationKind, condition: Term, reason: str, details: tuple[Detail, ...]
    ) -> None:
        if condition is TRUE:
            return
        if (failure := all_of((self.path, ~self.halted, ~condition))) is not FALSE:
            self.add_violation(
                Violation(kind, failure, self.op, reason, details, self.variables, self.path)
            )

    def add_violation(self, violation: Violation) -> None:
        self.violations.append(violation)
        if violation.condition is TRUE and violation.kind is not ViolationKind.OPEN:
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
            raise Malformed(f"expected a scalar as {role}")
        self.require(~value.poison, "poison is used as {}", role)
        return value.signed

    def indices(self, values: Sequence[Data], role: str = "an index") -> Index:
        return tuple([self.index(value, role) for value in values])

    def condition(self, value: Data, role: str = "a branch condition") -> Term:
        return self.index(value, role).ne(0)

    def poisons(self, condition: Term, reason: str, *details: Detail) -> Term:
        """`condition`, noted as a reason why the op's result is poison."""
        return condition

    def ordinal(self) -> int:
        """The running op's place in the text of its module."""
        if not self._ordinals:
            self._ordinals = {op: ordinal for ordinal, op in enumerate(self.module.walk())}
        return self._ordinals.get(self.op, 0)

    def instance(self, site: str) -> Index:
        """What tells this run of the op from each other one."""
        self.sites[site] = self.op
        self._occurrences[site] += 1
        return (integer(self._occurrences[site] - 1), *self.variables)

    @property
    def instances_made(self) -> int:
        return self._occurrences.total()

    def choose(self, kind: str) -> Term:
        """A new choice. A target must be right for both values, and a source may take either.

        It is false where the op does what is usual. The source follows a target's of like `kind`.
        """
        if self._given:
            return self._given.pop(0)
        site = choices.site_name(self.is_source, self.ordinal(), kind)
        self._made.append(choice := self.new_choice(site, self.instance(site)))
        return choice

    def new_choice(self, site: str, instance: Index) -> Term:
        if site in self.inputs.contents:
            return self.inputs.element(site, I1, instance).truth
        return choices.choice(site, instance)

    def choices_in(self, run: Callable[[], object]) -> list[Term]:
        """The choices that `run` makes."""
        mark = len(self._made)
        run()
        return self._made[mark:]

    @contextmanager
    def choosing(self, given: Sequence[Term]) -> Iterator[None]:
        """What runs inside makes these choices again."""
        outer, self._given = self._given, list(given)
        try:
            yield
        finally:
            self._given = outer

    def relaxed(self, exact: Term, flags: frozenset[str], operands: Sequence[Term]) -> Term:
        """The result of a float op that fastmath `flags` allow to differ from `exact`."""
        return choices.relaxed(exact, flags, self.choose(FASTMATH))

    def one_of(self, kind: str, usual: Scalar, given: Sequence[Term], other: Scalar) -> Scalar:
        """A result with many outcomes, such as `usual` and `other`. `given` decides which."""
        return Scalar.of(choices.open_element(usual.element, given, self.choose(kind)))

    def open_if(self, condition: Term, reason: str, is_usual: bool = False) -> None:
        """MLIR leaves more than a result open if `condition` holds, and the encoding has picked.

        A source may behave as picked. A target need not, so it has no proof. No counterexample
        rests on the pick, unless it `is_usual` and the target's.
        """
        if not self.is_source:
            self._record(ViolationKind.OPEN, ~condition, reason, ())
        if self.is_source or not is_usual:
            self.doubt_if(condition, reason)

    def doubt_if(self, condition: Term, reason: str) -> None:
        """No counterexample may rest on this run if `condition` holds."""
        if (when := self.path & condition) is not FALSE:
            self.doubts[reason] = self.doubts.get(reason, FALSE) | when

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

    def for_each(self, shape: Sequence[Term], check: Callable[[Index], object]) -> None:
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
        is_tree: bool = False,
    ) -> list[Scalar]:
        """Fold `step` over the points of a box that `mask` keeps. It may not store.

        This is a declared reduction. It visits in any order, unless `ordered` or the user asks for
        row-major, and the regrouping of floats applies to it. A tree never has an order.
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
