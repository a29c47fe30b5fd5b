"""Witness files: a counterexample with both its programs, which can be run again anywhere."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict, TypeVar

from mlir_encodings.errors import InvalidInput, LocatedError, Location
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import OutOfReach
from mlir_validator.checking.modules.pairing import pair_functions
from mlir_validator.checking.obligations.problem import Function, Problem
from mlir_validator.checking.options import Floats, Options, Order
from mlir_validator.checking.replay.whole import Replayed, Witness
from mlir_validator.checking.search.guided import confirm
from mlir_validator.checking.solving.budget import Deadline
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.explaining import counterexample_of
from mlir_validator.explaining.witness_data import damaged, part_of_witness, witness_from_json
from mlir_validator.pipelines.functions import guarded, problem_of, sealed_pair
from mlir_validator.pipelines.readings import reading_of
from mlir_validator.pipelines.steps import read_steps
from mlir_validator.syntax import Text, limits
from mlir_validator.system.failures import failed
from mlir_validator.system.files import write_atomically
from mlir_validator.verdicts.codec import encoded
from mlir_validator.verdicts.report import FunctionReport, Report, Verdict

T = TypeVar("T")

FORMAT = 2
_KIND = "mlir-validator witness"
_NO_FAILURE = (
    "the witness no longer fails: on its input the target refines the source, "
    "or the source is not defined"
)


class _Claims(TypedDict, total=False):
    floats: Floats
    ulps: int | None


class _Options(_Claims):
    """Those that a replay depends on."""

    order: Order
    strict_float: bool
    may_alias: bool
    scratch: tuple[tuple[int, int], ...]
    iab_unit: int | None


class _Program(TypedDict):
    name: str
    text: str


class _File(TypedDict):
    format: int
    function: str
    reverse: bool
    options: _Options
    witness: dict[str, Any]
    source: _Program
    target: _Program


@dataclass(frozen=True, kw_only=True)
class WitnessFile:
    source: Text
    target: Text
    function: str
    reverse: bool
    """Whether it is the source that fails to refine the target."""
    options: Options
    witness: Mapping[str, Any]
    """The inputs and choices, as in a report's `counterexample.witness`."""
    name: str = "<witness>"
    """What errors call the file."""

    @staticmethod
    def of(report: Report, source: Text, target: Text, options: Options) -> WitnessFile | None:
        """The first counterexample of `report`, if it has one."""
        for function in report.functions:
            if function.counterexample is not None and function.counterexample.witness:
                return WitnessFile(
                    source=source,
                    target=target,
                    function=function.name,
                    reverse=function.direction == "reverse",
                    options=options,
                    witness=function.counterexample.witness,
                )
        return None

    def to_json(self) -> dict[str, Any]:
        data = {
            "kind": _KIND,
            "format": FORMAT,
            "function": self.function,
            "reverse": self.reverse,
            "options": {name: getattr(self.options, name) for name in _Options.__annotations__},
            "witness": self.witness,
            "source": _Program(name=self.source.name, text=self.source.content),
            "target": _Program(name=self.target.name, text=self.target.content),
        }
        return encoded(data)

    def save(self, path: str | Path) -> None:
        write_atomically(Path(path), json.dumps(self.to_json(), indent=1, allow_nan=False) + "\n")

    @staticmethod
    def from_json(data: object, name: str = "<witness>") -> WitnessFile:
        """Raises `InvalidInput`. The inputs are checked when they are replayed."""
        if not isinstance(data, dict) or data.get("kind") != _KIND:
            raise InvalidInput("this is not a witness: make one with --witness", Location(name))
        if isinstance(format := data.get("format"), int) and format > FORMAT:
            message = f"this witness has format {format}: it needs a newer mlir-validator"
            raise InvalidInput(message, Location(name))
        file = part_of_witness(data, _File, name)
        if file["format"] < 1:
            raise damaged(name, f"'format' must be from 1 to {FORMAT}")
        try:
            options = Options(**file["options"])
        except ValueError as error:
            raise damaged(name, error) from None
        return WitnessFile(
            source=Text(file["source"]["name"], file["source"]["text"]),
            target=Text(file["target"]["name"], file["target"]["text"]),
            function=file["function"],
            reverse=file["reverse"],
            options=options,
            witness=file["witness"],
            name=name,
        )

    @staticmethod
    def load(path: str | Path) -> WitnessFile:
        """The file at `path`, or standard input for `-`."""
        name = "<stdin>" if path == "-" else str(path)
        try:
            with open(sys.stdin.fileno() if path == "-" else path, "rb") as file:
                content = file.read(4 * limits.FILE_BYTES)
            data = json.loads(content)
        except OSError as error:
            raise InvalidInput(f"cannot read: {error.strerror}", Location(name)) from None
        except json.JSONDecodeError as error:
            place = Location(name, error.lineno, error.colno)
            raise InvalidInput(f"this is not a witness, nor JSON: {error.msg}", place) from None
        except RecursionError:
            raise InvalidInput(
                f"this is not a witness: {limits.TOO_DEEP}", Location(name)
            ) from None
        except ValueError:
            raise InvalidInput("this is not a witness, nor JSON", Location(name)) from None
        return WitnessFile.from_json(data, name)

    def replay(self, timeout: float = Options.timeout) -> Report:
        """A counterexample again, or `unknown` if the programs no longer differ on the input."""

        def tell(problem: Problem, replayed: Replayed) -> FunctionReport:
            texts = (self.target, self.source) if self.reverse else (self.source, self.target)
            return FunctionReport(
                name=self.function,
                verdict=Verdict.COUNTEREXAMPLE,
                method="run",
                counterexample=counterexample_of(replayed, texts),
            )

        started = time.monotonic()
        try:
            function = self.replay_into(tell, timeout)
        except LocatedError as error:
            return failed(error)
        seconds, direction = round(time.monotonic() - started, 4), "reverse" * self.reverse
        function = replace(function, seconds=seconds, direction=direction or None)
        return Report(verdict=function.verdict, functions=(function,), reason=function.reason)

    def replay_into(
        self, use: Callable[[Problem, Replayed], T], timeout: float = Options.timeout
    ) -> T | FunctionReport:
        """What `use` makes of the replay, whose terms live only until it returns.

        If the replay shows no failure, a report that says why. Raises if a program is unreadable.
        """
        sides = self._functions()
        solver, used = Solver(Deadline.after(timeout)), list[T]()

        def check() -> FunctionReport:
            pair = sealed_pair(*(sides[::-1] if self.reverse else sides))
            problem = problem_of(pair, self.options, solver)
            problem, witness = witness_from_json(self.witness, self.name, problem)
            try:
                replayed, reason = _again(problem, witness, solver), _NO_FAILURE
            except OutOfReach as error:
                replayed, reason = None, f"the witness cannot be replayed: {error}"
            if replayed is not None:
                used.append(use(problem, replayed))
            return FunctionReport(name=self.function, verdict=Verdict.UNKNOWN, reason=reason)

        report = guarded(self.function, check, solver)
        return used[0] if used else report

    def _functions(self) -> tuple[Function, Function]:
        [step] = read_steps([(self.source, self.target)])
        source, target = (program.module for program in step.programs())
        pairs = pair_functions(source, target, self.function, self.source.name)
        pair = next((pair for pair in pairs if pair.name == self.function), pairs[0])
        if pair.target is None:
            raise InvalidInput(f"the target has no function @{pair.name}", Location(self.name))
        sides = Function(source, pair.source), Function(target, pair.target)
        reading = reading_of(*sides, self.witness, self.name)
        return reading.source, reading.target


def _again(problem: Problem, witness: Witness, solver: Solver) -> Replayed | None:
    if problem.semantics.as_reals:
        from mlir_validator.checking.reals.witnesses import replay_as_reals

        with suppress(OutOfReach):
            if found := replay_as_reals(problem, witness, solver):
                return found
    return confirm(problem, witness, solver)
