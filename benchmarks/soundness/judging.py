"""What mlir-runner makes of mutants, and of their counterexamples."""

import math
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from soundness.calling import Interface, Packed, can_pass, can_stand_in
from soundness.inputs import MOST_ELEMENTS, Input, input_of, overlapping, sample_inputs
from soundness.lowering import lower, optimise
from soundness.native import Job, Outputs, differ, run
from soundness.on_cpu import VSCALE
from soundness.records import Extent, Skipped

from mlir_encodings.dialects.shared.libm import is_libm
from mlir_encodings.ir import FunctionType, MemRefType, Op
from mlir_encodings.ir.symbols import is_declaration, is_private, members, name_of
from mlir_encodings.ir.traits import Global
from mlir_encodings.machine.inputs import VSCALE as SCALE
from mlir_encodings.terms.elements import UNSPECIFIED
from mlir_validator.checking.obligations.problem import Function
from mlir_validator.checking.options import Options
from mlir_validator.syntax import Program
from mlir_validator.syntax.printer import print_op
from mlir_validator.verdicts.report import Counterexample

SECONDS = 0.03
"""For all the runs of one mutant. Its source takes some microseconds."""
_OTHER_FILLER = 0x13
_MAY_REDUCE = re.compile(
    r"reduc|\.(\w*(matmul|matvec|vecmat|mmt4d|conv_|pooling)|dot|contract|softmax|parallel\b)"
)
_MAY_ROUND = re.compile(r'"(tosa|stablehlo|chlo|complex)\.|fastmath<(?!none)')
_PLAIN_DECLARATION = {"sym_name", "sym_visibility", "function_type"}


@dataclass(frozen=True)
class Difference:
    """How execution told a mutant from its source."""

    extents: Sequence[Extent] = ()
    """Of each input that did. There is none if the two ran alike."""
    needs_order: bool = False
    """Whether only rounding did, which the order of a reduction may change."""
    needs_overlap: bool = False
    stopped: bool = False
    """Whether it only failed a check, crashed or ran on."""


@dataclass(eq=False)
class Subject:
    """A source and a proved target, whose mutants are to be judged."""

    source: Program
    target: Program
    function: Op
    options: Options
    interface: Interface | None = None
    inputs: list[tuple[Input, Packed]] = field(default_factory=list)
    lowered: Sequence[str | None] = ()


def _interface(module: Op, function: Op) -> Interface:
    signature, globals, callees = function.attributes["function_type"], [], []
    types = (
        (*signature.inputs, *signature.results) if isinstance(signature, FunctionType) else [None]
    )
    if not all(map(can_pass, types)) or not re.fullmatch(r"\w+", name_of(function)):
        raise Skipped("the runner cannot pass one of its types")
    if any(math.prod(n or 1 for n in getattr(x, "shape", ())) > MOST_ELEMENTS for x in types):
        raise Skipped("too large to run")
    for op in Function(module, function).symbols:
        if op.has(Global) and not is_private(op):
            type = op.attributes.get("type")
            if isinstance(type, MemRefType) and can_pass(type):
                globals.append((name_of(op), type))
        elif is_declaration(op) and not is_libm(
            name_of(op), type := op.attributes["function_type"]
        ):
            is_plain = isinstance(type, FunctionType) and op.attributes.keys() <= _PLAIN_DECLARATION
            if not (is_plain and can_stand_in(type)):
                raise Skipped("the runner has no body for one of its callees")
            callees.append((name_of(op), type))
    return Interface(name_of(function), signature, tuple(globals), tuple(callees))


class Runner:
    name = "mlir-runner"

    def admit(self, source: Program, function: Op) -> None:
        if function not in members(source.module):
            raise Skipped("the runner cannot call into a nested module")
        _interface(source.module, function)

    def sample(self, subject: Subject, chance: random.Random) -> None:
        module, function = subject.source.module, subject.function
        subject.interface = _interface(module, function)
        inputs = sample_inputs(module, function, chance)
        inputs += overlapping(subject.source, function, inputs) * subject.options.may_alias
        subject.inputs = [(x, Packed(subject.interface, x.arguments, x.overlap)) for x in inputs]
        if not inputs:
            raise Skipped("no defined input was found")

    def refusals(self, subjects: Sequence[Subject]) -> dict[Subject, str]:
        """Keeps the inputs on which the source and the target agree, whatever is in fresh memory.

        Run-time verification rejects some defined runs, such as those on empty tensors.
        """
        lowered = iter(lower([print_op(p.module) for x in subjects for p in (x.source, x.target)]))
        jobs = {}
        for each in subjects:
            source, target = each.lowered = next(lowered), next(lowered)
            for _, packed in each.inputs if source and target else ():
                jobs[packed, "source"] = Job(source, each.interface, [packed])
                jobs[packed, "target"] = Job(target, each.interface, [packed], _OTHER_FILLER)
        answers = dict(zip(jobs, run(list(jobs.values()), SECONDS), strict=True))

        def is_usable(packed: Packed, rounding: bool) -> bool:
            [ours], [theirs] = (answers.get((packed, x)) or [None] for x in ("source", "target"))
            return ours is not None and not differ(ours, theirs, rounding)

        for each in subjects:
            is_loose = any(_freedom(each))
            each.inputs = [x for x in each.inputs if is_usable(x[1], is_loose and x[0].tame)]
        return {
            each: "no input runs alike in both" if all(each.lowered) else "it cannot be lowered"
            for each in subjects
            if not each.inputs
        }

    def valid(self, texts: Sequence[str]) -> list[bool]:
        return list(map(bool, optimise(texts, [])))

    def judge(self, mutants: Sequence[tuple[Subject, str]]) -> list[Difference | None]:
        """None for a mutant that cannot be run."""
        subjects = list(dict.fromkeys(subject for subject, _ in mutants))
        programs = [(each, each.lowered[0]) for each in subjects]
        programs += zip((x for x, _ in mutants), lower([text for _, text in mutants]), strict=True)
        jobs = {
            (each, program): Job(program, each.interface, [packed for _, packed in each.inputs])
            for each, program in programs
            if program
        }
        answers = dict(zip(jobs, run(list(jobs.values()), SECONDS), strict=True))
        freedom = {each: _freedom(each) for each in subjects}
        return [
            _difference(each, ours, theirs, *freedom[each])
            if (ours := answers[each, each.lowered[0]]) and (theirs := answers.get((each, program)))
            else None
            for each, program in programs[len(subjects) :]
        ]

    def reproduce(self, examples: Sequence[tuple[Subject, str, Counterexample]]) -> list[str]:
        """What comes of running each counterexample."""
        jobs, programs = {}, lower([text for _, text, _ in examples])
        for at, (subject, _, example) in enumerate(examples):
            interface, arguments = subject.interface, input_of(example, subject.interface.signature)
            if arguments is not None and programs[at]:
                packed = [Packed(interface, arguments)]
                jobs[at, "source"] = Job(subject.lowered[0], interface, packed)
                jobs[at, "mutant"] = Job(programs[at], interface, packed)
        answers = dict(zip(jobs, run(list(jobs.values())), strict=True))
        return [
            _reproduction(example, answers.get((at, "source")), answers.get((at, "mutant")))
            for at, (*_, example) in enumerate(examples)
        ]


def _freedom(subject: Subject) -> tuple[bool, bool]:
    """Whether the source leaves the order of a reduction open, and whether its rounding."""
    text = print_op(subject.source.module)
    return bool(_MAY_REDUCE.search(text)), bool(_MAY_ROUND.search(text))


def _difference(
    subject: Subject,
    expected: Sequence[Outputs],
    found: Sequence[Outputs],
    may_reduce: bool,
    may_round: bool,
) -> Difference:
    rows = zip((each for each, _ in subject.inputs), expected, found, strict=False)
    exact = [row for row in rows if row[1] is not None and differ(*row[1:])]

    def is_clear(input: Input, ours: Outputs, theirs: Outputs) -> bool:
        has_floats = any(each.dtype.kind in "fc" for each in (*input.arguments, *ours))
        return not has_floats or (input.tame and differ(ours, theirs, rounding=True))

    clear = [row for row in exact if is_clear(*row)] if may_reduce or may_round else exact
    rows = clear if clear or may_round else exact
    return Difference(
        [row[0].extent for row in rows],
        bool(rows) and not clear,
        bool(rows) and all(row[0].overlap for row in rows),
        bool(rows) and all(row[2] is None for row in rows),
    )


def _reproduction(
    example: Counterexample, ours: list[Outputs] | None, theirs: list[Outputs] | None
) -> str:
    if not (ours and theirs):
        return "cannot be run"
    if ours[0] is None:
        return "run-time verification rejects the source"
    if differ(ours[0], theirs[0]):
        return "reproduced"
    if example.witness["orders"]:
        return "needs a visit order"
    if any(name.startswith(UNSPECIFIED) for name in example.witness["contents"]):
        return "needs certain fresh contents"
    if example.witness["sizes"].get(SCALE, VSCALE) != VSCALE:
        return "needs another vscale"
    if any(not re.fullmatch(r"%\S+", name) for name in example.witness["contents"]):
        return "needs a choice, or code outside"
    return "not reproduced"
