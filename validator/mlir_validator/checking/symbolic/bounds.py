"""Reading what a guard says about one variable: its bounds, and the step of its loop."""

from collections.abc import Iterable, Iterator

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import FALSE, ONE, ZERO, Term, ceil_div, conjuncts, integer
from mlir_encodings.terms.integers import factors_of, linear_parts, product, weighted_sum


def atoms(guard: Term) -> list[Term]:
    """The conjuncts of `guard`, with comparisons against `min`, `max` and `floordiv` opened."""
    return list(dict.fromkeys(atom for part in conjuncts(guard) for atom in _opened(part)))


def _opened(atom: Term) -> Iterator[Term]:
    _, coefficients = linear_parts(atom.args[0]) if atom.kind == "le" else (0, {})
    for inner, factor in coefficients.items():
        if inner.kind in ("min", "max"):
            rest = atom.args[0] - inner * factor
            cases = [part * factor + rest <= 0 for part in inner.args]
            possible = [case for case in cases if case is not FALSE]
            if (inner.kind == "max") != (factor > 0):
                if len(possible) != 1:
                    continue
                cases = possible
        elif inner.kind == "div" and abs(factor) == 1 and inner.args[1].kind == "int":
            (dividend, by), rest = inner.args, atom.args[0] - inner * factor
            cases = [dividend < (1 - rest) * by if factor > 0 else dividend >= rest * by]
        else:
            continue
        for case in cases:
            yield from atoms(case)
        return
    yield atom


def split_off(term: Term, variable: Term) -> tuple[Term, Term] | None:
    """(factor, rest) with `term == factor * variable + rest`, if neither has the variable."""
    constant, coefficients = linear_parts(term)
    factor, rest = [], []
    for atom, weight in coefficients.items():
        others = [part for part in factors_of(atom) if part is not variable]
        if variable not in atom.free:
            rest.append((atom, weight))
        elif len(others) == len(factors_of(atom)) - 1 and variable not in product(others).free:
            factor.append((product(others), weight))
        else:
            return None
    return (weighted_sum(0, factor), weighted_sum(constant, rest)) if factor else None


def in_interval(value: Term, variable: Term) -> Term:
    """Terms were simplified knowing the variable's interval, so a stand-in must lie in it."""
    return (value >= variable.low) & (value <= variable.high)


@dataclass(frozen=True)
class Lattice:
    """The values `base + n * step`."""

    base: Term = ZERO
    step: Term = ONE

    @staticmethod
    def of(variable: Term, known: Iterable[Term]) -> "Lattice":
        for atom in known:
            parts = split_off(atom.args[0], variable) if atom.kind == "multiple" else None
            if parts and parts[0].constant in (1, -1) and variable not in atom.args[1].free:
                return Lattice(-parts[1] * parts[0], atom.args[1])
        return Lattice()


@dataclass(frozen=True)
class Bound:
    """`scale * variable + rest <= 0` if `upper`, else `rest <= scale * variable`."""

    variable: Term
    upper: bool
    scale: Term
    """Taken to be positive. Whoever relies on the bound must show that it is."""
    rest: Term

    @property
    def limit(self) -> Term:
        return -self.rest // self.scale if self.upper else ceil_div(self.rest, self.scale)

    def nearest(self, lattice: Lattice) -> Term:
        """The value of the lattice that is nearest to the limit and meets the bound."""
        if self.upper:
            return self.limit - (self.limit - lattice.base) % lattice.step
        return self.limit + (lattice.base - self.limit) % lattice.step

    def is_tight(self, lattice: Lattice) -> Term:
        """Whether one more step would pass the limit, so that the variable is `nearest`."""
        further = (self.variable if self.upper else -self.variable) + lattice.step
        return (self.scale > 0) & (lattice.step > 0) & (self.scale * further + self.rest > 0)


def bounds_on(variable: Term, known: Iterable[Term]) -> list[Bound]:
    """The bounds that the atoms `known` put on `variable`, upper ones first."""
    found = []
    for atom in known:
        if atom.kind not in ("le", "zero") or variable not in atom.free:
            continue
        for side in (atom.args[0], -atom.args[0])[: 2 if atom.kind == "zero" else 1]:
            if (parts := split_off(side, variable)) is not None:
                factor, rest = parts
                upper = factor.low >= 0 or (factor.high > 0 and factor.kind != "sum")
                found.append(Bound(variable, upper, factor if upper else -factor, rest))
    return sorted(found, key=lambda bound: not bound.upper)


def interval_bounds(variable: Term) -> list[Bound]:
    return [
        Bound(variable, False, ONE, integer(variable.low)),
        Bound(variable, True, ONE, integer(-variable.high)),
    ]


def ends(variable: Term, known: list[Term]) -> tuple[list[Term], list[Term]]:
    """Lower bounds on a loop variable's first value, and upper bounds on its last."""
    lattice = Lattice.of(variable, known)
    bounds = bounds_on(variable, known) + interval_bounds(variable)
    first, last = ([b.nearest(lattice) for b in bounds if b.upper == up] for up in (False, True))
    return first, last
