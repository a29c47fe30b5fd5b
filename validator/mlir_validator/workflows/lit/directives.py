"""A test's RUN lines, as LLVM's lit reads them. Lit only parses here: it runs nothing."""

import re
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from lit import Test, TestRunner

from mlir_validator.workflows.lit.shell import Command, pipelines
from mlir_validator.workflows.lit.skips import Skip, Why, failing_as_unreadable
from mlir_validator.workflows.lit.substitutions import Expander, Substitutions

_LINE = re.compile(r" line (\d+)(?: to \d+)?$")


def run_lines(
    test: Path, content: str, substitutions: Substitutions, features: Collection[str]
) -> Iterator[tuple[int, list[list[Command]] | Skip]]:
    """Each RUN line's number and pipelines. Raises `Skip` if lit would not run the test."""
    script = _script(content, features)
    if not any(isinstance(each, TestRunner.CommandDirective) for each in script):
        raise Skip(Why.NO_RUN_LINE, "it has no RUN line")
    expander = Expander(_lit_test(test, features), substitutions)
    for directive in script:
        line = directive.start_line_number
        if isinstance(directive, TestRunner.SubstDirective):
            with failing_as_unreadable("definition", line):
                expander.define(directive)
            continue
        try:
            with failing_as_unreadable("command"):
                found = pipelines(expander.expanded(directive.command), expander.with_paths)
            yield line, found
        except Skip as skip:
            yield line, skip


def _lit_test(path: Path, features: Collection[str]) -> Any:
    config = SimpleNamespace(available_features=features, limit_to_features=(), substitutions=())

    def locate(_: object) -> str:
        return str(path)

    suite = SimpleNamespace(test_times=None, getSourcePath=locate, getExecPath=locate)
    return Test.Test(suite, (path.name,), config)


def _script(content: str, features: Collection[str]) -> list[Any]:
    # Lit reads only a file, and only in UTF-8. One with no name cannot be left behind.
    with tempfile.TemporaryFile() as copy, failing_as_unreadable("test"):
        copy.write(content.encode(errors="replace"))
        copy.seek(0)
        path = f"/dev/fd/{copy.fileno()}"
        test = _lit_test(Path(path), features)
        script = TestRunner.parseIntegratedTestScript(test, require_script=False)
        if isinstance(script, Test.Result) and script.code is Test.UNRESOLVED:
            line = _LINE.search(script.output)
            raise Skip(Why.UNREADABLE, script.output.replace("\n", "; "), line and int(line[1]))
        for keyword, conditions, why in (
            ("REQUIRES:", test.getMissingRequiredFeatures(), Why.REQUIRES),
            ("UNSUPPORTED:", test.getUnsupportedFeatures(), Why.REQUIRES),
            ("XFAIL:", test.xfails * test.isExpectedToFail(), Why.EXPECTS_FAILURE),
        ):
            if conditions:
                copy.seek(0)
                written = TestRunner.parseIntegratedTestScriptCommands(path, [keyword])
                first = next((at for at, _, text in written if conditions[0] in text), None)
                raise Skip(why, f"{keyword} {', '.join(conditions)}", first)
    return list(script)
