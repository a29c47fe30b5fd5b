"""Runs `lit` on xDSL's tests, and writes the section "xDSL" of reports/lit.md."""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

from publish import machine, measured, table, write_section

from mlir_validator.outputs.markdown import code

FLAGS = "--tool xdsl-opt --jobs 1 --timeout 10 --no-cache"
MOST_UNSUPPORTED = 6


def counterexamples(chunks: list[dict[str, Any]]) -> Counter[str]:
    """How many functions were refuted, by the passes that ran."""
    return Counter(
        " ".join(word for stage in chunk["stages"] for word in stage)
        for chunk in chunks
        for function in chunk.get("report", {}).get("functions", ())
        if function["verdict"] == "counterexample"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path, help="tests/filecheck, in a checkout of xDSL")
    parser.add_argument("commit", help="the checkout's, for the report")
    arguments = parser.parse_args()
    suite, _, cpu = measured("lit", *FLAGS.split(), arguments.tests)
    names = list(suite["functions"] | suite["outcomes"])
    counts = [
        [title, *(suite[key].get(name, "") for name in names)]
        for title, key in (("chunks and skipped lines", "outcomes"), ("functions", "functions"))
    ]
    skipped = ", ".join(f"{code(kind)} {count}" for kind, count in suite["skipped"].items())
    unsupported = ", ".join(
        f"{code(each['name'])} {each['count']}" for each in suite["unsupported"][:MOST_UNSUPPORTED]
    )
    reasons = [chunk.get("reason", "") for chunk in suite["chunks"]]
    crashes = sum("internal error" in why or why.startswith("the worker ") for why in reasons)
    refuted = [
        (code(passes.replace(str(arguments.tests.resolve()), "TESTS")), count)
        for passes, count in counterexamples(suite["chunks"]).most_common()
    ]
    write_section(
        "lit.md",
        "xDSL",
        f"""`python benchmarks/lit_suite.py TESTS {arguments.commit}` writes this section.
{machine()}
It runs `mlir-validate lit {FLAGS}` on the `tests/filecheck` of that commit of xDSL.

It got through {suite["tests"]} files in {cpu:.0f} s of CPU time. Chunks with an internal error or a
lost worker: {crashes}.

{table(["", *names], counts)}

No pass changed {suite["unchanged"]} of the proved functions.

- **Skipped:** {skipped}.
- **Most often unsupported:** {unsupported}.

{table(["passes with a counterexample", "functions"], refuted)}
""",
    )


if __name__ == "__main__":
    main()
