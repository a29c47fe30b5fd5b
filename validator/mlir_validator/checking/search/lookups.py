"""Witnesses for programs that look addresses up in data.

Unrolling those makes every read a choice among all earlier writes. A replay of one input is cheap.
"""

from collections.abc import Iterable, Sequence

from mlir_encodings.ir import FloatType
from mlir_encodings.ir.types import holds_floats
from mlir_encodings.machine import Violation
from mlir_encodings.machine.inputs import Contents, Inputs
from mlir_encodings.terms import FALSE, INT, TRUE, Term, all_of, in_order, integer
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.elements import type_of
from mlir_encodings.terms.rewriting import Reader, Substitution, replace_terms, subterms
from mlir_validator.checking.bounded.at_size import with_model
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.prover.goals import Mismatch
from mlir_validator.checking.replay.whole import try_input
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.solving.solver import Model, Solver, reads_data

_REPLAY_WORK = 400_000
_SMALL = 8
_SMALL_SCALAR = 4096
_DISTINCT = 64
"""So many whole numbers differ in every format, even after a little arithmetic."""


def _reads(terms: Iterable[Term]) -> list[Term]:
    return [term for term in subterms(terms) if term.kind == "read" and len(term.args) > 1]


def _index_reads(terms: Sequence[Term]) -> list[Term]:
    """The elements that an index in `terms`, or a test of one, depends on."""
    places = [part for read in _reads(terms) for part in read.args[1:]]
    tests = [term for term in subterms(terms) if term.kind == "zero" and reads_data(term)]
    moving = [test for test in tests if any(symbol.kind == "variable" for symbol in test.free)]
    reads = _reads([*places, *moving])
    return [read for read in reads if not holds_floats(type_of(read))]


def rests_on_index_data(violations: Iterable[Violation]) -> bool:
    """Whether being defined takes a bound on every element of some array."""
    tests = subterms([violation.condition for violation in violations if violation.variables])
    return bool(_reads(test for test in tests if test.kind == "le"))


def try_zeros(problem: Problem, solver: Solver) -> None:
    """Index data is in bounds there, if anywhere."""
    try_input(problem, Inputs(concrete=True), Budget(solver.deadline, _REPLAY_WORK))


def _reader(inputs: Inputs, array: Term) -> Reader:
    return lambda index: inputs.element(name_of(array), array.data[1], index).element


def _failing_model(mismatch: Mismatch, sizes: dict[str, int], solver: Solver) -> Model | None:
    """One without poison, and with small numbers if it can be."""
    formula = mismatch.facts.example_of(mismatch.failure)
    poisons = [t for t in subterms([formula]) if t.kind == "poison" and t.args[0].kind == "read"]
    [formula] = replace_terms([formula], dict.fromkeys(poisons, FALSE))
    formula &= all_of(
        s.eq(sizes[name_of(s)]) for s in in_order(formula.free) if name_of(s) in sizes
    )
    numbers = [t for t in subterms([formula]) if t.kind == "value" and t.sort is INT]
    small = all_of((n >= 0) & (n < (_SMALL if _reads([n]) else _SMALL_SCALAR)) for n in numbers)
    # Every other index will be 0, and a write that collides with theirs may not show.
    apart = all_of(number > 0 for number in numbers if _reads([number]))
    wishes = (small & apart, small, TRUE)
    models = (solver.check(formula & w, "indices that fail", model=True).model for w in wishes)
    return next(filter(None, models), None)


def follow_indices(
    problem: Problem, mismatch: Mismatch, sizes: dict[str, int], solver: Solver
) -> None:
    """Try the indices with which the proof failed, and different data wherever they lead."""
    terms = [mismatch.failure, *mismatch.focus]
    indices = set(_index_reads(terms))
    if not indices or (model := _failing_model(mismatch, sizes, solver)) is None:
        return
    reads = [read for read in _reads(terms) if read not in indices]
    symbols = in_order({symbol for read in reads for symbol in read.free})
    arrays = [symbol for symbol in symbols if symbol.kind == "array"]
    inputs = with_model(Inputs(sizes), model)
    for array in arrays:
        # The solver knew floats only as being equal or not.
        if isinstance(array.data[1], FloatType):
            inputs.contents.pop(name_of(array), None)
    at = Substitution(
        {s: integer(inputs.sizes.get(name_of(s), s.low)) for s in symbols if s.kind == "variable"},
        {array: _reader(inputs, array) for array in arrays},
    )
    places = [(read.args[0], [at(part) for part in read.args[1:]]) for read in reads]
    for number, (array, index) in enumerate(places):
        if all(part.kind == "int" for part in index):
            entries = inputs.contents.setdefault(name_of(array), Contents()).entries
            entries.setdefault(tuple(part.low for part in index), number % _DISTINCT + 1)
    try_input(problem, inputs, Budget(solver.deadline, _REPLAY_WORK))
