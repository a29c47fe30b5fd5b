"""Affine terms as sets and maps of integer points, which isl decides things about exactly."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import islpy as isl

from mlir_encodings.terms import BOOL, TRUE, Term, all_of, conjuncts, fits, ite
from mlir_encodings.terms.core import variable
from mlir_encodings.terms.integers import linear, linear_parts
from mlir_encodings.terms.rewriting import Substitution, replace_terms, subterms
from mlir_encodings.values.windows import Index, same_index
from mlir_validator.checking.nests.affine import is_affine, is_invariant, is_operator
from mlir_validator.checking.nests.statements import NotANest
from mlir_validator.checking.solving.budget import Budget, TooMuchWork

IN, OUT, PARAMETER = isl.dim_type.in_, isl.dim_type.out, isl.dim_type.param
_MOST_OPERATIONS = 1_000_000
"""What isl may do between two looks at the budget. A million take a second or two."""
_UNBOUNDED = 1 << 4096
_FEW_PERIODS = 3


@contextmanager
def within_limits() -> Iterator[None]:
    """Turns isl's limit, and Python's on the length of a chain of dependences, into ours."""
    try:
        yield
    except (isl.Error, RecursionError):
        raise TooMuchWork from None


def parameter_names(points: isl.Set | isl.BasicMap) -> list[str]:
    return [str(points.get_dim_name(PARAMETER, at)) for at in range(points.dim(PARAMETER))]


def _is_cast(term: Term) -> bool:
    """Such a value is a parameter of its own, since it is not affine in the one that it wraps."""
    return term.kind == "wrap" and _is_parameter(term.args[0])


def _is_parameter(term: Term) -> bool:
    if term.kind == "variable":
        return is_invariant(term)
    return _is_cast(term) or not (is_operator(term) and all(map(is_affine, term.args)))


def _nodes(term: Term) -> Iterator[Term]:
    """The affine operators in `term`, innermost first."""
    return (t for t in subterms([term], lambda t: not _is_parameter(t)) if not _is_parameter(t))


def _by_cases(term: Term) -> Term | None:
    """An operator that isl lacks, as an `ite` of those that it has."""
    if term.kind in ("quot", "rem"):
        a, b = term.args
        return (
            ite(a >= 0, a // b, -(-a // b))
            if term.kind == "quot"
            else ite(a >= 0, a % b, -(-a % b))
        )
    if term.kind == "wrap":
        inner, size = term.args[0], 1 << int(term.data[0])
        if inner.high - inner.low >= _FEW_PERIODS * size:
            return (inner - term.low) % size + term.low
        first, last = ((end - term.low) // size for end in (inner.low, inner.high))
        result = inner - last * size
        for period in reversed(range(first, last)):
            result = ite(inner <= term.high + period * size, inner - period * size, result)
        return result
    return term if term.kind == "ite" else None


class Sets:
    """Each set and map is exact at parameters that are not excluded, and arbitrary elsewhere."""

    def __init__(self, budget: Budget) -> None:
        self._budget, self._context = budget, isl.Context()
        self._context.set_max_operations(_MOST_OPERATIONS)
        self.parameters: dict[Term, str] = {}
        self._intervals = isl.Set("{ : }", self._context)
        self._excluded: list[isl.Set] = []
        """Their complement is never built: it has a piece for each way to leave loops empty."""
        self._sets: dict[tuple[Index, Term], isl.Set] = {}
        self._functions: dict[tuple[Index, Term, Index], isl.Map] = {}

    def spend(self) -> None:
        self._budget.spend()
        self._context.reset_operations()

    def exclude(self, points: isl.Set) -> None:
        """Leave out the parameters at which there is one of `points`."""
        for piece in map(isl.Set.from_basic_set, points.params().coalesce().get_basic_sets()):
            if not any(piece.is_subset(other) for other in self._excluded):
                self._excluded = [x for x in self._excluded if not x.is_subset(piece)] + [piece]

    def example(self, points: isl.Set | isl.Map) -> isl.Set | None:
        """One choice of parameters that is not excluded, and at which there is one of `points`."""
        pending = [] if points.is_empty() else [points.params() & self._intervals]
        while pending:
            self.spend()
            if (region := pending.pop()).is_empty():
                continue
            sample = isl.Set.from_point(region.sample_point())
            if (hit := next((x for x in self._excluded if sample.is_subset(x)), None)) is None:
                return sample
            pending += map(isl.Set.from_basic_set, region.subtract(hit).get_basic_sets())
        return None

    def is_empty(self, points: isl.Set | isl.Map) -> bool:
        return self.example(points) is None

    @property
    def excludes_all(self) -> bool:
        return self.is_empty(self._intervals)

    def without_poison(self) -> isl.Set:
        return self.where((), all_of(~x for x in self.parameters if x.kind == "poison")).params()

    def where(self, variables: Index, condition: Term) -> isl.Set:
        """The values of `variables`, within their intervals, for which `condition` holds."""
        if (variables, condition) not in self._sets:
            self.spend()
            parts = conjuncts(condition)
            wrapping = [part for part in parts if any(t.kind == "wrap" for t in _nodes(part))]
            plain = all_of(part for part in parts if part not in wrapping)
            found = self._parsed(variables, plain, bounded=True)
            for part in wrapping:
                found &= self._parsed(variables, self._unwrapped(part, variables, found))
            self._sets[variables, condition] = found.gist_params(self._intervals).coalesce()
        return self._sets[variables, condition]

    def function(self, variables: Index, condition: Term, values: Sequence[Term]) -> isl.Map:
        """From each point of `where(variables, condition)` to what `values` are there."""
        key = variables, condition, tuple(values)
        if key not in self._functions:
            self._functions[key] = self._function(
                variables, self.where(variables, condition), values
            )
        return self._functions[key]

    def _function(self, variables: Index, domain: isl.Set, values: Sequence[Term]) -> isl.Map:
        results = tuple(
            variable(f"result!{n}", -_UNBOUNDED, _UNBOUNDED) for n in range(len(values))
        )
        values = [self._unwrapped(value, variables, domain) for value in values]
        graph = isl.Map.from_range(self._parsed(variables + results, same_index(results, values)))
        return graph.move_dims(IN, 0, OUT, 0, len(variables)).intersect_domain(domain)

    def _unwrapped(self, term: Term, variables: Index, points: isl.Set) -> Term:
        """`term`, without the wraps that do nothing at `points`."""
        idle: dict[Term, Term] = {}
        for wrap in (each for each in _nodes(term) if each.kind == "wrap"):
            [inner] = replace_terms(wrap.args, idle)
            if self.is_empty(points & self._parsed(variables, ~fits(inner, *wrap.data))):
                idle[wrap] = inner
        return replace_terms([term], idle)[0] if idle else term

    def _parsed(self, variables: Index, condition: Term, bounded: bool = False) -> isl.Set:
        if not is_affine(condition):
            raise NotANest("has an index that is not affine")
        names = {each: f"v{position}" for position, each in enumerate(variables)}
        parts = [self._formula(condition, names)]
        parts += [f"{v.low} <= {name} <= {v.high}" for v, name in names.items() if bounded]
        space = f"[{', '.join(self.parameters.values())}] -> {{ [{', '.join(names.values())}]"
        return isl.Set(f"{space} : {' and '.join(parts)} }}", self._context)

    def _parameter(self, term: Term) -> str:
        if term not in self.parameters:
            name = self.parameters[term] = f"p{len(self.parameters)}"
            low, high = (0, 1) if term.sort is BOOL else (term.low, term.high)
            interval = isl.Set(f"[{name}] -> {{ : {low} <= {name} <= {high} }}", self._context)
            self._intervals &= interval
            if (cases := _by_cases(term)) is not None and _is_cast(term):
                self.exclude(self._parsed((), term.ne(cases)))
        return self.parameters[term]

    def _formula(self, term: Term, names: dict[Term, str], holds: bool = True) -> str:
        if term.kind == "bool":
            return "0 = 0" if (term is TRUE) == holds else "0 = 1"
        if _is_parameter(term):
            return f"{self._parameter(term)} {'>= 1' if holds else '<= 0'}"
        if term.kind == "not":
            return self._formula(term.args[0], names, not holds)
        if term.kind == "and":
            parts = (self._formula(part, names, holds) for part in term.args)
            return f"({(' and ' if holds else ' or ').join(parts)})"
        if (simpler := _without_cases(term)) is not term:
            self._budget.spend()
            return self._formula(simpler, names, holds)
        value = self._value(term.args[0], names)
        if term.kind == "multiple":
            return f"({value}) mod {term.args[1].low} {'= 0' if holds else '>= 1'}"
        return (
            f"{value} {('<=' if holds else '>') if term.kind == 'le' else '=' if holds else '!='} 0"
        )

    def _value(self, term: Term, names: dict[Term, str]) -> str:
        if term in names or term.kind == "int":
            return names.get(term) or str(term.low)
        if _is_parameter(term):
            return self._parameter(term)
        parts = [self._value(part, names) for part in term.args]
        match term.kind:
            case "sum":
                scaled = (f"{n} * ({part})" for n, part in zip(term.data[1], parts, strict=True))
                return f"{term.data[0]} + {' + '.join(scaled)}".replace("+ -", "- ")
            case "min" | "max":
                return f"{term.kind}({', '.join(parts)})"
            case "div":
                return f"floor(({parts[0]}) / {parts[1]})"
            case "mod":
                return f"(({parts[0]}) mod {parts[1]})"
        raise NotANest("uses the variable of a loop outside it")

    def equalities(self, pairs: isl.BasicMap, first: Index, second: Index) -> Substitution:
        """Rewrites terms about two points, so that those equal on all `pairs` come out alike."""
        numbers = {name: term for term, name in self.parameters.items()}
        known = [numbers[name] for name in parameter_names(pairs)]
        solved: dict[Term, Term] = {}
        for row in pairs.remove_divs().get_constraints():
            if not row.is_equality():
                continue
            factors = {
                term: factor
                for kind, terms in ((IN, first), (OUT, second), (PARAMETER, known))
                for at, term in enumerate(terms)
                if (factor := row.get_coefficient_val(kind, at).to_python())
            }
            if any(term.sort is BOOL for term in factors):
                continue
            zero = Substitution(solved)(linear(row.get_constant_val().to_python(), factors))
            factors = linear_parts(zero)[1]
            pivot = next((v for v in (*first, *second) if factors.get(v) in (1, -1)), None)
            if pivot is not None:
                put = Substitution({pivot: pivot - zero * factors[pivot]})
                solved = {name: put(value) for name, value in {**solved, pivot: pivot}.items()}
        return Substitution(solved)


def _without_cases(test: Term) -> Term:
    """A test as a formula of simpler ones, if it has an operator that chooses."""
    if test.kind == "ite":
        return test.args[0] & test.args[1] | ~test.args[0] & test.args[2]
    for atom, factor in linear_parts(test.args[0])[1].items() if test.kind == "le" else ():
        if atom.kind == ("max" if factor > 0 else "min") and not _is_parameter(atom):
            return all_of(test.args[0] + (part - atom) * factor <= 0 for part in atom.args)
    for node in reversed(list(_nodes(test.args[0]))):
        if node.sort is not BOOL and (cases := _by_cases(node)) is not None:
            if cases.kind != "ite":
                return replace_terms([test], {node: cases})[0]
            first, second = (replace_terms([test], {node: side})[0] for side in cases.args[1:])
            return cases.args[0] & first | ~cases.args[0] & second
    return test
