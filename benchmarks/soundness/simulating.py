"""mlir-runner cannot run KTDP, so the tests' own simulator judges those mutants."""

import random
from collections.abc import Sequence
from contextlib import suppress

from soundness.judging import Difference, Subject
from soundness.records import SIZE, Skipped
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.exceptions import DiagnosticException

from mlir_encodings.errors import LocatedError
from mlir_encodings.ir import Op
from mlir_encodings.ir.symbols import name_of
from mlir_validator.syntax import Program
from support.ktdp.machine import Machine, UndefinedBehaviour
from support.ktdp.samples import parse

INDEX_TENSORS = 6
_ROWS = (3, 2)
_BEYOND_THE_SIMULATOR = (AssertionError, AttributeError, LookupError, TypeError, ValueError)


class _Machine(Machine):
    def affine_apply(self, op, *operands):
        dimensions = op.map.data.num_dims
        return op.map.data.eval(operands[:dimensions], operands[dimensions:])[0]

    def arith_cmpi(self, op, lhs, rhs):
        return (lhs == rhs, lhs != rhs, lhs < rhs, lhs <= rhs)[op.predicate.value.data]


def _is_valid(text: str) -> bool:
    with suppress(LocatedError, DiagnosticException):
        parse(text)
        return True
    return False


class Simulator:
    name = "our simulator, for KTDP"

    def __init__(self) -> None:
        self._runs: dict[Subject, list[Machine]] = {}

    def admit(self, source: Program, function: Op) -> None:
        pass

    def sample(self, subject: Subject, chance: random.Random) -> None:
        module, runs = parse(subject.source.text.content), self._runs.setdefault(subject, [])
        for seed in range(INDEX_TENSORS):
            with suppress(UndefinedBehaviour, *_BEYOND_THE_SIMULATOR):
                machine = _Machine(module, _ROWS[seed % len(_ROWS)], seed)
                runs.append(machine.run(name_of(subject.function), ()))
        if not runs:
            raise Skipped("no defined input was found")

    def refusals(self, subjects: Sequence[Subject]) -> dict[Subject, str]:
        return {}

    def valid(self, texts: Sequence[str]) -> list[bool]:
        return list(map(_is_valid, texts))

    def judge(self, mutants: Sequence[tuple[Subject, str]]) -> list[Difference | None]:
        return [self._judged(subject, parse(text)) for subject, text in mutants]

    def reproduce(self, examples: Sequence) -> list[str]:
        return ["cannot be run"] * len(examples)

    def _judged(self, subject: Subject, module: ModuleOp) -> Difference | None:
        with suppress(*_BEYOND_THE_SIMULATOR):
            differs = any(_differs(subject, source, module) for source in self._runs[subject])
            return Difference([{SIZE: 0}] * differs)
        return None


def _differs(subject: Subject, source: Machine, module: ModuleOp) -> bool:
    def is_observed(array: str, address: int) -> bool:
        is_scratch = any(start <= address < end for start, end in subject.options.scratch)
        return array != "IAB" and not (array == "i32" and is_scratch)

    try:
        target = _Machine(module, source.rows, source.seed).run(name_of(subject.function), ())
    except UndefinedBehaviour:
        return True
    return any(
        target.read(place) not in source.allowed.get(place, {source.read(place)})
        for place in source.written | target.written
        if is_observed(*place)
    )
