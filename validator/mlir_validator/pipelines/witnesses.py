"""Witness files: a counterexample with both its programs, which can be run again anywhere."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from mlir_encodings.errors import InvalidInput, LocatedError, Location
from mlir_encodings.machine import OutOfReach
from mlir_validator.checking.modules.pairing import pair_functions
from mlir_validator.checking.obligations.problem import Function, Problem
from mlir_validator.checking.options import Options
from mlir_validator.checking.replay.whole import Replayed
from mlir_validator.checking.search.guided import confirm
from mlir_validator.checking.solving.budget import Deadline
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.explaining import counterexample_of
from mlir_validator.explaining.witness_data import Field, from_format_1, witness_from_json
from mlir_validator.pipelines.validation import guarded, problem_of
from mlir_validator.syntax import Text, limits, read_programs
from mlir_validator.system.failures import failed
from mlir_validator.system.files import write_atomically
from mlir_validator.verdicts.report import FunctionReport, Report, Verdict

T = TypeVar("T")

FORMAT = 2
_KIND = "mlir-validator witness"
_NO_FAILURE = (
    "the witness no longer fails: on its input the target refines the source, "
    "or the source is not defined"
)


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
        options = self.options
        return {
            "kind": _KIND,
            "format": FORMAT,
            "function": self.function,
            "reverse": self.reverse,
            "options": {
                "order": options.order,
                "strict_float": options.strict_float,
                "may_alias": options.may_alias,
                "scratch": [list(span) for span in options.scratch],
                "iab_unit": options.iab_unit,
            },
            "witness": self.witness,
            "source": {"name": self.source.name, "text": self.source.content},
            "target": {"name": self.target.name, "text": self.target.content},
        }

    def save(self, path: str | Path) -> None:
        write_atomically(Path(path), json.dumps(self.to_json(), indent=1, allow_nan=False) + "\n")

    @staticmethod
    def from_json(data: object, name: str = "<witness>") -> WitnessFile:
        """Raises `InvalidInput`. The inputs are checked when they are replayed."""
        field = Field(data, name)
        if not isinstance(data, dict) or data.get("kind") != _KIND:
            raise InvalidInput("this is not a witness: make one with --witness", Location(name))
        if (format := field["format"].of(int)) > FORMAT:
            message = f"this witness has format {format}: it needs a newer mlir-validator"
            raise InvalidInput(message, Location(name))
        if format < 1:
            raise field["format"].wrong(f"must be from 1 to {FORMAT}")
        source, target = (
            Text(field[side]["name"].of(str), field[side]["text"].of(str))
            for side in ("source", "target")
        )
        return WitnessFile(
            source=source,
            target=target,
            function=field["function"].of(str),
            reverse=field["reverse"].of(bool),
            options=_options(field["options"]),
            witness=field["witness"].of(dict),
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
            problem = problem_of(*(sides[::-1] if self.reverse else sides), self.options, solver)
            # A report of the first release holds a witness too, with no format of its own.
            data = (
                self.witness if "overlap" in self.witness else from_format_1(self.witness, problem)
            )
            problem, witness = witness_from_json(Field(dict(data), self.name, "witness"), problem)
            try:
                replayed, reason = confirm(problem, witness, solver), _NO_FAILURE
            except OutOfReach as error:
                replayed, reason = None, f"the witness cannot be replayed: {error}"
            if replayed is not None:
                used.append(use(problem, replayed))
            return FunctionReport(name=self.function, verdict=Verdict.UNKNOWN, reason=reason)

        report = guarded(self.function, check, solver)
        return used[0] if used else report

    def _functions(self) -> tuple[Function, Function]:
        modules = []
        for program in read_programs([self.source, self.target]):
            if isinstance(program, LocatedError):
                raise program
            modules.append(program.module)
        source, target = modules
        pairs = pair_functions(source, target, self.function, self.source.name)
        pair = next((pair for pair in pairs if pair.name == self.function), pairs[0])
        if pair.target is None:
            raise InvalidInput(f"the target has no function @{pair.name}", Location(self.name))
        return Function(source, pair.source), Function(target, pair.target)


def _options(field: Field) -> Options:
    settings: dict[str, Any] = {
        "order": field["order"].of(str),
        "strict_float": field["strict_float"].of(bool),
        "may_alias": field["may_alias"].of(bool),
        "scratch": [span.integers() for span in field["scratch"].parts()],
        "iab_unit": None if field["iab_unit"].data is None else field["iab_unit"].of(int),
    }
    try:
        return Options(**settings)
    except ValueError as error:
        raise field.wrong(f"is not valid: {error}") from None
