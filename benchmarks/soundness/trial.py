"""One batch of the campaign: its pairs, their mutants, the judge's word, and the verdicts."""

import hashlib
import math
import os
import random
import re
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import compress, islice

from soundness.crosschecks import CHECKS, FAULT
from soundness.judging import Difference, Runner, Subject
from soundness.mutations import Mutant, mutants_of
from soundness.records import Record, Skipped
from soundness.seeds import Seed
from soundness.simulating import Simulator
from soundness.verdicts import check, covers, is_internal

from mlir_encodings.errors import LocatedError
from mlir_encodings.ir import Op
from mlir_encodings.ir.symbols import definitions, is_definition, is_private, name_of
from mlir_validator.checking.options import Options
from mlir_validator.syntax import Program, Text, read_programs
from mlir_validator.syntax.printer import print_op
from mlir_validator.system.failures import failed
from mlir_validator.verdicts.report import FunctionReport, Verdict
from mlir_validator.workflows.gate.entry_options import flags_of

REPRODUCED = "a counterexample about values, run by mlir-runner"
_ABOUT_VALUES = ("value", "shape", "memory")
_STRICT = {"order": "sequential", "strict_float": True}


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    first: int = 7
    """Each target gets so many mutants."""
    most: int = 160
    quick: float = 0.016
    """It gets `most` if its verdicts take these seconds, and a quarter if twice as long."""
    seconds: float = 0.75
    """Of processor time, for a verdict."""
    every: dict[str, int] = field(
        default_factory=lambda: {REPRODUCED: 50} | {name: n for name, (n, _) in CHECKS.items()}
    )
    """Each of these checks is made on one mutant in so many, whether it was told apart or not."""


def _public_functions(program: Program) -> dict[str, Op]:
    functions = (op for _, op in definitions(program.module) if is_definition(op))
    return {name_of(op): op for op in functions if not is_private(op)}


def _digest(*texts: str) -> str:
    """It is the same for programs that differ only in the names of values."""
    numbers: dict[str, int] = {}
    plain = re.sub(
        r"%[\w$.-]+", lambda x: f"%{numbers.setdefault(x[0], len(numbers))}", "".join(texts)
    )
    return hashlib.blake2b(plain.encode(), digest_size=8).hexdigest()


def _read(texts: Sequence[str]) -> list[Program | LocatedError]:
    own = list(dict.fromkeys(texts))
    found = read_programs([Text("program.mlir", text) for text in own])
    return list(map(dict(zip(own, found, strict=True)).get, texts))


class Trial:
    def __init__(self, batch: str, settings: Settings) -> None:
        self._batch, self._settings = batch, settings
        self._chance = random.Random(f"{settings.seed} {batch}")
        self._names: dict[Subject, str] = {}
        self._ordered: set[Subject] = set()
        """Those whose value depends on the order of a reduction."""
        self._skipped, self._seconds = Counter(), Counter()
        self._spent: dict[Subject, list[float]] = defaultdict(list)
        self._mutants: list[Record] = []
        self._cases: list[Record] = []

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started = sum(os.times()[:4])
        yield
        self._seconds[stage] += sum(os.times()[:4]) - started

    def record(self, seeds: Sequence[Seed]) -> Record:
        for judge, is_ktdp in ((Runner(), False), (Simulator(), True)):
            if own := [seed for seed in seeds if ("ktdp" in seed.source) == is_ktdp]:
                with self.timing("pairs"):
                    subjects = self._subjects(judge, own)
                self._mutate(judge, subjects)
        return {
            "batch": self._batch,
            "pairs": len(self._names),
            "skipped": self._skipped,
            "seconds": {stage: round(n, 2) for stage, n in self._seconds.items()},
            "mutants": self._mutants,
            "cases": self._cases,
        }

    def _subjects(self, judge: Runner, seeds: Sequence[Seed]) -> list[Subject]:
        programs = iter(_read([text for seed in seeds for text in (seed.source, seed.target)]))
        subjects = {}
        for seed in seeds:
            try:
                subject = self._subject(judge, seed, next(programs), next(programs))
                judge.sample(subject, self._chance)
                subjects[subject] = seed.name
            except Skipped as why:
                self._skipped[str(why)] += 1
            except LocatedError:
                self._skipped["our interpreter cannot run it"] += 1
        refusals = judge.refusals(list(subjects))
        self._skipped.update(refusals.values())
        kept = {subject: name for subject, name in subjects.items() if subject not in refusals}
        self._names |= kept
        return list(kept)

    def _subject(self, judge: Runner, seed: Seed, source: Program, target: Program) -> Subject:
        if not (isinstance(source, Program) and isinstance(target, Program)):
            raise Skipped("it cannot be read")
        functions, options = _public_functions(source), seed.options
        if not (names := sorted(functions.keys() & _public_functions(target).keys())):
            raise Skipped("it has no public function")
        name = options.function if options.function in names else self._chance.choice(names)
        judge.admit(source, functions[name])
        options = replace(
            options, function=name if len(functions) > 1 or options.function else None
        )
        report = check(source, target, options, self._settings.seconds)
        if report.verdict != Verdict.PROVED and source.text.content.count("memref<") > 1:
            options = replace(options, may_alias=False)
            report = check(source, target, options, self._settings.seconds)
        if report.verdict != Verdict.PROVED:
            raise Skipped(f"the pair is not proved, but {report.verdict}")
        subject = Subject(source, target, functions[name], options)
        if any("visit order" in warning for warning in report.warnings):
            self._ordered.add(subject)
        return subject

    def _mutate(self, judge: Runner, subjects: Sequence[Subject]) -> None:
        settings, streams = self._settings, {}
        for subject in subjects:
            function = _public_functions(subject.target)[name_of(subject.function)]
            streams[subject] = mutants_of(subject.target, function, self._chance)

        def more(subject: Subject) -> int:
            mean = statistics.mean(self._spent[subject] or [math.inf])
            share = (settings.quick / max(mean, settings.quick)) ** 2
            return max(int(share * settings.most) - settings.first, 0)

        for count in (lambda _: settings.first, more):
            with self.timing("mutating"):
                new = [(x, each) for x in subjects for each in islice(streams[x], count(x))]
                valid = list(compress(new, judge.valid([each.text for _, each in new])))
            self._examine(judge, valid)

    def _examine(self, judge: Runner, mutants: Sequence[tuple[Subject, Mutant]]) -> None:
        subjects = {subject for subject, _ in mutants}
        with self.timing("running"):
            differences = judge.judge([(x, mutant.as_run or mutant.text) for x, mutant in mutants])
        sources, waiting = {each: print_op(each.source.module) for each in subjects}, []
        for (subject, mutant), difference in zip(mutants, differences, strict=True):
            if difference is None:
                self._skipped["mutants that cannot be run"] += 1
                continue
            record = {"digest": _digest(sources[subject], mutant.text), "judge": judge.name}
            record |= {"kind": mutant.kind, "subject": mutant.subject, "op": mutant.op}
            self._mutants.append(record)
            checks = [x for x, n in self._settings.every.items() if self._chance.randrange(n) == 0]
            if difference.extents or checks:
                waiting.append((subject, mutant, difference, record, checks))
        with self.timing("reading"):
            programs = _read([mutant.text for _, mutant, *_ in waiting])
        examples = []
        for (subject, mutant, difference, record, checks), program in zip(
            waiting, programs, strict=True
        ):
            with self.timing("validating"):
                report = self._verdict(subject, mutant, program, difference, record)
            with self.timing("cross-checks"):
                for name in checks if isinstance(program, Program) else ():
                    if name in CHECKS and record["options"] != "strict":
                        outcome = CHECKS[name][1](subject, program, report)
                        self._checked(subject, mutant, record, name, outcome)
            if REPRODUCED in checks and _can_be_run(report):
                examples.append((subject, mutant, record, report.counterexample))
        with self.timing("cross-checks"):
            outcomes = judge.reproduce(
                [(x, mutant.text, found) for x, mutant, _, found in examples]
            )
        for (subject, mutant, record, _), outcome in zip(examples, outcomes, strict=True):
            outcome = FAULT * (outcome == "not reproduced") + outcome
            self._checked(subject, mutant, record, REPRODUCED, outcome)

    def _verdict(
        self,
        subject: Subject,
        mutant: Mutant,
        program: Program | LocatedError,
        difference: Difference,
        record: Record,
    ) -> FunctionReport:
        is_strict = difference.needs_order or subject in self._ordered
        options = replace(subject.options, **_STRICT) if is_strict else subject.options
        if isinstance(program, Program):
            started = time.process_time()
            report = check(subject.source, program, options, self._settings.seconds)
            self._spent[subject].append(time.process_time() - started)
        else:
            report = FunctionReport(name="", verdict=failed(program).verdict, reason=str(program))
        is_default = replace(options, function=None, scratch=()) == Options()
        is_strict |= options.order == "sequential"
        record["options"] = "strict" if is_strict else "default" if is_default else "apart"
        record["verdict"] = str(report.verdict)
        if difference.extents:
            record["apart"] = (
                "overlap"
                if difference.needs_overlap
                else "stop"
                if difference.stopped
                else "values"
            )
        if is_internal(report):
            self._case(subject, mutant, options, "an internal error", True)
        if difference.extents and report.verdict != Verdict.COUNTEREXAMPLE:
            record["reason"] = report.reason or ""
            record["wrong"] = any(covers(report, extent) for extent in difference.extents)
            why = f"told apart by {record['apart']}, but {report.verdict}"
            self._case(subject, mutant, options, why, record["wrong"], expect="counterexample")
        return report

    def _checked(
        self, subject: Subject, mutant: Mutant, record: Record, name: str, outcome: str
    ) -> None:
        record.setdefault("checks", {})[name] = outcome.removeprefix(FAULT)
        if outcome.startswith(FAULT):
            why = f"{name}: {outcome.removeprefix(FAULT)}"
            self._case(subject, mutant, subject.options, why, True)

    def _case(
        self,
        subject: Subject,
        mutant: Mutant,
        options: Options,
        why: str,
        is_fault: bool,
        **more: str,
    ) -> None:
        place = f"`{self._names[subject]}`, {mutant.kind} of `{mutant.op}` on line {mutant.line}"
        table = {"options": flags_of(options), "why": f"{place}: {why}", **more}
        texts = {"src.mlir": subject.source.text.content, "tgt.mlir": mutant.text}
        self._cases.append({"is_fault": is_fault, "table": table, "texts": texts})


def _can_be_run(report: FunctionReport) -> bool:
    example = report.counterexample
    if example is None or example.failure not in _ABOUT_VALUES or not example.witness:
        return False
    is_unseen = "overlap" in example.story or "a poison memref" in example.story
    return not (example.witness.get("calls") or is_unseen)
