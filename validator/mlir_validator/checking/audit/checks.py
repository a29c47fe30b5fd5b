"""Putting a proof's queries and rewrites to a solver."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import field

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.smtlib import IntegerScript, Script
from mlir_encodings.terms import INT, TRUE
from mlir_encodings.terms.core import term_scope
from mlir_encodings.terms.rewriting import subterms
from mlir_validator.checking.audit.formulas import scripts_of
from mlir_validator.checking.audit.meanings import interval_claims
from mlir_validator.checking.audit.second_solver import SecondSolver
from mlir_validator.checking.audit.shapes import INTERPRETED, Shape, shapes_of
from mlir_validator.checking.audit.watching import Rewrite, Rewrites
from mlir_validator.checking.solving.evidence import Evidence, Query, Status, Unasked
from mlir_validator.checking.solving.solver import QUICK, Solver

INTERVAL = "interval"
_LONGEST_ON_BITS = 60_000
"""On a longer rewrite, as of 8-bit floats, cvc5 takes many seconds that it does not count."""
_MOST_REMEMBERED = 50_000
_Answered = tuple[str, Status]
_known: dict[tuple[bool, Shape], _Answered] = {}
"""By whether cvc5 was asked. A shape says nothing of any program, so it holds for later ones."""


@dataclass
class Audit:
    """With `cross_checks` cvc5 answers everything. Otherwise Z3 answers the rewrites."""

    solver: Solver
    cross_checks: bool
    most_bytes: int | None = None
    queries: dict[str, Query] = field(default_factory=dict)
    """By script, with cvc5's answer."""
    rewrites: dict[object, Query] = field(default_factory=dict)
    """One for each shape. A rewrite that is too large has no script."""

    def run(self, evidence: Evidence, rewrites: Rewrites) -> None:
        with closing(SecondSolver(self.solver.deadline, self.most_bytes)) as second:
            self._run(second, evidence, rewrites)

    def _run(self, second: SecondSolver, evidence: Evidence, rewrites: Rewrites) -> None:
        for query in evidence.queries if self.cross_checks else ():
            if query.status is Status.IMPOSSIBLE and query.script not in self.queries:
                status = second.ask(query.script)
                self.queries[query.script] = Query(query.purpose, query.script, status)

        def ask(script: Script) -> Status:
            if not self.cross_checks:
                return self.solver.ask(script, "a rewrite", QUICK).status
            if not isinstance(script, IntegerScript) and len(script.text) > _LONGEST_ON_BITS:
                return Status.UNKNOWN
            is_easy = isinstance(script, IntegerScript) and not script.is_nonlinear
            status = second.ask(script.text, is_easy)
            return status if script.exact or status is Status.IMPOSSIBLE else Status.UNKNOWN

        for rewrite, name in _claims(rewrites):
            self.solver.deadline.check()
            if rewrite.plain.kind in INTERPRETED:
                self._check(rewrite, name, ask)
            else:
                evidence.unasked.add(Unasked.CONSTANTS)

    def _check(self, rewrite: Rewrite, name: str, ask: Callable[[Script], Status]) -> None:
        for shape, is_whole in shapes_of(rewrite):
            if shape.plain == shape.result:
                return
            key = self.cross_checks, shape
            if (answered := _known.get(key)) is None:
                if len(_known) >= _MOST_REMEMBERED:
                    _known.clear()
                answered = _known[key] = _answer(shape, ask)
            if answered[1] is not Status.POSSIBLE or is_whole:
                self.rewrites.setdefault(shape, Query(name, *answered))
                return
        self.rewrites[rewrite] = Query(name, "", Status.UNKNOWN)


def _claims(rewrites: Rewrites) -> Iterator[tuple[Rewrite, str]]:
    """Each rewrite that changed anything, and the interval of each integer that one made."""
    for rewrite, name in rewrites.items():
        plain, result = rewrite
        if (plain.kind, plain.args, plain.data) != (result.kind, result.args, result.data):
            yield rewrite, name
    for term in subterms(rewrite.result for rewrite in rewrites):
        if term.sort is INT and term.kind in INTERPRETED:
            yield from ((Rewrite(claim, TRUE), INTERVAL) for claim in interval_claims(term))


def _answer(shape: Shape, ask: Callable[[Script], Status]) -> _Answered:
    first = ""
    with term_scope():
        for script in scripts_of(shape):
            if (status := ask(script)) is not Status.UNKNOWN:
                return script.text, status
            first = first or script.text
    return first, Status.UNKNOWN
