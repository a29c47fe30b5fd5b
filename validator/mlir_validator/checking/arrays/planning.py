"""Which statements are needed, which change an array in place, and which trips run in lock step."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from mlir_encodings.machine import Violation
from mlir_encodings.terms import Term, integer
from mlir_encodings.terms.integers import linear, linear_parts
from mlir_encodings.terms.rewriting import subterms
from mlir_encodings.values.windows import Index, linearize
from mlir_validator.checking.arrays.program import (
    Check,
    Define,
    Repeat,
    Statement,
    Update,
    flattened,
    points,
)


def _strides_past(parts: Sequence[Term], variable: Term, fixed: Collection[Term]) -> bool:
    """Whether one step of `variable` moves each of `parts` past all that any of them can reach."""
    shared, rests = set(), []
    for part in parts:
        constant, factors = linear_parts(part)
        common = {x: n for x, n in factors.items() if x is variable or x.free.issubset(fixed)}
        shared.add(frozenset(common.items()))
        rests.append(linear(constant, {x: n for x, n in factors.items() if x not in common}))
    reach = max(rest.high for rest in rests) - min(rest.low for rest in rests)
    return len(shared) == 1 and reach < abs(dict(shared.pop()).get(variable, 0))


def are_apart(
    accesses: Sequence[Index | None], shape: Sequence[int], variable: Term, fixed: Collection[Term]
) -> bool:
    """Whether two values of `variable` never give one element. None stands for every element."""
    places = [index for index in accesses if index is not None]
    if len(places) < len(accesses):
        return False
    sizes = [integer(size) for size in shape]
    axes = [*zip(*places, strict=True), [linearize(index, sizes) for index in places]]
    return not places or any(_strides_past(parts, variable, fixed) for parts in axes)


class Planner:
    """Fills in the fields of statements that say how to run them."""

    def __init__(
        self,
        aliases: Mapping[Term, Term],
        shapes: Mapping[Term, Sequence[int] | None],
        violations: Collection[Violation],
    ) -> None:
        """Only the checks of `violations` count, since an encoding may take one back."""
        self._aliases, self._shapes, self._violations = aliases, shapes, {None, *violations}
        self.data_free: list[Check] = []
        """The checks that read no array. They are taken out, since they need no run."""

    def plan(self, statements: Sequence[Statement], live: set[Term]) -> list[Statement]:
        """Those that the arrays in `live` or a check depend on. `live` gains all that they read."""
        return self._block(statements, live, set(), ())

    def resolved(self, array: Term) -> Term:
        while array in self._aliases:
            array = self._aliases[array]
        return array

    def _arrays_in(self, terms: Iterable[Term]) -> set[Term]:
        return {self.resolved(x) for term in terms for x in term.free if x.kind == "array"}

    def _block(
        self, statements: Sequence[Statement], live: set[Term], own: set[Term], outer: Index
    ) -> list[Statement]:
        """`live` gains all that they read. Only an `own` array may be used up."""
        own, kept = own.union(*map(_given_by, statements)), []
        for statement in reversed(statements):
            if isinstance(statement, Check):
                if not self._stays(statement, outer):
                    continue
            elif not isinstance(statement, Repeat) and live.isdisjoint(_given_by(statement)):
                continue
            kept.append(statement)
            if isinstance(statement, Repeat):
                read = self._repeat(statement, live, own, outer)
            else:
                read = self._arrays_in(statement.terms)
            if isinstance(statement, Update):
                read.add(old := self.resolved(statement.old))
                statement.old, statement.is_in_place = old, old in own and old not in live
            statement.spent = (read & own) - live
            live |= read
        return kept[::-1]

    def _stays(self, check: Check, outer: Index) -> bool:
        if check.violation not in self._violations:
            return False
        reads_data = bool(self._arrays_in(check.terms))
        own = check.variables[len(outer) * reads_data :]
        check.variables = tuple(each for each in own if each in check.condition.free)
        self.data_free[:0] = [] if reads_data else [check]
        return reads_data

    def _repeat(self, loop: Repeat, live: set[Term], own: set[Term], outer: Index) -> set[Term]:
        """Gives the arrays that it reads."""
        read, during = {x.final for x in loop.carried}, {x.during for x in loop.carried}
        loop.body = self._block(loop.body, read, during, outer + loop.variables)
        for each in reversed(loop.carried):
            initial = each.initial = self.resolved(each.initial)
            each.is_in_place = initial in own and initial not in live and initial not in read
            read.add(initial)
        accesses = [(list(self._accesses(loop, x.during)), x.during) for x in loop.carried]
        for depth, variable in enumerate(loop.variables):
            fixed = {*outer, *loop.variables[:depth]}
            if all(are_apart(xs, self._shapes[at] or (), variable, fixed) for xs, at in accesses):
                loop.independent.add(variable)
        loop.width = max(map(_width, loop.body), default=1)
        return read

    def _accesses(self, loop: Repeat, during: Term) -> Iterator[Index | None]:
        """Where one trip reads and writes the memory of `during`."""
        versions = {during}
        for statement in flattened(loop.body):
            if isinstance(statement, Repeat):
                for each in (x for x in statement.carried if x.initial in versions):
                    yield from () if each.is_in_place else [None]
                    versions |= {each.during, each.after}
                continue
            if isinstance(statement, Update) and statement.old in versions:
                yield statement.index if statement.is_in_place else None
                versions.add(statement.new)
            reads = (term for term in subterms(statement.terms) if term.kind == "read")
            yield from (x.args[1:] for x in reads if self.resolved(x.args[0]) in versions)


def _given_by(statement: Statement) -> Sequence[Term]:
    if isinstance(statement, Repeat):
        return [each.after for each in statement.carried]
    if isinstance(statement, Define):
        return statement.arrays
    return [statement.new] if isinstance(statement, Update) else []


def _width(statement: Statement) -> int:
    if isinstance(statement, Repeat):
        return statement.width * points(statement.independent)
    return points(statement.variables)
