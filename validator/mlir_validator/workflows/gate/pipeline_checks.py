"""Validating pipelines pass by pass, in the gate's workers and with its cache."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import zip_longest

from mlir_validator.checking.options import Options
from mlir_validator.compilers.arguments import split_marker
from mlir_validator.pipelines.chains import Chain
from mlir_validator.pipelines.conclusions import ChainCheck, Checked, Span
from mlir_validator.pipelines.whole_files import chunk_steps, joined
from mlir_validator.syntax import Text
from mlir_validator.syntax.texts import CHUNK_MARKER
from mlir_validator.verdicts.gate import Status
from mlir_validator.verdicts.report import Report, Verdict
from mlir_validator.workflows.gate.cache import key_of
from mlir_validator.workflows.gate.jobs import Answer, Validation

Reader = tuple[str, ...] | None
_FAULT_DIGITS = 16


class PipelineCheck(ChainCheck):
    def __init__(
        self, chain: Chain, reader: Reader, options: Options, arguments: Sequence[str] = ()
    ) -> None:
        super().__init__(chain)
        self.reader, self.options, self._marker = reader, options, split_marker(arguments)
        self.parts: dict[tuple[Text, Text], Report] = {}
        """The report on each two texts that were compared."""
        self._faults: dict[Span, list[tuple[str, str]]] = {}

    def pairs(self, span: Span) -> list[tuple[Text, Text]]:
        """One for each chunk, if the compiler was told to split its input."""
        pair = self.chain.between(*span)
        assert pair
        if not self._marker:
            return [pair]
        marker = CHUNK_MARKER if span.first else self._marker
        return [*chunk_steps(*pair, self.options.function, self.reader, marker)] or [pair]

    def options_of(self, span: Span, chunk: int) -> Options:
        """Each check writes its queries into a folder of its own."""
        options = self.options.into("-".join(str(at + 1) for at in dict.fromkeys(span)))
        return options.into(f"chunk-{chunk}") if chunk > 1 else options

    def record(self, span: Span, answers: Sequence[tuple[Validation, Answer]]) -> None:
        reports = {}
        for job, answer in answers:
            report = answer.report or Report(verdict=Verdict.UNKNOWN, reason=answer.message)
            if not answer.is_same or report.verdict in (Verdict.ERROR, Verdict.COUNTEREXAMPLE):
                reports[job.source, job.target] = report
        self.parts |= reports
        self._faults[span] = [each for _, a in answers for each in (a.faults or {}).items()]
        self.found[span] = Checked(
            joined(list(reports.values())) if reports else Checked.report,
            changed=bool(reports),
            seconds=sum(answer.seconds for _, answer in answers),
            cached=all(answer.cached for _, answer in answers),
        )

    def answer(self) -> Answer:
        """As for one transform. A fault is all the wrong passes, so that none hides another."""
        report, results = self.report(), self.found.values()
        seconds, cached = sum(each.seconds for each in results), all(r.cached for r in results)
        is_untouched = all(function.method == "identity" for function in report.functions)
        if report.verdict == Verdict.PROVED and is_untouched:
            return Answer(seconds, Status.UNCHANGED, cached=cached)
        found = [each for span in self.cover() for each in self._faults.get(span, ())]
        faults = {
            name: key_of([fault for each, fault in found if each == name])[:_FAULT_DIGITS]
            for name, _ in found
        }
        whole = Report(
            verdict=report.verdict,
            functions=report.functions,
            reason=report.reason,
            warnings=report.warnings,
        )
        return Answer(seconds, report=whole, faults=faults or None, cached=cached)


def check_pipelines(
    checks: Sequence[PipelineCheck],
    job: Callable[[Text, Text, Reader, Options], Validation],
    answer: Callable[[Sequence[Validation]], list[Answer]],
) -> None:
    """Each round of all the pipelines is one lot of jobs."""
    for rounds in zip_longest(*(check.rounds() for check in checks), fillvalue=()):
        planned = [
            (
                check,
                span,
                [
                    job(*pair, check.reader, check.options_of(span, chunk))
                    for chunk, pair in enumerate(check.pairs(span), 1)
                ],
            )
            for check, spans in zip(checks, rounds, strict=True)
            for span in spans
        ]
        answers = iter(answer([each for _, _, own in planned for each in own]))
        for check, span, own in planned:
            check.record(span, [(each, next(answers)) for each in own])
