"""Runs `lit` on MLIR's own tests, and writes the section "LLVM" of reports/lit.md.

`lit_causes.toml` says what each counterexample comes from. One that it lacks is listed as such.
"""

import argparse
import json
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from publish import machine, measured, table, write_section

from mlir_validator.outputs.markdown import code
from mlir_validator.syntax.dialects.stubs import written_functions
from mlir_validator.syntax.source import without_comments
from mlir_validator.system.files import write_atomically
from mlir_validator.verdicts.report import TIME_RAN_OUT

TOOL = "mlir-opt-22"
SHARDS = 3
DECIDED = ("proved", "vacuous", "counterexample")
OUT_OF_SCOPE = re.compile(
    r"\b(tosa|stablehlo|complex|quant|llvm|gpu|nvgpu|nvvm)\.\w|\bcomplex<|f[468]E\d"
    r"|\b(tf32|f80|f128)\b|vector\.vscale|vector<[\dx]*\["
)
"""Dialects and types that this measurement leaves out, where a check that uses one is undecided."""
NEEDS_OVERLAP = "This counterexample needs"


@dataclass(frozen=True)
class Check:
    """A function under one RUN line, or a chunk that did not get as far as its functions."""

    test: str
    name: str
    verdict: str
    reason: str
    unsupported: str
    is_in_scope: bool
    is_unchanged: bool


@cache
def functions_of(path: str) -> list[tuple[int, str]]:
    """The first line and the text of each."""
    text, _ = without_comments(Path(path).read_text("utf-8"))
    found = written_functions(text)
    return [(text.count("\n", 0, each.start) + 1, text[each.start : each.end]) for each in found]


def text_of(chunk: dict[str, Any], name: str) -> str:
    later = (text for line, text in functions_of(chunk["source"]) if line >= chunk["line"])
    return next((text for text in later if f"@{name}" in text.partition("(")[0]), "")


def is_refused(chunk: dict[str, Any]) -> bool:
    return chunk["outcome"] == "error" and chunk["reason"].startswith(TOOL)


def checks_of(chunk: dict[str, Any], folder: Path) -> Iterator[Check]:
    report = chunk["report"]
    for part in report.get("functions") or [report]:
        name, reason = part.get("name", ""), part.get("reason", "")
        said = f"{reason} {text_of(chunk, name.rpartition('::')[2])}".replace(chunk["source"], "")
        yield Check(
            str(Path(chunk["test"]).relative_to(folder).with_suffix("")),
            name,
            part["verdict"],
            part.get("counterexample", {}).get("story", reason),
            part.get("unsupported", ""),
            part["verdict"] in DECIDED or not OUT_OF_SCOPE.search(said),
            part.get("method") == "identity",
        )


def causes_table(refuted: list[Check]) -> str:
    causes = tomllib.loads(Path(__file__).with_name("lit_causes.toml").read_text("utf-8"))["cause"]
    found = defaultdict[tuple[str, str], list[Check]](list)
    for check in refuted:
        fitting = (
            (cause["kind"], cause["what"])
            for cause in causes
            if cause.get("overlap", False) == check.reason.startswith(NEEDS_OVERLAP)
            and any(re.fullmatch(each, f"{check.test}@{check.name}") for each in cause["tests"])
        )
        found[next(fitting, ("not judged", ""))].append(check)
    order = [(cause["kind"], cause["what"]) for cause in causes] + [("not judged", "")]
    return table(
        ["kind", "cause", "checks", "tests"],
        (
            (*key, len(found[key]), ", ".join(map(code, sorted({x.test for x in found[key]}))))
            for key in order
            if found[key]
        ),
    )


def obstacle(check: Check) -> str:
    if check.verdict == "unsupported":
        return "`unsupported`: a changed op or type that has no model"
    if check.verdict == "error":
        is_signature = "signatures of" in check.reason
        return "`error`: " + ("a signature changed" if is_signature else "other")
    if "no proof for when" in check.reason:
        return f"`{check.verdict}`: no answer for buffers that overlap"
    return f"`{check.verdict}`: " + (
        "the time ran out" if TIME_RAN_OUT in check.reason else "other"
    )


def obstacles_table(undecided: list[Check]) -> str:
    tests = defaultdict[str, Counter[str]](Counter)
    for check in undecided:
        tests[obstacle(check)][check.test] += 1
    rows = [
        (why, counts.total(), ", ".join(f"{code(test)} {n}" for test, n in counts.most_common(3)))
        for why, counts in tests.items()
    ]
    return table(["not decided", "checks", "most in"], sorted(rows, key=lambda row: -row[1]))


def shard(index: int, flags: str, tests: Path, folder: Path | None) -> Any:
    file = folder and folder / f"{index}.json"
    if file and file.exists():
        return json.loads(file.read_text())
    suite, _, cpu = measured("lit", *flags.split(), "--shard", f"{index + 1}/{SHARDS}", tests)
    result = {"chunks": suite["chunks"], "cpu": cpu, "machine": machine()}
    if file:
        write_atomically(file, json.dumps(result))
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path, help="examples, in a checkout of tree-sitter-mlir")
    parser.add_argument("commit", help="the checkout's, for the report")
    parser.add_argument("--timeout", default="2")
    parser.add_argument("--jobs", default="1")
    parser.add_argument("--keep", type=Path, help="a folder for the shards, to resume from")
    arguments = parser.parse_args()
    flags = f"--tool {TOOL} --jobs {arguments.jobs} --timeout {arguments.timeout} --no-cache"
    shards = [shard(index, flags, arguments.tests, arguments.keep) for index in range(SHARDS)]
    chunks = [chunk for each in shards for chunk in each["chunks"]]
    cpu, conditions = sum(each["cpu"] for each in shards), shards[len(shards) // 2]["machine"]
    files = len({chunk["test"] for chunk in chunks})
    tried = [chunk for chunk in chunks if "report" in chunk]
    ran = [chunk for chunk in tried if not is_refused(chunk)]
    every = [check for chunk in ran for check in checks_of(chunk, arguments.tests)]
    checks = [check for check in every if check.is_in_scope]
    counts = Counter(check.verdict for check in checks)
    decided, unchanged = sum(counts[name] for name in DECIDED), sum(x.is_unchanged for x in checks)
    names = [*DECIDED, "bounded", "unknown", "unsupported", "error"]
    write_section(
        "lit.md",
        "LLVM",
        f"""`python benchmarks/lit_mlir.py TESTS {arguments.commit}` writes this section.
{conditions}
It runs `mlir-validate lit {flags}`
on the {files} files of `mlir/test` that felixtensor/tree-sitter-mlir has under `examples`
at that commit, which took {cpu:.0f} s of CPU time. The timeout is by the clock, so a load above the
number of cores costs verdicts.

A check is one function under one RUN line. Of the {len(tried)} chunks, the tool crashes on or
refuses {len(tried) - len(ran)}, most of which are newer than it or need a file that the copy lacks.
Of the other chunks' checks, {len(every) - len(checks)} are left out: they are undecided, and use
TOSA, `complex`, `quant`, `llvm`, a GPU dialect, an unusual float or a scalable vector.

**{decided} of {len(checks)} checks ({decided / len(checks):.1%}) are proved, vacuous or refuted.**
No pass changed {unchanged} of them.

{table(names, [[counts[name] for name in names]])}

{obstacles_table([check for check in checks if check.verdict not in DECIDED])}

### Counterexamples

Each was replayed, and each cause judged from the witness and the two programs against
[what a verdict means](../docs/verdicts.md).

| kind | meaning |
| --- | --- |
| bug | The target is wrong on ordinary inputs. |
| edge | It is wrong only on poison or on extreme sizes, or lowering to LLVM hides the fault. |
| overlap | It is wrong only if memref arguments overlap, which the pass takes not to happen. |
| asked for | The test asks for a change of meaning, or its schedule's conditions need not hold. |

{causes_table([check for check in checks if check.verdict == "counterexample"])}
""",
    )


if __name__ == "__main__":
    main()
