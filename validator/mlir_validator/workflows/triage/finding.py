"""All that triage learns about one miscompile."""

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.options import Options
from mlir_validator.compilers import Transform
from mlir_validator.pipelines.plans import PlanStep
from mlir_validator.pipelines.witnesses import WitnessFile
from mlir_validator.syntax import Program
from mlir_validator.verdicts.report import Counterexample, FunctionReport
from mlir_validator.workflows.triage.blame import Blame
from mlir_validator.workflows.triage.evidence import Evidence
from mlir_validator.workflows.triage.guilt import CheckedStep
from mlir_validator.workflows.triage.repairs import Repair


@dataclass(frozen=True, kw_only=True)
class Finding:
    source: Program
    """The shrunk input, without a schedule."""
    target: Program
    report: FunctionReport
    options: Options
    transform: Transform | None = None
    """The shrunk transform, which makes the target from the source. A fixed pair has none."""
    compiler: str | None = None
    """Its name and version."""
    command: tuple[str, ...] = ()
    """What makes the target, in the report's folder."""
    step: PlanStep | None = None
    """The guilty one, as the user gave it. None for a fixed pair, or if no step alone is wrong."""
    steps: tuple[CheckedStep, ...] = ()
    original_lines: int = 0
    blame: Blame | None = None
    repairs: tuple[Repair, ...] = ()
    evidence: Evidence | None = None
    notes: tuple[str, ...] = ()

    @property
    def counterexample(self) -> Counterexample:
        assert self.report.counterexample
        return self.report.counterexample

    @property
    def failure(self) -> str:
        return self.counterexample.failure

    @property
    def function(self) -> str:
        return self.report.name

    @property
    def payload_lines(self) -> int:
        return len(self.source.text.content.splitlines())

    def witness_file(self) -> WitnessFile:
        return WitnessFile(
            source=self.source.text,
            target=self.target.text,
            function=self.function,
            reverse=False,
            options=self.options,
            witness=self.counterexample.witness,
        )
