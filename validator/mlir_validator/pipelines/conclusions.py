"""Which programs of a chain are compared, and what follows for the whole.

Refinement is transitive, so the whole is proved once proofs lead from the input to the output.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby, takewhile
from typing import NamedTuple

from mlir_encodings.assumptions import REALS
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.pipelines.chains import NO_SOURCE, Chain
from mlir_validator.verdicts.gate import DECIDED
from mlir_validator.verdicts.pipeline import (
    PassResult,
    PipelineReport,
    SpanResult,
    is_refuted,
    passes_named,
)
from mlir_validator.verdicts.report import (
    NOT_AS_REALS,
    FunctionReport,
    Report,
    Verdict,
    cross_check_of,
    has_disagreement,
    worst,
)

_ERRORS_ADD = "its error adds to that of an earlier pass; the command 'run' measures the whole"
_MIXED_CLAIMS = (
    "of it and an earlier pass, one keeps the bits and the other the real numbers; "
    "the command 'run' checks the whole"
)
_UNTOUCHED = "identity"
_SHARED = "no dump shows which pass changed a global: add --mlir-print-ir-module-scope"
_UNSEEN = "no dump shows whether a global changed too: add --mlir-print-ir-module-scope"
_PATH_OR_NUMBER = re.compile(r"^.*::|#\d+$")
_SAME = Report(verdict=Verdict.PROVED)


class Span(NamedTuple):
    """The links from `first` to `last`, counted from 0."""

    first: int
    last: int

    @property
    def positions(self) -> range:
        return range(self.first, self.last + 1)


@dataclass(frozen=True)
class Checked:
    """By default, two programs that are the same."""

    report: Report = _SAME
    changed: bool = False
    seconds: float = 0.0
    cached: bool = False


class ChainCheck:
    """Its caller validates the spans of each of `rounds()`, and puts the results in `found`."""

    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self.found: dict[Span, Checked] = {}
        self._alone = [Span(at, at) for at in range(len(chain.links))]
        self._whole = Span(0, len(chain.links) - 1)

    def rounds(self) -> Iterator[list[Span]]:
        """Each pass; then across unreadable programs; then across undecided passes; then all."""
        yield self._wanted(self._alone)
        yield self._wanted(self._runs(lambda report: not report.functions))
        yield self._wanted(self._runs(lambda report: True))
        is_settled = all(self._report(span).verdict == Verdict.PROVED for span in self.cover())
        # Where no pass changed a letter, the program must still be one that could be compared.
        yield [] if self.found and is_settled else self._wanted([self._whole])
        yield self._wanted(self._as_far_as_decided())

    def result(self, span: Span) -> Checked | None:
        """None if it is yet to be validated."""
        if pair := self.chain.between(*span):
            is_same = pair[0].content == pair[1].content and span != self._whole
            return self.found.get(span, Checked() if is_same else None)
        if isinstance(output := self.chain.links[span.last].output, Report):
            return Checked(output, changed=True)
        return Checked(Report(verdict=Verdict.UNKNOWN, reason=NO_SOURCE), changed=True)

    def _wanted(self, spans: list[Span]) -> list[Span]:
        for span in spans:
            if span.first < span.last and (result := self.result(span)) and not result.changed:
                self.found[span] = result
        return [span for span in spans if self.result(span) is None]

    def _runs(self, belongs: Callable[[Report], bool]) -> list[Span]:
        """The longest runs of checks that are neither proved nor refuted."""

        def is_open(span: Span) -> bool:
            if self.result(span) is None:
                return False
            report = self._report(span)
            return report.verdict != Verdict.PROVED and not is_refuted(report) and belongs(report)

        spans = [span for span in self.cover() if self._has_changed(span)]
        runs = (list(run) for is_run, run in groupby(spans, is_open) if is_run)
        return [Span(run[0].first, run[-1].last) for run in runs]

    def _as_far_as_decided(self) -> list[Span]:
        """If the end is out of reach, this tells how long the first fault lasts."""
        reports = {span: self._report(span) for span in self.cover()}
        wrong = next((span for span, report in reports.items() if is_refuted(report)), None)
        if wrong is None or self._survives(reports[wrong]) is not None:
            return []
        decided = takewhile(
            lambda span: reports[span].verdict in DECIDED, (s for s in reports if s > wrong)
        )
        return [Span(0, span.last) for span in decided if self._has_changed(span)][-1:]

    def _has_changed(self, span: Span) -> bool:
        return (result := self.result(span)) is None or result.changed

    def _report(self, span: Span) -> Report:
        """Less what may be owed to the way in which the programs were pieced together."""
        result, links = self.result(span), self.chain.links[span.first : span.last + 1]
        assert result
        report = result.report
        guess = next((link.guess for link in links if link.guess), None)
        guess = guess or next((_SHARED for link in links if self._splits(span, link.shared)), None)
        if guess and is_refuted(report):
            return Report(verdict=Verdict.UNKNOWN, reason=f"the programs differ, but {guess}")
        if links[-1].unsure and is_refuted(report):
            report = _without_refuting(report, links[-1].unsure)
        if links[0].is_partial and report.verdict == Verdict.ERROR and span in self.found:
            reason = f"the dumps show only part of the program: {report.reason}"
            return Report(verdict=Verdict.UNKNOWN, reason=reason)
        return report

    def _splits(self, span: Span, shared: range) -> bool:
        """Whether `span` may hold just half of a change, as one that fails before the last does."""
        results = (self.result(Span(at, at)) for at in shared[:-1])
        is_whole = all(at in span.positions for at in shared)
        return not is_whole and any(each and is_refuted(each.report) for each in results)

    def _claim(self, span: Span) -> Report:
        """What the check says of the passes themselves."""
        report, links = self._report(span), self.chain.links[span.first : span.last + 1]
        doubt = next((link.doubt for link in links if link.doubt), None)
        if doubt and report.exit_code(require_proof=False) == 0:
            return Report(verdict=Verdict.UNKNOWN, reason=doubt)
        earlier = (x.report for at, x in self.found.items() if at.first == at.last < span.first)
        return _after_faults(
            report, {f.name for x in earlier for f in x.functions if f.counterexample}
        )

    def cover(self) -> list[Span]:
        """The checks that say most, and that lead from the input to the output."""
        cover = self._alone
        for span in sorted(self.found, key=lambda span: span.last - span.first):
            inside = [each for each in cover if each.first in span.positions]
            if len(inside) < 2 or any(self.result(each) is None for each in inside):
                continue
            report, parts = self._report(span), [self._report(each) for each in inside]
            says_more = worst([report.verdict, *(p.verdict for p in parts)]) != report.verdict
            is_sound = report.exit_code(require_proof=False) == 0
            if any(map(_is_final, parts)):
                continue
            if _is_final(report) or (is_sound and says_more):
                cover = sorted([*(each for each in cover if each not in inside), span])
        return cover

    def report(self) -> PipelineReport:
        claims = _chained({span: self._claim(span) for span in self.cover()})
        verdict = worst(report.verdict for report in claims.values())
        blamed = next(span for span, report in claims.items() if report.verdict == verdict)
        reason = claims[blamed].reason
        functions = self._functions(claims)
        assumed = (each for r in claims.values() for f in r.functions for each in f.assumptions)
        changed_nothing = not any(self._pass(span).changed for span in self._alone)
        warnings = [
            f"{self._title(span)}: {each}" for span, r in claims.items() for each in r.warnings
        ]
        report = PipelineReport(
            verdict=verdict,
            functions=functions,
            reason=reason and f"{self._title(blamed)}: {reason}",
            warnings=(*warnings, *["no pass changed the program"] * changed_nothing),
            passes=tuple(map(self._pass, self._alone)),
            spans=tuple(
                SpanResult(**vars(self._report(span)), first=span.first + 1, last=span.last + 1)
                for span in self.found
                if span.first != span.last
            ),
            assumptions=tuple(dict.fromkeys(assumed)),
        )
        if changed_nothing and (whole := self._report(self._whole)).verdict == Verdict.ERROR:
            return replace(report, verdict=whole.verdict, reason=whole.reason)
        wrong = next((span for span, claim in claims.items() if is_refuted(claim)), None)
        return report if wrong is None else self._with_fault(report, wrong)

    def _pass(self, span: Span) -> PassResult:
        link, result = self.chain.links[span.first], self.result(span)
        assert result
        return PassResult(
            **vars(self._claim(span)),
            number=span.first + 1,
            name=link.name,
            spelling=link.spelling,
            anchor=link.anchor,
            file=link.place.file if link.place else None,
            line=link.place.line if link.place else None,
            changed=result.changed or bool(link.doubt),
            seconds=round(result.seconds, 4),
            cached=result.cached,
        )

    def _title(self, span: Span) -> str:
        name = f", {self.chain.links[span.first].name}" * (span.first == span.last)
        return passes_named([at + 1 for at in span.positions]) + name

    def _functions(self, claims: dict[Span, Report]) -> tuple[FunctionReport, ...]:
        """A check that got no further than reading stands as a function named after its pass."""
        found: dict[str, list[FunctionReport]] = {}
        for span, report in claims.items():
            own = report.functions
            if not own and report.verdict != Verdict.PROVED:
                name = self.chain.links[span.last].name
                own = (FunctionReport(name=name, verdict=report.verdict, reason=report.reason),)
            for function in own:
                found.setdefault(function.name, []).append(_placed(function, self._title(span)))
        return tuple(map(_merged, found.values()))

    def _with_fault(self, report: PipelineReport, wrong: Span) -> PipelineReport:
        open_passes = [
            at + 1 for at in wrong.positions if self._report(Span(at, at)).verdict != Verdict.PROVED
        ]
        report = replace(report, survives=self._survives(self._report(wrong)))
        if len(open_passes) == 1:
            return replace(report, first_wrong_pass=open_passes[0])
        return replace(report, suspects=tuple(open_passes))

    def _survives(self, fault: Report) -> bool | None:
        whole = self._report(self._whole)
        names = {function.name for function in fault.functions if function.counterexample}
        verdicts = [function.verdict for function in whole.functions if function.name in names]
        if Verdict.COUNTEREXAMPLE in verdicts:
            return True
        is_gone = whole.verdict == Verdict.PROVED or verdicts == [Verdict.PROVED] * len(names)
        return False if is_gone else None


def _is_final(report: Report) -> bool:
    """No other check may hide a compiler's bug, or one of ours."""
    return is_refuted(report) or has_disagreement(report.functions)


def _after_faults(report: Report, broken: set[str]) -> Report:
    """A pass is right on a function that an earlier one has left with no defined result."""
    if not any(
        each.verdict == Verdict.VACUOUS and each.name in broken for each in report.functions
    ):
        return report
    functions = tuple(
        replace(
            each,
            verdict=Verdict.PROVED,
            reason=None,
            warnings=(*each.warnings, f"after an earlier pass, {each.reason}"),
        )
        if each.verdict == Verdict.VACUOUS and each.name in broken
        else each
        for each in report.functions
    )
    return _with_functions(report, functions)


def _with_functions(report: Report, functions: tuple[FunctionReport, ...]) -> Report:
    verdict = worst(each.verdict for each in functions)
    why = next(each.reason for each in functions if each.verdict == verdict)
    return replace(report, verdict=verdict, functions=functions, reason=why)


def _without_refuting(report: Report, unsure: frozenset[str]) -> Report:
    reason = f"the programs differ, but {_UNSEEN}"
    functions = tuple(
        replace(each, verdict=Verdict.UNKNOWN, reason=reason, counterexample=None, method=None)
        if each.counterexample and _PATH_OR_NUMBER.sub("", each.name) in unsure
        else each
        for each in report.functions
    )
    return _with_functions(report, functions)


def _conflict(new: FunctionReport, old: FunctionReport) -> str | None:
    """Why what two passes each keep of a function's floats does not hold across both."""
    if all(x.worst_error and x.worst_error.ulps for x in (new, old)):
        return _ERRORS_ADD
    orders = (new, old), (old, new)
    are_mixed = any(REALS in a.assumptions and NOT_AS_REALS in b.warnings for a, b in orders)
    return _MIXED_CLAIMS if are_mixed else None


def _chained(claims: dict[Span, Report]) -> dict[Span, Report]:
    """The claims, with no function right in a pass that conflicts with an earlier one."""
    earlier, found = defaultdict[str, list[FunctionReport]](list), {}
    for span, report in claims.items():
        functions = list(report.functions)
        for at, function in enumerate(functions):
            conflicts = (_conflict(function, old) for old in earlier[function.name])
            reason = next(filter(None, conflicts), None)
            if reason and function.verdict in (Verdict.PROVED, Verdict.BOUNDED):
                functions[at] = replace(function, verdict=Verdict.UNKNOWN, reason=reason)
                verdict = worst([report.verdict, Verdict.UNKNOWN])
                report = replace(report, verdict=verdict, reason=report.reason or reason)
            earlier[function.name].append(function)
        found[span] = replace(report, functions=tuple(functions))
    return found


def _placed(function: FunctionReport, title: str) -> FunctionReport:
    found = function.counterexample
    return replace(
        function,
        reason=function.reason and f"{title}: {function.reason}",
        counterexample=found and replace(found, story=f"In {title}:\n{found.story}"),
    )


def _merged(reports: list[FunctionReport]) -> FunctionReport:
    """The first of the worst, with the assumptions of all."""
    touched = [each for each in reports if each.method != _UNTOUCHED] or reports[:1]
    verdict = worst(each.verdict for each in reports)
    return replace(
        next(each for each in (*touched, *reports) if each.verdict == verdict),
        seconds=round(sum(each.seconds for each in reports), 4),
        assumptions=tuple(dict.fromkeys(a for each in reports for a in each.assumptions)),
        warnings=tuple(dict.fromkeys(w for each in touched for w in each.warnings)),
        cross_check=cross_check_of(reports),
    )
