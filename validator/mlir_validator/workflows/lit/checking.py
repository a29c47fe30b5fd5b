"""What a worker does with one chunk, and with what the tool made of it."""

from dataclasses import field, replace

from mlir_encodings.errors import InvalidInput, LocatedError
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.compilers import Compiler, CompilerFailure, Transform
from mlir_validator.compilers.xdsl_opt import XdslOpt
from mlir_validator.pipelines.steps import Step, read_steps
from mlir_validator.syntax import Program, Text
from mlir_validator.system.failures import failed
from mlir_validator.verdicts.gate import Status
from mlir_validator.workflows.gate import jobs
from mlir_validator.workflows.gate.jobs import Answer, Validation
from mlir_validator.workflows.lit.comparable import comparable
from mlir_validator.workflows.lit.skips import Skip, Why

STATUSES = {Why.NO_CODE: Status.UNCHANGED, Why.UNREADABLE: Status.DOES_NOT_APPLY}
"""The skips that show only once the tool has run, as a baseline records them."""
_PRINT_GENERIC = Transform(("--allow-unregistered-dialect", "--print-op-generic"))


@dataclass(frozen=True)
class ChunkCheck:
    compiler: Compiler = field(repr=False)

    def __call__(self, job: Validation, step: Step) -> Answer:
        source = self._retried(step.source, job.source, job.options.timeout)
        target = self._retried(step.target, job.target, job.options.timeout)
        try:
            if isinstance(source, InvalidInput):
                raise Skip(Why.UNREADABLE, f"the tool takes it, but MLIR does not: {source}")
            pair = comparable(*Step(source, target).programs(), job.options.function)
        except Skip as skip:
            return Answer(status=STATUSES[skip.why], message=skip.reason)
        except LocatedError as error:
            return Answer(report=failed(error))
        return jobs.check(replace(job, skip_unchanged=False), Step(*pair))

    def _retried(
        self, outcome: Program | LocatedError, text: Text, timeout: float
    ) -> Program | LocatedError:
        """xDSL's custom forms are not all MLIR's, so what is not read is tried in generic form."""
        is_read = isinstance(outcome, Program) and not outcome.unread
        if is_read or not isinstance(self.compiler, XdslOpt):
            return outcome
        try:
            generic = self.compiler.compile(text, _PRINT_GENERIC, timeout)
        except CompilerFailure:
            return outcome
        text = Text(f"{text.name} (in generic form)", generic.content)
        return read_steps([(text, text)])[0].source
