"""mlir-runner cannot run KTDP, so the tests' own simulator judges those mutants."""

from collections.abc import Sequence
from contextlib import suppress

from soundness.judging import Examples, Skipped
from soundness.records import OPTION_SETS, SIMULATOR, SIZE, Record
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.exceptions import DiagnosticException

from mlir_encodings.errors import LocatedError
from mlir_validator.checking.options import Options
from mlir_validator.syntax import Program
from support.ktdp.machine import Machine, UndefinedBehaviour
from support.ktdp.samples import parse, printed

INDEX_TENSORS = 6
_ROWS = (3, 2)
_BEYOND_THE_SIMULATOR = (AssertionError, AttributeError, LookupError, TypeError, ValueError)


class _Machine(Machine):
    def affine_apply(self, op, *operands):
        dimensions = op.map.data.num_dims
        return op.map.data.eval(operands[:dimensions], operands[dimensions:])[0]

    def arith_cmpi(self, op, lhs, rhs):
        return (lhs == rhs, lhs != rhs, lhs < rhs, lhs <= rhs)[op.predicate.value.data]


def _reprinted(text: str, generic: bool) -> str | None:
    with suppress(LocatedError, DiagnosticException):
        return printed(parse(text), generic)
    return None


class SimulatorJudge:
    name = SIMULATOR

    def __init__(self, source: Program, options: Options) -> None:
        self._options, self._sources = options, []
        self.rejected: dict[str, bool] = {}
        module = parse(source.text.content)
        for seed in range(INDEX_TENSORS):
            with suppress(UndefinedBehaviour):
                machine = _Machine(module, _ROWS[seed % len(_ROWS)], seed)
                self._sources.append(machine.run(options.function, ()))
        if not self._sources:
            raise Skipped("no defined input was found")

    def generic(self, texts: Sequence[str]) -> list[str | None]:
        return [_reprinted(text, generic=True) for text in texts]

    def custom(self, texts: Sequence[str]) -> list[str | None]:
        return [_reprinted(text, generic=False) for text in texts]

    def judge(self, texts: Sequence[str], examples: Sequence[Examples]) -> list[Record]:
        return list(map(self._judged, texts))

    def _judged(self, text: str) -> Record:
        module = parse(text)
        try:
            differs = any(self._differs(source, module) for source in self._sources)
        except _BEYOND_THE_SIMULATOR:
            return {}
        return {"apart": dict.fromkeys(OPTION_SETS, [{SIZE: 0}] * differs)}

    def _differs(self, source: Machine, module: ModuleOp) -> bool:
        try:
            target = _Machine(module, source.rows, source.seed).run(self._options.function, ())
        except UndefinedBehaviour:
            return True
        return any(
            target.read(place) not in source.allowed.get(place, {source.read(place)})
            for place in source.written | target.written
            if self._is_observed(*place)
        )

    def _is_observed(self, array: str, address: int) -> bool:
        is_scratch = any(start <= address < end for start, end in self._options.scratch)
        return array != "IAB" and not (array == "i32" and is_scratch)
