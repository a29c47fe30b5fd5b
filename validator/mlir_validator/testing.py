"""For pytest: one pair as an assertion, and a corpus as a test item for each entry."""

from __future__ import annotations

import fcntl
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import mlir_validator
from mlir_encodings.errors import LocatedError
from mlir_validator.checking.options import Options
from mlir_validator.outputs.terminal import render_report
from mlir_validator.verdicts.report import Report

if TYPE_CHECKING:
    import pytest
    from xdsl.dialects.builtin import ModuleOp

    from mlir_validator.verdicts.gate import GateReport

__all__ = ["assert_refines", "corpus_test"]

_STORY_CHARACTERS = 20_000


def assert_refines(
    source: str | Path | ModuleOp, target: str | Path | ModuleOp, **options: Any
) -> Report:
    """The report, if it is `proved`. Any other verdict fails, with its story.

    `require_proof=False` accepts `bounded` and `vacuous` too.
    """
    __tracebackhide__ = True
    report = mlir_validator.validate(source, target, **options)
    if report.exit_code(Options(**options).require_proof) != 0:
        raise AssertionError(f"{report.verdict}, not proved\n{render_report(report)}")
    return report


def corpus_test(
    *paths: str | Path,
    baseline: str | Path | None = None,
    tools: Sequence[str] = (),
    jobs: int | None = None,
    **options: Any,
) -> Callable[..., None]:
    """A test with an item for each entry: `test_corpus = corpus_test("corpus")`.

    The arguments are `gate`'s, and an item fails just where `gate` would.
    """
    import pytest

    from mlir_validator.outputs.ci import findings
    from mlir_validator.workflows.gate.cache import default_folder
    from mlir_validator.workflows.gate.gate import Gate
    from mlir_validator.workflows.gate.resources import Resources

    if not paths or isinstance(tools, str):
        raise TypeError("corpus_test takes at least one corpus, and `tools` is a list of commands")
    if baseline is not None and not Path(baseline).is_file():
        raise FileNotFoundError(f"{baseline}: no such baseline")
    gate = Gate(paths, baseline, options)
    reports = pytest.StashKey["GateReport"]()

    def run_selected(session: pytest.Session) -> GateReport:
        """All at once, which lets the gate batch its compiler calls and keep its workers warm."""
        ids = {
            str(item.callspec.params["entry"])
            for item in session.items
            if isinstance(item, pytest.Function) and item.function is test
        }
        only = sorted(ids) if len(ids) < len(gate.entries) else []
        return gate.run(Resources(jobs=jobs, cache=default_folder()), tools, only)

    @pytest.mark.parametrize("entry", [entry.id for entry in gate.entries])
    def test(entry: str, request: pytest.FixtureRequest) -> None:
        stash = request.config.stash
        if reports not in stash:
            try:
                stash[reports] = _once(request, lambda: run_selected(request.session))
            except LocatedError as error:
                raise pytest.fail.Exception(str(error), pytrace=False) from None
        report = stash[reports]
        result = next(each for each in report.entries if each.id == entry)
        headline = findings.headline(result)
        if result.fails:
            pytest.fail(f"{headline}\n\n{findings.story(result, _STORY_CHARACTERS)}", pytrace=False)
        if findings.fails_as_a_whole(report) and len(report.entries) == len(gate.entries):
            pytest.fail(findings.conclusion(report), pytrace=False)
        if findings.is_skipped(result):
            (pytest.xfail if result.outcome == "counterexample" else pytest.skip)(headline)

    return test


def _once(request: pytest.FixtureRequest, run: Callable[[], GateReport]) -> GateReport:
    """Under pytest-xdist, the first worker to ask runs the gate, and the others read its report."""
    from mlir_validator.verdicts.gate import GateReport
    from mlir_validator.workflows.gate.cache import key_of

    if not hasattr(request.config, "workerinput"):
        return run()
    shared: Path = request.getfixturevalue("tmp_path_factory").getbasetemp().parent
    name = key_of(request.node.parent.nodeid, request.node.originalname)
    with open(shared / f"gate-{name}.json", "a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        if not (content := file.read()):
            file.write(content := json.dumps(run().to_json()))
    return GateReport.from_json(json.loads(content))
