"""Checks each cause in reports/hunt/causes.toml again, and writes its files and the tables.

A cause's folder holds `input.mlir`, any `schedule.mlir`, and any `runnable.mlir`: a program that
is proved to be the input again, for where mlir-runner's own lowering has the bug. The other files
are written here, and so is the cause's pair in the corpus.
"""

import argparse
import json
import os
import shlex
import sys
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec
from publish import REPORTS, machine, table, write_section

from mlir_validator.checking.options import Options
from mlir_validator.checking.solving.budget import Deadline
from mlir_validator.compilers import Transform, find_compiler
from mlir_validator.pipelines.steps import Step, read_all
from mlir_validator.syntax import Text
from mlir_validator.system.files import write_atomically
from mlir_validator.verdicts.report import Verdict
from mlir_validator.workflows.triage.blame import find_blame
from mlir_validator.workflows.triage.evidence import Evidence, gather
from mlir_validator.workflows.triage.finding import Finding
from mlir_validator.workflows.triage.runner import Confirmation, confirm_with_runner
from mlir_validator.workflows.triage.trials import Failing, check

FOLDER, CORPUS = REPORTS / "hunt", REPORTS.parent / "corpus" / "hunt"
SECONDS = 120.0
OPTIONS = Options(timeout=SECONDS, may_alias=False)
HERE = 'cd "$(dirname "$0")" || exit\n'
WRONG, POISON, OVERLAP = "Wrong values, or UB", "Only poison", "Only if arguments overlap"
FINDERS = {"hunt": "`hunt`", "lit": "`lit`", "probe": "a probe"}


@dataclass(frozen=True, kw_only=True)
class Cause:
    tool: str = "mlir-opt-22"
    arguments: tuple[str, ...] = ()
    step: str
    what: str
    found: Literal["hunt", "lit", "probe"]
    needs: Literal["overlap", "poison"] | None = None
    """What the failure's kind does not tell. Overlap shows in `@caller`, and not in `@kernel`."""
    unseen: str | None = None
    """Why the runner cannot show it, which may be so only where no bits differ."""
    upstream: str | None = None
    related: str | None = None
    in_corpus: bool = True


@dataclass(frozen=True)
class Checked:
    name: str
    cause: Cause
    group: str
    shown: str
    ops: int


class Stale(Exception):
    """What is said of a cause no longer holds."""


def confirmed(failing: Failing, options: Options) -> Confirmation:
    finding = Finding(
        source=failing.source, target=failing.target, report=failing.report, options=options
    )
    use = partial(gather, deadline=Deadline.after(SECONDS))
    gathered = finding.witness_file().replay_into(use, SECONDS)
    evidence = gathered if isinstance(gathered, Evidence) else None
    blame = find_blame(failing, evidence, None, None)
    return confirm_with_runner(replace(finding, evidence=evidence, blame=blame))


def _text(path: Path) -> Text | None:
    return Text(path.name, path.read_text("utf-8")) if path.exists() else None


def _refuted(result: object) -> Failing:
    if not isinstance(result, Failing):
        raise Stale(f"it is not refuted: {result}")
    return result


def _require_proof(step: Step, options: Options, claim: str) -> None:
    if step.validate(options).verdict is not Verdict.PROVED:
        raise Stale(f"it is not proved that {claim}")


def checked(name: str, cause: Cause) -> Checked:
    folder, compiler = FOLDER / name, find_compiler(cause.tool)
    source = Text("input.mlir", (folder / "input.mlir").read_text("utf-8"))
    transform = Transform(cause.arguments, _text(folder / "schedule.mlir"))
    target = compiler.compile(source, transform, SECONDS)
    ours, theirs, runnable = read_all(
        [source, target, _text(folder / "runnable.mlir") or source], compiler.reader
    )
    shown = failing = _refuted(check(ours, theirs, OPTIONS))
    if cause.needs == "overlap":
        apart = replace(OPTIONS, function="kernel")
        _require_proof(Step(ours, theirs), apart, "the target is right without overlap")
    if runnable is not ours:
        both_ways = replace(OPTIONS, equivalent=True)
        _require_proof(Step(ours, runnable), both_ways, "runnable.mlir is the input again")
        shown = _refuted(check(runnable, theirs, OPTIONS))
    how = "not shown: " + (cause.unseen or "")
    if not cause.unseen:
        how = _reproduced(folder, shown) + ", rewritten" * (shown is not failing)
    elif failing.kind not in ("ub", "poison"):
        raise Stale("bits differ, so the runner must show it")
    command = shlex.join(compiler.command(source.name, transform))
    write_atomically(folder / "compile.sh", f"{HERE}{command}\n")
    if cause.in_corpus:
        _write_pair(CORPUS / name, cause, source, target, compiler.title)
    is_poison = failing.kind == "poison" or cause.needs == "poison"
    group = OVERLAP if cause.needs == "overlap" else POISON if is_poison else WRONG
    return Checked(name, cause, group, how, sum(1 for _ in failing.source.module.walk()) - 2)


def _reproduced(folder: Path, failing: Failing) -> str:
    """Runs the reproducer, keeps it, and says what it shows."""
    confirmation = confirmed(failing, OPTIONS)
    if confirmation.status != "confirmed" or not (reproducer := confirmation.reproducer):
        raise Stale(f"{confirmation.status}: {confirmation.why}")
    write_atomically(folder / "reproducer.mlir", reproducer.program)
    write_atomically(folder / "run.sh", HERE + reproducer.script(confirmation.tools))
    seen = {"ub": "UB", "poison": "poison"}.get(failing.kind, "bits")
    return seen + ", target only" * (not reproducer.runs_source)


def _write_pair(folder: Path, cause: Cause, source: Text, target: Text, compiler: str) -> None:
    why = f"{cause.step}: {cause.what}".replace("`", "")
    case = {"expect": "counterexample", "why": why, "made_by": compiler}
    write_atomically(folder / "src.mlir", source.content)
    write_atomically(folder / "tgt.mlir", target.content)
    write_atomically(folder / "case.json", json.dumps(case, indent=2) + "\n")


def _thread(url: str) -> str:
    *_, kind, number = url.split("/")
    return f"[{'PR ' * (kind == 'pull')}{number}]({url})"


def _upstream(cause: Cause) -> str:
    if cause.upstream:
        return _thread(cause.upstream)
    return f"related: {_thread(cause.related)}" if cause.related else "none found"


def _counts(title: str, rows: Sequence[Checked]) -> list[object]:
    reported = sum(bool(row.cause.upstream) for row in rows)
    related = sum(bool(row.cause.related) for row in rows)
    shown = sum(not row.cause.unseen for row in rows)
    return [title, len(rows), shown, reported, related, len(rows) - reported - related]


def write_tables(rows: Sequence[Checked], cpu: float) -> None:
    groups = {title: [r for r in rows if r.group == title] for title in (WRONG, POISON, OVERLAP)}
    tools = {name: [r for r in rows if r.cause.tool == name] for name in sorted(_tools(rows))}
    header = ["causes", "shown by the runner", "reported upstream", "related thread", "none found"]
    by_group = [_counts(title, each) for title, each in groups.items()]
    by_tool = [_counts(find_compiler(name).title, each) for name, each in tools.items()]
    finders = Counter(row.cause.found for row in rows)
    found = ", ".join(f"{finders[key]} came from {words}" for key, words in FINDERS.items())
    sizes = sorted(row.ops for row in rows)
    write_section(
        "hunt.md",
        "The count",
        f"""{table(["what goes wrong", *header], [*by_group, _counts("**all**", rows)])}

{table(["compiler", *header], by_tool)}

Of these, {found}. The median input has {sizes[len(sizes) // 2]} ops, and the largest
{sizes[-1]}.

`python benchmarks/hunt_causes.py` compiles, refutes and runs each again, and writes this section
and the three lists. It took {cpu:.0f} s of CPU. {machine()}
""",
    )
    for title, each in groups.items():
        lines = [
            [
                f"[{row.name}](hunt/{row.name})", row.cause.step, row.cause.what,
                FINDERS[row.cause.found], row.shown, _upstream(row.cause),
            ]
            for row in each
        ]  # fmt: skip
        columns = ["reproducer", "step", "what goes wrong", "found by", "runner", "upstream"]
        write_section("hunt.md", title, table(columns, lines))


def _tools(rows: Sequence[Checked]) -> set[str]:
    return {row.cause.tool for row in rows}


def load_causes() -> dict[str, Cause]:
    entries = tomllib.loads((FOLDER / "causes.toml").read_text("utf-8"))
    return msgspec.convert(entries, dict[str, Cause])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="check only these, and leave the report alone")
    names, causes, rows, stale = parser.parse_args().names, load_causes(), [], 0
    for name in names or causes:
        try:
            rows.append(checked(name, causes[name]))
        except Stale as error:
            print(f"{name}: {error}", file=sys.stderr)
            stale += 1
    if stale:
        sys.exit(f"{stale} of the causes no longer hold")
    if not names:
        write_tables(rows, sum(os.times()[:4]))


if __name__ == "__main__":
    main()
