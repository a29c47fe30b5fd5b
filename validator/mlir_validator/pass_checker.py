"""A callback for xDSL's `PassPipeline` that validates each pass as it runs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, get_args

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.options import Options
from mlir_validator.outputs.terminal import render_report
from mlir_validator.pipelines.whole_files import validate_texts
from mlir_validator.syntax import Text, text_of_xdsl_module
from mlir_validator.verdicts.report import Report, Verdict

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp
    from xdsl.passes import ModulePass

__all__ = ["PassChecker", "PassFailure", "PassReport"]

RaiseOn = Literal["failure", "counterexample", "never"]


@dataclass(frozen=True, kw_only=True)
class PassReport:
    name: str
    """The pass, with its arguments, as in a pipeline's text."""
    position: int
    """In its pipeline, from 1."""
    source: str
    target: str
    """The module before and after the pass, in generic form. The report counts their lines."""
    report: Report

    def __str__(self) -> str:
        heading = f"pass {self.position}, {self.name}: {self.report.verdict}"
        return f"{heading}\n{render_report(self.report)}"


class PassFailure(Exception):
    def __init__(self, result: PassReport) -> None:
        super().__init__(result)
        self.result = result


class PassChecker:
    """Use it as `PassPipeline(passes, callback=PassChecker())`. `options` are `validate`'s.

    By default it raises `PassFailure` at the first pass that is not proved.
    `raise_on="counterexample"` lets undecided passes by, and `"never"` only collects `reports`.
    """

    def __init__(self, *, raise_on: RaiseOn = "failure", **options: Any) -> None:
        if raise_on not in get_args(RaiseOn):
            raise ValueError(f"raise_on must be one of {', '.join(get_args(RaiseOn))}")
        self.reports: list[PassReport] = []
        """One for each pass that changed its module, over all the runs so far."""
        self._raise_on, self._options = raise_on, Options(**options)
        self._before: str | None = None
        self._position = 0

    def __call__(
        self, finished: ModulePass | None, module: ModuleOp, upcoming: ModulePass | None
    ) -> None:
        # Passes change the module in place, so its text is all that can be kept of it.
        source, target = self._before, text_of_xdsl_module(module).content
        self._before = target if upcoming else None
        self._position = self._position + 1 if finished else 0
        if finished is None:
            return
        if source is None:
            raise ValueError("the checker must also be called before the first pass")
        if source == target:
            return
        texts = Text(f"<before {finished.name}>", source), Text(f"<after {finished.name}>", target)
        result = PassReport(
            name=str(finished.pipeline_pass_spec()),
            position=self._position,
            source=source,
            target=target,
            report=validate_texts(*texts, self._options),
        )
        self.reports.append(result)
        if self._stops_at(result.report):
            raise PassFailure(result)

    def _stops_at(self, report: Report) -> bool:
        if self._raise_on == "counterexample":
            # Not the file's verdict: an error in one function outranks a bug in another.
            return any(each.verdict == Verdict.COUNTEREXAMPLE for each in report.functions)
        return self._raise_on == "failure" and report.exit_code(self._options.require_proof) != 0
