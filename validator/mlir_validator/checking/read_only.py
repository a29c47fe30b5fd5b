"""The arguments that the source never writes. A caller may pass constant memory for those."""

from dataclasses import replace

from mlir_encodings.dialects.shared.buffer_uses import uses_of
from mlir_encodings.dialects.shared.support import WRITABLE, signature_attributes
from mlir_encodings.ir import MemRefType
from mlir_encodings.terms import FALSE
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.traces import Trace
from mlir_validator.checking.prover.summarising import ProvingMachine
from mlir_validator.checking.solving.solver import QUICK, THOROUGH, reads_data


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
