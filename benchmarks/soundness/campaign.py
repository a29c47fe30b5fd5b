"""One corpus entry's share of the campaign. All that it finds is plain data, to be kept as JSON."""

import itertools
import math
import random
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mlir_encodings.errors import LocatedError
from mlir_encodings.ir import FunctionType, StridedLayout, VectorType
from mlir_encodings.symbols import definitions
from mlir_encodings.terms.elements import UNSPECIFIED
from mlir_encodings.typing_rules import scalar_type
from mlir_validator.gating.corpus import Entry
from mlir_validator.gating.toolbox import Toolbox
from mlir_validator.options import Options
from mlir_validator.reading import Program, Text, load_text, read_program, read_programs
from mlir_validator.report import FunctionReport, Verdict
from soundness import crosschecks, native
from soundness.crosschecks import check
from soundness.inputs import MOST_ELEMENTS, Input, defined_inputs, input_of
from soundness.lowering import GENERIC, lower, optimise
from soundness.mutations import Mutant, mutants_of

Record = dict[str, Any]
DEFAULT = Options(timeout=10)
STRICT = replace(DEFAULT, order="sequential", strict_float=True)
EVERY = {"default": 5, "engines": 25, "itself": 50, "respelled": 50, "solver": 50}
"""Each of these checks is made on one mutant in so many."""

_NATIVE_TYPES = {"i1", "i8", "i16", "i32", "i64", "index", "f16", "f32", "f64"}
_HURRIED = 3.0


class Skipped(Exception):
    """Why an entry has no mutants."""


def in_fair_order(entries: Sequence[Entry], seed: int) -> list[Entry]:
    """Shuffled so that any start of the list has many transforms."""
    shuffled, turns = (
        random.Random(seed).sample(entries, len(entries)),
        defaultdict(itertools.count),
    )
    return sorted(shuffled, key=lambda entry: next(turns[entry.transform_name]))


def _signature(source: Program) -> tuple[str, FunctionType]:
    functions = [(path, op) for path, op in definitions(source.module) if op.name == "func.func"]
    if len(functions) != 1 or "ktdp." in source.text.content:
        raise Skipped("the runner cannot call it")
    [((name,), op)] = functions
    signature = op.attribute("function_type", FunctionType)
    for type in (*signature.inputs, *signature.results):
        is_plain = isinstance(getattr(type, "layout", None), StridedLayout | None)
        if (
            isinstance(type, VectorType)
            or str(scalar_type(type)) not in _NATIVE_TYPES
            or not is_plain
        ):
            raise Skipped("the runner cannot call it")
        if math.prod(size or 1 for size in getattr(type, "shape", ())) > MOST_ELEMENTS:
            raise Skipped("too large to run")
    return name, signature


def _summary(report: FunctionReport) -> Record:
    found = {"verdict": report.verdict, "method": report.method, "reason": report.reason}
    failure = report.counterexample and report.counterexample.failure
    return found | {"failure": failure, "seconds": report.seconds}


class Campaign:
    def __init__(self, entries: Sequence[Entry], seed: int, every: dict[str, int] = EVERY) -> None:
        self._toolbox, self._seed, self._every = Toolbox(entries, {}), seed, every
        self._inputs: dict[str, list[Input]] = {}

    def run(self, entry: Entry, count: int) -> Record:
        started = time.monotonic()
        try:
            found = {"mutants": self._mutate(entry, count)}
        except (Skipped, native.RunnerFailure) as skipped:
            found = {"mutants": [], "skipped": str(skipped)}
        return {"entry": entry.id, **found, "seconds": round(time.monotonic() - started, 2)}

    def _target(self, entry: Entry, source: Program) -> Program:
        try:
            if tool := self._toolbox.for_entry(entry):
                text = tool.compiler.compile(source.text, entry.transform, DEFAULT.timeout)
            else:
                text = load_text(entry.target)
        except LocatedError:
            raise Skipped("not proved") from None
        if (generic := optimise([text.content], GENERIC)[0]) is None:
            raise Skipped("mlir-opt cannot read it")
        return read_program(Text("target.mlir", generic))

    def _mutate(self, entry: Entry, count: int) -> list[Record]:
        source = read_program(load_text(entry.source))
        name, signature = _signature(source)
        target = self._target(entry, source)
        original = check(source, target, replace(DEFAULT, timeout=_HURRIED))
        if original.verdict != Verdict.PROVED:
            raise Skipped("not proved")
        if entry.kernel not in self._inputs:
            self._inputs[entry.kernel] = list(defined_inputs(source.module, name, signature))
        trial = _Trial(source, target, name, signature, self._inputs[entry.kernel])
        chance = random.Random(f"{self._seed} {entry.id}")
        # A target that needs the licence to regroup is wrong under strict options as it stands.
        regroups = any("regroup" in assumption for assumption in original.assumptions)
        ordered = any("order" in warning for warning in original.warnings)
        for mutant, program in _valid_mutants(target, count // (1 + 2 * regroups), chance):
            wanted = {name for name, n in self._every.items() if chance.randrange(n) == 0}
            wanted = (wanted | ({"default"} if regroups else set())) - (
                {"default"} if ordered else set()
            )
            trial.add(mutant, program, wanted, chance)
        return trial.judged()


def _valid_mutants(
    target: Program, count: int, chance: random.Random
) -> list[tuple[Mutant, Program]]:
    candidates = list(itertools.islice(mutants_of(target, chance), 2 * count))
    accepted = optimise([mutant.text for mutant in candidates], GENERIC)
    valid = list(itertools.compress(candidates, accepted))[:count]
    programs = read_programs([Text("mutant.mlir", mutant.text) for mutant in valid])
    return list(zip(valid, programs, strict=True))


class _Trial:
    """The mutants of one target: first their verdicts, then what the runner makes of them."""

    def __init__(
        self, source: Program, target: Program, name: str, type: FunctionType, inputs: list[Input]
    ) -> None:
        self._source, self._name, self._type = source, name, type
        lowered = lower([source.text.content, target.text.content])
        if None in lowered or not inputs:
            raise Skipped("mlir-opt cannot lower it" if inputs else "no defined input was found")
        self._lowered, self._inputs = lowered, inputs
        self._mutants: list[tuple[Mutant, Record, FunctionReport | None]] = []

    def add(
        self, mutant: Mutant, program: Program, wanted: set[str], chance: random.Random
    ) -> None:
        record: Record = {"kind": mutant.kind, "op": mutant.op, "line": mutant.line}
        if isinstance(program, LocatedError):
            record["strict"] = {"verdict": Verdict.ERROR, "reason": str(program)}
            self._mutants.append((mutant, record, None))
            return
        source, report = self._source, check(self._source, program, STRICT)
        record["strict"], hurried = _summary(report), replace(STRICT, timeout=_HURRIED)
        if "default" in wanted:
            record["default"] = _summary(check(source, program, DEFAULT))
        if "engines" in wanted:
            record["engines"] = crosschecks.by_each_engine(source, program, hurried)
        if "itself" in wanted:
            method = chance.choice(["prove", "bounded"])
            options = replace(chance.choice([DEFAULT, STRICT]), timeout=_HURRIED)
            record["itself"] = crosschecks.against_itself(program, options, method)
        if "respelled" in wanted:
            record["respelled"] = crosschecks.respelled(source, program, STRICT)
        if "solver" in wanted:
            record["solver"] = crosschecks.second_opinions(source, program, hurried, chance)
        self._mutants.append((mutant, record, report))

    def judged(self) -> list[Record]:
        arguments = [each.arguments for each in self._inputs]
        lowered = lower([mutant.text for mutant, _, _ in self._mutants])
        jobs = {
            ("control", side, at): (program, [each])
            for side, program in enumerate(self._lowered)
            for at, each in enumerate(arguments)
        }
        for at, (program, (_, record, report)) in enumerate(
            zip(lowered, self._mutants, strict=True)
        ):
            example = report and report.counterexample
            if example and example.failure in ("value", "shape", "memory"):
                witness = input_of(example, self._type)
                record["witness"] = "too large" if program else "cannot be lowered"
                if program and witness is not None:
                    jobs["witness", 0, at] = self._lowered[0], [witness]
                    jobs["witness", 1, at] = program, [witness]
            if program:
                jobs["mutant", 0, at] = program, arguments
        answers = dict(
            zip(jobs, native.run(list(jobs.values()), self._name, self._type), strict=True)
        )
        # Run-time verification rejects some defined runs, such as those on empty tensors.
        controls = [
            (answers["control", 0, at][0], answers["control", 1, at][0])
            for at in range(len(arguments))
        ]
        expected = [ours if theirs is not None else None for ours, theirs in controls]
        for at, (mutant, record, report) in enumerate(self._mutants):
            if runs := answers.get(("mutant", 0, at)):
                record["runner"] = self._compared(expected, runs)
            if ("witness", 0, at) in answers:
                [ours], [theirs] = answers["witness", 0, at], answers["witness", 1, at]
                record["witness"] = _reproduction(report, ours, theirs)
            record["text"] = mutant.text
        return [record for _, record, _ in self._mutants]

    def _compared(self, expected: list[native.Outputs], runs: list[native.Outputs]) -> Record:
        """For each set of options, the size of each input that tells the mutant apart."""
        rows = [
            row for row in zip(self._inputs, expected, runs, strict=False) if row[1] is not None
        ]
        return {
            "strict": [each.largest for each, ours, theirs in rows if native.differ(ours, theirs)],
            "default": [
                each.largest
                for each, ours, theirs in rows
                if each.tame and native.differ(ours, theirs, rounding=True)
            ],
            "stopped": any(theirs is None for _, _, theirs in rows),
        }


def _reproduction(report: FunctionReport, ours: native.Outputs, theirs: native.Outputs) -> str:
    witness = report.counterexample.witness
    if ours is None:
        return "run-time verification rejects the source"
    if native.differ(ours, theirs):
        return "reproduced"
    if witness["orders"]:
        return "needs a visit order"
    if any(name.startswith(UNSPECIFIED) for name in witness["contents"]):
        return "needs certain fresh contents"
    return "not reproduced"
