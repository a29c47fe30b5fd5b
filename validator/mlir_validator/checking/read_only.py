"""The arguments that the source never writes. A caller may pass constant memory for those."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from mlir_encodings.dialects.shared.buffer_uses import uses_of
from mlir_encodings.dialects.shared.support import WRITABLE, signature_attributes
from mlir_encodings.ir import IntegerType, MemRefType
from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Contents, Inputs
from mlir_encodings.terms import FALSE, TRUE, Term, all_of, conjuncts
from mlir_encodings.terms.core import name_of
from mlir_encodings.values.typing_rules import scalar_type
from mlir_validator.checking.obligations.arguments import dynamic_sizes
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.traces import Trace, run
from mlir_validator.checking.prover.summarising import ProvingMachine
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.solving.sampling import fitted
from mlir_validator.checking.solving.solver import QUICK, THOROUGH, Solver, reads_data
from mlir_validator.checking.unrolling import UnrollingMachine

Writes = Mapping[str, Term]
"""When a run writes each argument."""
_SHORT_RUN_SIZE, _SHORT_RUN_WORK = 8, 2_000


def with_constant_arguments(problem: Problem, source: Trace[ProvingMachine] | None) -> Problem:
    """`source` is the run at every size, if there is one. If not, the text has to tell."""
    constant, unsure = set[str](), set[str]()
    marks = signature_attributes(problem.source.op, "arg_attrs")
    sides = problem.source, problem.target
    for position, parameter in enumerate(problem.parameters):
        if not isinstance(parameter.source_type, MemRefType):
            if marks.get((position, WRITABLE)) is not True:
                unsure.add(parameter.name)
            continue
        ours, theirs = (
            uses_of(side.module, [(side.op, side.op.regions[0][0].arguments[position])])
            for side in sides
        )
        if not theirs.writes:
            continue
        if source is not None:
            written = source.writes.get(parameter.name, FALSE)
            effort = THOROUGH if reads_data(written) else QUICK
            if source.machine.facts.proves(~written, "the source never writes it", effort):
                constant.add(parameter.name)
        else:
            (unsure if ours.writes else constant).add(parameter.name)
    return replace(problem, constant=frozenset(constant), perhaps_constant=frozenset(unsure))


def _is_about_inputs(condition: Term) -> bool:
    """Whether it leaves out what loops carry, of which a proof may know too little."""
    return all(x.kind == "variable" or "!" not in name_of(x) for x in condition.free)


def _short_runs(problem: Problem, solver: Solver) -> Iterator[Writes]:
    """With integer arguments unknown, and then small, as far as a little work goes."""
    sizes = {name_of(size): _SHORT_RUN_SIZE for size in dynamic_sizes(problem)}
    small = {
        each.name: Contents(fitted(scalar_type(each.source_type), _SHORT_RUN_SIZE))
        for each in problem.parameters
        if isinstance(each.source_type, IntegerType)
    }
    for inputs in Inputs(sizes), Inputs(sizes, small):
        budget = Budget(solver.deadline, _SHORT_RUN_WORK)
        m = UnrollingMachine(inputs, problem.semantics, True, problem.source.module, budget)
        with suppress(OutOfReach):
            run(m, problem)
        yield {buffer.name: when for buffer, when in m.memory.writes.items()}


def doubtful_write(problem: Problem, ours: Writes, theirs: Writes, solver: Solver) -> str | None:
    """Why a proof does not stand: a store of the source that it relies on may never be reached."""

    def may_hold(when: Term) -> bool:
        effort = THOROUGH if reads_data(when) else QUICK
        return when is TRUE or not solver.holds(~when, "a store is never reached", effort)

    def is_reached(name: str) -> bool:
        plain = ~all_of(filter(_is_about_inputs, conjuncts(~ours[name])))
        runs = _short_runs(problem, solver)
        return may_hold(plain) or any(may_hold(each.get(name, FALSE)) for each in runs)

    for name in (x.name for x in problem.parameters if isinstance(x.source_type, MemRefType)):
        if name not in ours or name not in theirs:
            continue
        is_settled = name not in problem.perhaps_constant and _is_about_inputs(ours[name])
        if not (is_settled or is_reached(name)):
            return f"the target may write {name}, which may be constant: no run of the source did"
    return None
