"""Both programs as statements, with the sizes at which the source is defined."""

from __future__ import annotations

import islpy as isl

from mlir_encodings.assumptions import SMALL_SIZES
from mlir_encodings.ir.traits import FunctionLike
from mlir_encodings.machine import Violation, ViolationKind
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms import TRUE, Term, in_order
from mlir_encodings.values import Tensor
from mlir_encodings.values.windows import fresh_index, within
from mlir_validator.checking.nests.affine import is_affine, is_invariant, split
from mlir_validator.checking.nests.dataflow import Dataflow, Value
from mlir_validator.checking.nests.machine import run_as_nest
from mlir_validator.checking.nests.sets import Sets
from mlir_validator.checking.nests.statements import NotANest, Timed
from mlir_validator.checking.nests.steps import opened
from mlir_validator.checking.obligations.listing import Output, obligations
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.solving.budget import Budget, Deadline

_WORK = 30_000


class Nests:
    def __init__(
        self, problem: Problem, inputs: Inputs, deadline: Deadline, storage: type[Timed] = Timed
    ) -> None:
        self.source = run_as_nest(problem, True, inputs, deadline, storage)
        self.target = run_as_nest(problem, False, inputs, deadline, storage)
        if self.source.results is None:
            raise NotANest("always has UB")
        self.obligations = obligations(problem, self.source, self.target)
        self.sets = Sets(Budget(deadline, _WORK))
        self.flows = (
            Dataflow(self.source.machine, self.sets),
            Dataflow(self.target.machine, self.sets),
        )
        self.about_data: list[Violation] = []
        """The source's UB that is not a matter of sizes."""
        self._exclude_ub()

    def _exclude_ub(self) -> None:
        violations = self.source.violations
        if self.source.machine.has_digits or self.target.machine.has_digits:
            # Each product of sizes is one more parameter, so these are used only where needed.
            for each in (v for v in violations if v.reason == SMALL_SIZES and not v.variables):
                if is_affine(each.condition) and each.op.has(FunctionLike):
                    self.sets.exclude(self.sets.where((), each.condition))
        for each in (v for v in violations if v.kind is ViolationKind.APPROXIMATED):
            if not self.sets.is_empty(self.perhaps(each.condition)):
                raise NotANest(f"cannot be followed: {each.reason}", each.op.location)
        for each in {v.condition: v for v in violations if v.reason != SMALL_SIZES}.values():
            if split(opened(each.condition))[1] is TRUE:
                self.sets.exclude(self.sets.where(each.variables, opened(each.condition)))
            else:
                self.about_data.append(each)

    def perhaps(self, condition: Term) -> isl.Set:
        """At least the iterations at which `condition` holds."""
        affine = split(opened(condition))[0]
        variables = (x for x in affine.free if x.kind == "variable" and not is_invariant(x))
        return self.sets.where(in_order(variables), affine)

    def elements(self, output: Output) -> tuple[Value, Value]:
        """At least those of `output` that are compared, in the source and in the target."""
        return _elements(output, output.source), _elements(output, output.target)


def _elements(output: Output, side: Tensor) -> Value:
    index = fresh_index(output.source.shape, "j")
    seen = output.happens & within(index, output.source.shape) & output.compared(index)
    variables = tuple(part for part in index if part.kind == "variable")
    return Value(variables, split(opened(seen))[0], side.at(index).element)
