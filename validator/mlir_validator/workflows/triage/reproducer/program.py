"""The reproducer as one file, with the commands that run it."""

import shlex
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from mlir_encodings.errors import Unsupported
from mlir_encodings.ir.symbols import definitions, has_body
from mlir_encodings.terms.elements import UNSPECIFIED
from mlir_validator.system.processes import find_mlir_opts
from mlir_validator.workflows.triage.finding import Finding
from mlir_validator.workflows.triage.layout import function_named
from mlir_validator.workflows.triage.reproducer.checks import poison_check, ub_check
from mlir_validator.workflows.triage.reproducer.code import WRONG
from mlir_validator.workflows.triage.reproducer.harness import Harness
from mlir_validator.workflows.triage.reproducer.sides import Side, Watch, is_poison

REPRODUCER_FILE, LIBRARY = "reproducer.mlir", "libmlir_c_runner_utils"
_RUNTIME_CHECKS = "--generate-runtime-verification"
_BUFFERIZE = (
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
    " function-boundary-type-conversion=identity-layout-map"
)
_LOWERING = (
    "--convert-elementwise-to-linalg", "--lower-vector-mask", "--empty-tensor-to-alloc-tensor",
    _BUFFERIZE,
    "--convert-bufferization-to-memref", "--convert-linalg-to-loops", "--scf-forall-to-for",
    "--lower-vector-multi-reduction", "--convert-vector-to-scf", "--expand-strided-metadata",
    "--affine-expand-index-ops", "--lower-affine", "--arith-expand", "--convert-vector-to-llvm",
    "--convert-scf-to-cf", "--convert-math-to-llvm", "--convert-math-to-libm", "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)  # fmt: skip
_MOST_COMPARED = 8
_WITHOUT_A_PASS = ("linalg.pack", "linalg.unpack", "linalg.softmax")
_LOWERING_SCHEDULE = """// No pass lowers these ops.
!any = !transform.any_op
module @lowering attributes {transform.with_named_sequence, sym_visibility = "private"} {
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %packs = transform.structured.match ops{["linalg.pack"]} in %root
      : (!any) -> !transform.op<"linalg.pack">
    %packed:3 = transform.structured.lower_pack %packs {lowerPadLikeWithInsertSlice = false}
      : (!transform.op<"linalg.pack">) -> (!transform.op<"tensor.pad">,
        !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root
      : (!any) -> !transform.op<"linalg.unpack">
    %unpacked:4 = transform.structured.lower_unpack %unpacks
      {lowerUnpadLikeWithExtractSlice = false}
      : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">,
        !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">,
        !transform.op<"tensor.extract_slice">)
    %softmaxes = transform.structured.match ops{["linalg.softmax"]} in %root : (!any) -> !any
    %decomposed = transform.structured.decompose_interface %softmaxes : (!any) -> !any
    transform.yield
  }
}
"""
_LIBC = "llvm.func @exit(i32)\nllvm.func @fflush(!llvm.ptr) -> i32\n"
_FLUSHING_ABORT = """// A failed assertion ends here, where its message is flushed.
llvm.func @abort() {
  %status = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%status) : (i32) -> ()
  llvm.return
}
"""


@dataclass(frozen=True)
class Toolchain:
    optimiser: str = "mlir-opt"
    runner: str = "mlir-runner"
    library: Path | None = None


def find_toolchain() -> Toolchain | None:
    """The first mlir-opt on PATH that has an mlir-runner, and its library, of the same release."""
    for optimiser in find_mlir_opts():
        name = Path(optimiser).name
        if runner := shutil.which(name.replace("-opt", "-runner")):
            folder = Path(runner).resolve().parents[1] / "lib"
            if library := min(folder.glob(f"{LIBRARY}.*"), default=None):
                return Toolchain(name, Path(runner).name, library)
    return None


@dataclass(frozen=True)
class Reproducer:
    program: str
    lowering: tuple[str, ...]
    notes: tuple[str, ...]
    """What a reader must know to make sense of its output."""

    def commands(self, tools: Toolchain, library: str) -> tuple[list[str], list[str]]:
        options = ["-e", "main", "--entry-point-result=void", f"--shared-libs={library}"]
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
    if finding.options.may_alias and any(
        name.endswith(".address") for name in evidence.inputs.sizes
    ):
        raise Unsupported("the witness needs arguments that overlap")
    if kind == "memory" and not evidence.differences:
        raise Unsupported("the programs differ in their calls, or in what they free")
    sides = []
    for name, program in (("source", finding.source), ("target", finding.target)):
        function = function_named(program.module, finding.function)
        if function is None:
            raise Unsupported(f"the {name} has no function @{finding.function}")
        if any(
            op.name == "func.func" and not has_body(op) for _, op in definitions(program.module)
        ):
            raise Unsupported(f"the {name} declares a function that has no body")
        sides.append(Side(name, program, function, tools.optimiser if tools else None))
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
    lowering = (_RUNTIME_CHECKS,) * verifies + _LOWERING
    scheduled = any(
        op.name in _WITHOUT_A_PASS for side in sides for op in side.program.module.walk()
    )
    lowering = ("--transform-interpreter", "--symbol-dce") * scheduled + lowering
    if shield_source:
        notes.append(
            "The lowering shares the bug, so the source avoids it: its affine.apply ops are "
            "written out in arith, its vectors pass through calls that nothing folds across, and "
            "it is bufferized with a copy before each write."
        )
        careful = f"{_BUFFERIZE} no-analysis-func-filter={source.callee[1:]}"
        lowering = tuple(careful if flag == _BUFFERIZE else flag for flag in lowering)
    parts = [
        f"// Calls the source and the target on one input. Lines that start with {WRONG.strip()!r}",
        "// show the bug. run.sh has the commands.",
        *(f"// {note}" for note in notes),
        "",
        source.text(watch, evidence.inputs, shield_source),
        target.text(replace(watch, zeroes_poison=zeroes_poison), evidence.inputs, False),
        Harness(evidence).main(source, target, compared),
        "",
        _LIBC + _FLUSHING_ABORT * (kind == "ub") + _LOWERING_SCHEDULE * scheduled,
    ]
    return Reproducer("\n".join(parts), lowering, tuple(notes))
