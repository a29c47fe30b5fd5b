"""What mlir-runner makes of a source's mutants, and of their counterexamples."""

import math
import re
from collections.abc import Mapping, Sequence

from soundness.inputs import MOST_ELEMENTS, input_of, sample_inputs
from soundness.lowering import GENERIC, lower, optimise
from soundness.records import RUNNER, Record

from mlir_encodings.ir import FunctionType, Op, StridedLayout, VectorType
from mlir_encodings.ir.symbols import has_body, name_of, symbol_table
from mlir_encodings.terms.elements import UNSPECIFIED
from mlir_encodings.values.typing_rules import scalar_type
from mlir_validator.checking.solving.budget import TimedOut
from mlir_validator.syntax import Program
from mlir_validator.verdicts.report import Counterexample
from soundness import native

Examples = Mapping[str, Counterexample]
"""A program's counterexamples about values, by their set of options."""
Runs = Mapping[int, native.Outputs]

_NATIVE_TYPES = {"i1", "i8", "i16", "i32", "i64", "index", "f16", "f32", "f64"}
_MAY_REDUCE = re.compile(
    r"reduc|\.(\w*(matmul|matvec|vecmat|mmt4d|conv_|pooling)|dot|contract|softmax|parallel\b)"
)


class Skipped(Exception):
    """Why an entry has no mutants."""


def may_reduce(program: Program) -> bool:
    """Whether it has an op that leaves the order of a reduction open."""
    return _MAY_REDUCE.search(re.sub(r"//.*", "", program.text.content)) is not None


class RunnerJudge:
    name = RUNNER

    def __init__(self, source: Program, function: Op) -> None:
        self._source, self._name = source, name_of(function)
        self._type = function.attribute("function_type", FunctionType)
        if not all(map(has_body, symbol_table(source.module).reachable(function))):
            raise Skipped("it calls a function that has no body")
        for type in (*self._type.inputs, *self._type.results):
            is_plain = isinstance(getattr(type, "layout", None), StridedLayout | None)
            is_native = str(scalar_type(type)) in _NATIVE_TYPES
            if isinstance(type, VectorType) or not is_plain or not is_native:
                raise Skipped("the runner cannot pass one of its types")
            if math.prod(size or 1 for size in getattr(type, "shape", ())) > MOST_ELEMENTS:
                raise Skipped("too large to run")
        try:
            self._inputs, self._undefined = sample_inputs(source.module, function)
        except TimedOut:
            raise Skipped("it runs too long on a sample input") from None
        if not self._inputs:
            raise Skipped("no defined input was found")
        self.rejected: dict[str, bool] = {}
        """For each reason that our interpreter rejects an input, whether the runner ran it."""

    def generic(self, texts: Sequence[str]) -> list[str | None]:
        """None for a text that is not valid."""
        return optimise(texts, GENERIC)

    def custom(self, texts: Sequence[str]) -> list[str | None]:
        return optimise(texts, [])

    def judge(self, texts: Sequence[str], examples: Sequence[Examples]) -> list[Record]:
        """A record for each text. The first is the real target."""
        lowered = lower([self._source.text.content, *texts])
        try:
            return self._judge(lowered, examples)
        except native.RunnerFailure:
            refused = native.refused(list(filter(None, lowered)), self._name, self._type)
            return self._judge([None if each in refused else each for each in lowered], examples)

    def _judge(self, lowered: Sequence[str | None], examples: Sequence[Examples]) -> list[Record]:
        source, *programs = lowered
        if not (source and programs[0]):
            raise Skipped("it cannot be lowered")
        answers = self._run(self._jobs(source, programs, examples))
        self.rejected = {why: answers["rejected", why][0] is not None for why in self._undefined}
        # Run-time verification rejects some defined runs, such as those on empty tensors.
        expected = {
            at: answers["source", at][0]
            for at in range(len(self._inputs))
            if answers["source", at][0] is not None and answers["target", at][0] is not None
        }
        if not expected:
            raise Skipped("run-time verification rejects every input")
        runs = {key[1]: dict(enumerate(own)) for key, own in answers.items() if key[0] == "mutant"}
        # A job ends at its first failure, which may be on an input that does not count.
        missed = {
            (number, at): (programs[number], [self._inputs[at].arguments])
            for number, own in runs.items()
            for at in expected
            if at not in own and max(own) not in expected
        }
        for (number, at), [outputs] in self._run(missed).items():
            runs[number][at] = outputs
        return [
            {"witnesses": {name: _reproduction(own[name], answers, number, name) for name in own}}
            | ({"apart": self._apart(expected, runs[number])} if number in runs else {})
            for number, own in enumerate(examples)
        ]

    def _jobs(
        self, source: str, programs: Sequence[str | None], examples: Sequence[Examples]
    ) -> dict[tuple, native.Job]:
        jobs = {("rejected", why): (source, [each]) for why, each in self._undefined.items()}
        inputs = [each.arguments for each in self._inputs]
        for at, each in enumerate(inputs):
            jobs["source", at], jobs["target", at] = (source, [each]), (programs[0], [each])
        for number, program in ((at, each) for at, each in enumerate(programs) if each):
            jobs["mutant", number] = program, inputs
            for options, example in examples[number].items():
                if (witness := input_of(example, self._type)) is not None:
                    jobs["ours", number, options] = source, [witness]
                    jobs["theirs", number, options] = program, [witness]
        return jobs

    def _apart(self, expected: Runs, runs: Runs) -> Record:
        """For each set of options, the extent of each input that tells the two apart."""
        rows = [(self._inputs[at], expected[at], runs[at]) for at in expected if at in runs]
        exact = [each.extent for each, *both in rows if native.differ(*both)]
        if not may_reduce(self._source):
            return {"strict": exact, "default": exact}
        tame = [row for row in rows if row[0].tame]
        rough = [each.extent for each, *both in tame if native.differ(*both, rounding=True)]
        return {"strict": exact, "default": rough}

    def _run(self, jobs: dict[tuple, native.Job]) -> dict[tuple, list[native.Outputs]]:
        outputs = native.run(list(jobs.values()), self._name, self._type) if jobs else []
        return dict(zip(jobs, outputs, strict=True))


def _reproduction(example: Counterexample, answers: Mapping, number: int, options: str) -> str:
    if ("mutant", number) not in answers:
        return "cannot be lowered"
    if ("ours", number, options) not in answers:
        return "too large to run"
    [ours], [theirs] = answers["ours", number, options], answers["theirs", number, options]
    if ours is None:
        return "run-time verification rejects the source"
    if native.differ(ours, theirs):
        return "reproduced"
    if example.witness["orders"]:
        return "needs a visit order"
    if any(name.startswith(UNSPECIFIED) for name in example.witness["contents"]):
        return "needs certain fresh contents"
    return "not reproduced"
