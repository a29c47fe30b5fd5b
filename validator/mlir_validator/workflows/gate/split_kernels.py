"""A kernel that its transform splits into chunks, which may repeat each other's names."""

from collections import Counter
from dataclasses import replace

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.pipelines.steps import Step
from mlir_validator.pipelines.whole_files import chunk_steps, joined
from mlir_validator.syntax import Program
from mlir_validator.workflows.gate.jobs import Answer, Validation, check


@dataclass(frozen=True)
class ByChunk:
    marker: str

    def __call__(self, job: Validation, whole: Step) -> Answer:
        """A name that comes again gets a number, so that a baseline can tell the two apart."""
        if isinstance(whole.source, Program) and isinstance(whole.target, Program):
            return check(job, whole)
        steps = chunk_steps(job.source, job.target, job.options.function, job.reader, self.marker)
        answers = [check(replace(job, skip_unchanged=False), step) for step in steps.values()]
        seen, reports, faults = Counter[str](), [], dict[str, str]()
        for answer in answers:
            assert answer.report is not None
            seen.update(function.name for function in answer.report.functions)
            names = {name: name + f"#{count}" * (count > 1) for name, count in seen.items()}
            faults |= {names[name]: fault for name, fault in (answer.faults or {}).items()}
            functions = (replace(each, name=names[each.name]) for each in answer.report.functions)
            reports.append(replace(answer.report, functions=tuple(functions)))
        if not reports:
            return check(job, whole)
        repeatable = all(answer.repeatable for answer in answers)
        return Answer(report=joined(reports), faults=faults or None, repeatable=repeatable)
