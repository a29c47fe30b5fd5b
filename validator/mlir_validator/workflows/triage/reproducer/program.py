"""The reproducer as one file, with the commands that run it."""

import shlex
from dataclasses import dataclass, replace

from mlir_encodings.dialects.shared.vscale import depends_on_vscale
from mlir_encodings.errors import Unsupported
from mlir_encodings.ir.symbols import definitions, is_declaration
from mlir_encodings.ir.traits import Launches, builtin_dialects
from mlir_encodings.machine.inputs import VSCALE
from mlir_encodings.terms.elements import UNSPECIFIED
from mlir_validator.checking.modules.retyping import retyped
from mlir_validator.checking.obligations.problem import Function, fits_signature
from mlir_validator.checking.overlap.pool import places_arguments
from mlir_validator.syntax import Text
from mlir_validator.workflows.triage.finding import Finding
from mlir_validator.workflows.triage.reproducer.checks import poison_check, ub_check
from mlir_validator.workflows.triage.reproducer.code import WRONG
from mlir_validator.workflows.triage.reproducer.fixed_lanes import at_vscale
from mlir_validator.workflows.triage.reproducer.harness import Harness
from mlir_validator.workflows.triage.reproducer.lowered import callable_as
from mlir_validator.workflows.triage.reproducer.lowering import (
    FRONT_ENDS,
    IEEE_ONLY,
    LIBRARY,
    RUNTIME_CHECKS,
    SCHEDULE,
    WITHOUT_A_PASS,
    Toolchain,
    lowering,
)
from mlir_validator.workflows.triage.reproducer.sides import Side, Watch, is_of_libc, is_poison
from mlir_validator.workflows.triage.styles import (
    KEEP_NAMES,
    NO_ALIASES,
    in_custom_form,
    payload_of,
    unwrapped,
)
from mlir_validator.workflows.triage.trials import function_named

REPRODUCER_FILE = "reproducer.mlir"
_MOST_COMPARED = 8
_LIBC = "llvm.func @exit(i32)\nllvm.func @fflush(!llvm.ptr) -> i32\n"
_FLUSHING_ABORT = """llvm.func @abort() {
  %status = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%status) : (i32) -> ()
  llvm.return
}
"""
"""A failed check or assertion ends here, where its message is flushed."""


@dataclass(frozen=True)
class Reproducer:
    program: str
    lowering: tuple[str, ...]
    notes: tuple[str, ...]
    """What a reader must know to make sense of its output."""
    runs_source: bool = True

    def commands(self, tools: Toolchain, library: str) -> tuple[list[str], list[str]]:
        options = [
            "-e",
            "main",
            "--entry-point-result=void",
            *IEEE_ONLY,
            f"--shared-libs={library}",
        ]
        return [tools.optimiser, *self.lowering], [tools.runner, *options]

    def script(self, tools: Toolchain) -> str:
        """For a shell in the report's folder."""
        lower, execute = self.commands(tools, "")
        lines = [shlex.join([lower[0], REPRODUCER_FILE])]
        for word in map(shlex.quote, lower[1:]):
            if len(lines[-1]) + len(word) < 94:
                lines[-1] += f" {word}"
            else:
                lines.append(f"  {word}")
        suffix = tools.library.suffix if tools.library else ".so"
        runner = shlex.quote(tools.runner)
        return (
            f'lib=$(dirname "$(readlink -f "$(command -v {runner})")")/../lib\n'
            + " \\\n".join([*lines, f'| {shlex.join(execute)}"$lib/{LIBRARY}{suffix}"'])
            + "\n"
        )


def build_reproducer(
    finding: Finding, tools: Toolchain | None, shield_source: bool = False
) -> Reproducer:
    """Raises `Unsupported`, with the reason, for a finding that no run can show."""
    evidence, kind, notes = finding.evidence, finding.failure, []
    if kind == "interface":
        raise Unsupported("the programs differ in their interface, which no run shows")
    if evidence is None:
        raise Unsupported("the witness could not be replayed")
    if finding.options.may_alias and places_arguments(evidence.inputs.sizes):
        raise Unsupported("the witness needs arguments that overlap")
    if kind == "memory" and not evidence.differences:
        raise Unsupported("the programs differ in their calls, or in what they free")
    sides, functions, vscale = list[Side](), [], evidence.inputs.sizes.get(VSCALE, 1)
    programs = (finding.source, finding.target)
    if is_scalable := any(depends_on_vscale(op) for each in programs for op in each.module.walk()):
        notes.append(f"Each scalable vector has the lanes that it has where vscale is {vscale}.")
    for name, program in zip(("source", "target"), programs, strict=True):
        module = at_vscale(program.module, vscale) if is_scalable else program.module
        function = function_named(module, finding.function)
        if function is None:
            raise Unsupported(f"the {name} has no function @{finding.function}")
        if any(is_declaration(op) and not is_of_libc(op) for _, op in definitions(module)):
            raise Unsupported(f"the {name} declares a function that has no body")
        for op in program.module.walk():
            if op.name.partition(".")[0] not in builtin_dialects():
                raise Unsupported(f"no reproducer can be lowered, as MLIR does not know {op.name}")
            if op.has(Launches):
                raise Unsupported("a launch needs a GPU")
        if (type := Function(module, function).type).is_llvm:
            module, function = callable_as(module, function, sides[0].type if sides else type)
        sides.append(Side(name, module, function))
        functions.append(Function(module, function))
    ours, theirs = functions
    if not fits_signature(ours.type, theirs.type):
        raise Unsupported("the target has another calling convention")
    if retyped(ours, theirs)[0].type != ours.type:
        raise Unsupported("the witness holds the views of an argument, and not its bytes")
    watch = {"poison": Watch(poison_check), "ub": Watch(ub_check, stops=True)}.get(kind, Watch())
    verifies = kind == "ub" and not (finding.blame and ub_check(finding.blame.op))
    if kind == "poison":
        notes.append("A machine has no poison, so each op that could make some is checked first.")
    if kind == "ub":
        how = "MLIR's run-time verification" if verifies else "a check before each op that can"
        notes.append(f"Undefined behaviour may go unseen, so {how} stops the run at it.")
    zeroes_poison = kind == "ub" and any(map(is_poison, finding.target.module.walk()))
    if zeroes_poison:
        notes.append("Poison may turn into any value. The target's ub.poison is 0 here.")
    if evidence.needs_order:
        notes.append("The witness needs a legal visit order other than the runner's row-major one.")
    if any(name.startswith(UNSPECIFIED) for name in evidence.inputs.contents):
        notes.append("Fresh allocations may hold anything. Here they hold the witness's value.")
    source, target = sides
    wrong = [(each.output, each.index) for each in evidence.differences[:_MOST_COMPARED]]
    # Values that differ are no sign of UB: the lowering may have made them differ.
    compared = None if kind == "ub" else wrong
    scheduled = any(op.name in WITHOUT_A_PASS for side in sides for op in side.module.walk())
    flags = ("--transform-interpreter", "--symbol-dce") * scheduled + (RUNTIME_CHECKS,) * verifies
    flags += lowering(*[f"no-analysis-func-filter={source.callee[1:]}"] * shield_source)
    if shield_source:
        notes.append(
            "The lowering shares the bug, so the source avoids it: its affine.apply ops are "
            "written out in arith, its vectors and floats pass through calls that nothing folds "
            "across, and it is bufferized with a copy before each write."
        )
    runs_source = not any(op.name.startswith(FRONT_ENDS) for op in source.module.walk())
    if runs_source:
        ours_text = source.text(watch, evidence.inputs, shield_source)
        main = Harness(evidence).main(source, target, compared)
    else:
        notes.append("The source is not run. Its values are the validator's, by its specification.")
        expected = evidence.differences[:_MOST_COMPARED] if kind == "value" else ()
        ours_text, main = "", Harness(evidence).main_of_target(target, expected)
    parts = [
        ours_text,
        target.text(replace(watch, zeroes_poison=zeroes_poison), evidence.inputs, False),
        main,
        _LIBC + _FLUSHING_ABORT * (kind == "ub"),
    ]
    code = "\n".join(parts)
    [custom] = (
        in_custom_form([tools.optimiser, KEEP_NAMES, NO_ALIASES], [code]) if tools else [None]
    )
    parts = [
        f"// Calls the source and the target on one input. Lines that start with {WRONG.strip()!r}",
        "// show the bug. run.sh has the commands.",
        *(f"// {note}" for note in notes),
        "",
        unwrapped(custom) if custom else payload_of(Text(REPRODUCER_FILE, code)),
        *[SCHEDULE.read_text("utf-8")] * scheduled,
    ]
    return Reproducer("\n".join(parts), flags, tuple(notes), runs_source)
