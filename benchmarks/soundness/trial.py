"""One corpus entry's share of the campaign: its mutants, their verdicts, and the judge's word."""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from soundness.crosschecks import check, renamed, second_opinions
from soundness.faults import findings_of
from soundness.inputs import extent_of
from soundness.judging import Examples, RunnerJudge, Skipped, may_reduce
from soundness.mutations import Mutant, mutants_of
from soundness.records import Record, Settings
from soundness.simulating import SimulatorJudge

from mlir_encodings.errors import LocatedError
from mlir_encodings.ir import Op
from mlir_encodings.ir.symbols import definitions, has_body, is_private, name_of
from mlir_validator.checking.options import Options
from mlir_validator.syntax import Program, Text, load_text, read_program, read_programs
from mlir_validator.system.failures import failed
from mlir_validator.verdicts.report import FunctionReport, Verdict
from mlir_validator.workflows.gate.corpus import Entry
from mlir_validator.workflows.gate.entry_options import flags_of
from mlir_validator.workflows.gate.toolbox import Toolbox

VERDICT_SECONDS, ENGINE_SECONDS = 6, 1
_ENGINES = ("prove", "bounded", "run")
_ABOUT_VALUES = ("value", "shape", "memory")
_MOST_BATCHES = 4


def record_of(entry: Entry, toolbox: Toolbox, settings: Settings) -> Record:
    try:
        return {"entry": entry.id, **_Trial(entry, toolbox, settings).record()}
    except Skipped as skipped:
        return {"entry": entry.id, "mutants": [], "skipped": str(skipped)}


def _public_functions(program: Program) -> dict[str, Op]:
    functions = (op for _, op in definitions(program.module) if op.name == "func.func")
    return {name_of(op): op for op in functions if has_body(op) and not is_private(op)}


def _read(texts: Sequence[str]) -> list[Program | LocatedError]:
    return read_programs([Text("mutant.mlir", text) for text in texts])


class _Trial:
    def __init__(self, entry: Entry, toolbox: Toolbox, settings: Settings) -> None:
        self._settings, self._seed = settings, f"{settings.seed} {entry.id}"
        self._source = read_program(load_text(entry.source))
        functions, options = _public_functions(self._source), entry.options(Options())
        name = options.function or random.Random(self._seed).choice(sorted(functions))
        self._function = functions[name]
        # The judges give each argument a buffer of its own.
        options = replace(options, may_alias=False)
        default = replace(options, function=name, timeout=VERDICT_SECONDS, equivalent=False)
        self._options = {
            "strict": replace(default, order="sequential", strict_float=True),
            "default": replace(default, order="any", strict_float=False),
        }
        if any(op.name.startswith("ktdp") for op in self._source.module.walk()):
            self._judge = SimulatorJudge(self._source, default)
        else:
            self._judge = RunnerJudge(self._source, self._function)
        self._target = self._compiled(entry, toolbox)

    def _compiled(self, entry: Entry, toolbox: Toolbox) -> Program:
        try:
            if tool := toolbox.for_entry(entry):
                text = tool.compiler.compile(self._source.text, entry.transform, Options().timeout)
            else:
                text = load_text(entry.target)
        except LocatedError:
            raise Skipped("not proved") from None
        if (generic := self._judge.generic([text.content])[0]) is None:
            raise Skipped("mlir-opt cannot read it")
        return read_program(Text("target.mlir", generic))

    def record(self) -> Record:
        original = check(self._source, self._target, self._options["default"])
        if original.verdict != Verdict.PROVED:
            raise Skipped("not proved")
        flags = {
            name: flags_of(replace(options, timeout=Options.timeout))
            for name, options in self._options.items()
        }
        itself = {
            side: [self._against_itself(program, name) for name in self._options]
            for side, program in (("source", self._source), ("target", self._target))
        }
        ordered = any("visit order" in warning for warning in original.warnings)
        if ordered:
            del self._options["default"]
        # A verdict on a reduction costs over twice as much.
        count = self._settings.each // (2 if may_reduce(self._source) else 1)
        mutants = list(itertools.islice(self._valid(count), count))
        programs = [self._target, *_read([mutant.text for mutant in mutants])]
        mutants.insert(0, Mutant(self._target.text.content, "no change", "builtin.module", 1))
        records = self._examined(mutants, programs)
        records[0]["itself"] = itself["target"]
        for record in records:
            if not any(findings_of(record)):
                del record["text"]
        return {
            "judge": self._judge.name,
            "source": self._source.text.content,
            "flags": flags,
            "ordered": ordered,
            "itself": itself["source"],
            "rejected": self._judge.rejected,
            "target": records[0],
            "mutants": records[1:],
        }

    def _valid(self, count: int) -> Iterator[Mutant]:
        function = _public_functions(self._target)[name_of(self._function)]
        candidates = mutants_of(self._target, function, random.Random(self._seed))
        for _ in range(_MOST_BATCHES):
            batch = list(itertools.islice(candidates, count * 3 // 2 + 1))
            yield from itertools.compress(batch, self._judge.generic([each.text for each in batch]))

    def _examined(
        self, mutants: Sequence[Mutant], programs: Sequence[Program | LocatedError]
    ) -> list[Record]:
        records, examples, to_respell = [], [], []
        for number, (mutant, program) in enumerate(zip(mutants, programs, strict=True)):
            record: Record = dict(vars(mutant))
            records.append(record)
            chance = random.Random(f"{self._seed} {number}")
            wanted = {name for name, n in self._settings.every.items() if chance.randrange(n) == 0}
            sets = [name for name in self._options if name in wanted | {"strict"} or number == 0]
            examples.append(self._add_verdicts(record, program, sets))
            if isinstance(program, Program):
                self._add_crosschecks(record, program, wanted, chance)
                to_respell += [record] if "respelled" in wanted else []
        self._add_respellings(to_respell)
        words = self._judge.judge([mutant.text for mutant in mutants], examples)
        return [record | word for record, word in zip(records, words, strict=True)]

    def _summary(self, report: FunctionReport, options: Options) -> Record:
        found = {"verdict": report.verdict, "reason": report.reason, "seconds": report.seconds}
        found["timed_out"] = report.seconds >= 0.99 * options.timeout
        if example := report.counterexample:
            found |= {"failure": example.failure, "extent": extent_of(example, self._function)}
        return found

    def _checked(self, source: Program, target: Program, options: Options) -> Record:
        return self._summary(check(source, target, options), options)

    def _add_verdicts(
        self, record: Record, program: Program | LocatedError, sets: Sequence[str]
    ) -> Examples:
        examples = {}
        for name in sets:
            if isinstance(program, LocatedError):
                record[name] = _unread(program)
                continue
            report = check(self._source, program, self._options[name])
            record[name] = self._summary(report, self._options[name])
            if record[name].get("failure") in _ABOUT_VALUES:
                examples[name] = report.counterexample
        return examples

    def _against_itself(self, program: Program, name: str) -> Record:
        """Naming an engine bypasses the shortcut for identical programs."""
        for method in ("prove", "bounded"):
            options = replace(self._options[name], method=method)
            if (found := self._checked(program, program, options))["verdict"] != Verdict.UNKNOWN:
                break
        return found | {"options": name, "method": method}

    def _add_crosschecks(
        self, record: Record, program: Program, wanted: set[str], chance: random.Random
    ) -> None:
        hurried = replace(self._options["strict"], timeout=ENGINE_SECONDS)
        if "engines" in wanted:
            record["engines"] = {
                method: self._checked(self._source, program, replace(hurried, method=method))
                for method in _ENGINES
            }
        if "itself" in wanted:
            record["itself"] = [self._against_itself(program, chance.choice(list(self._options)))]
        if "solver" in wanted:
            record["solver"] = second_opinions(self._source, program, hurried, chance)

    def _add_respellings(self, records: Sequence[Record]) -> None:
        """The source in generic form and the mutant in custom form, with every value renamed."""
        if not records:
            return
        texts = [record["text"] for record in records]
        customs = [custom or "" for custom in self._judge.custom(texts)]
        source, *generics = self._judge.generic([self._source.text.content, *texts, *customs])
        # The custom form says something else where, for one, a named op's body was changed.
        same = [
            bool(customs[at]) and generics[at] == generics[len(texts) + at]
            for at in range(len(texts))
        ]
        spellings = list(map(renamed, [source, *itertools.compress(customs, same)]))
        ours, *programs = _read(spellings)
        kept = itertools.compress(records, same)
        for record, text, program in zip(kept, spellings[1:], programs, strict=True):
            errors = [each for each in (ours, program) if isinstance(each, LocatedError)]
            options = self._options["strict"]
            found = _unread(errors[0]) if errors else self._checked(ours, program, options)
            is_changed = found["verdict"] != record["strict"]["verdict"]
            record["respelled"] = found | ({"pair": [spellings[0], text]} if is_changed else {})


def _unread(error: LocatedError) -> Record:
    return {"verdict": failed(error).verdict, "reason": str(error), "timed_out": False}
