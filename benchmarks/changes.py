"""Times one rewritten op in a long function, and writes reports/changes.md.

Run it as: python benchmarks/changes.py
"""

import gc
import resource
from itertools import cycle, product

from publish import machine, table, write_report

from mlir_validator.checking.options import Options
from mlir_validator.pipelines.validation import validate_programs
from mlir_validator.syntax import Text, read_programs

OPS = 10_000
UNKNOWN = '"foo.step"(%v{0}, %b) {{id = {0} : i64}} : (i32, i32) -> i32'
KNOWN = "arith.muli %v{0}, %b : i32"
SURROUNDINGS = {
    "ops of an unknown dialect": [UNKNOWN],
    "those and `arith.muli` in turn": [UNKNOWN, KNOWN],
    "`arith.muli`": [KNOWN],
}
CHANGES = {"right": "arith.addi %b, %v{0} : i32", "wrong": "arith.subi %v{0}, %b : i32"}


def program(links: list[str], middle: str) -> str:
    ops = [middle if n == OPS // 2 else link for n, link in zip(range(OPS), cycle(links))]
    lines = [f"  %v{n + 1} = {op.format(n)}" for n, op in enumerate(ops)]
    head = "func.func @f(%v0: i32, %b: i32) -> i32 {"
    return "\n".join([head, *lines, f"  return %v{OPS} : i32", "}"])


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def row(among: str, change: str) -> list[object]:
    middles = "arith.addi %v{0}, %b : i32", CHANGES[change]
    texts = [Text("long.mlir", program(SURROUNDINGS[among], middle)) for middle in middles]
    started = cpu_seconds()
    programs = read_programs(texts)
    reading = cpu_seconds() - started
    report = validate_programs(*programs, Options())
    whole = cpu_seconds() - started
    times = f"{reading:.1f} s", f"{whole:.1f} s", f"{whole / reading:.1f}"
    return [among, change, report.verdict, *times]


def main() -> None:
    gc.set_threshold(200_000)  # As the command does.
    header = ["among", "change", "verdict", "reading", "reading and checking", "ratio"]
    rows = [row(*each) for each in product(SURROUNDINGS, CHANGES)]
    write_report(
        "changes.md",
        f"# One change in a long function\n\nA function is a chain of {OPS:,} ops, of which the "
        "target rewrites the middle one. Times are CPU seconds,\nthose of mlir-opt included, under "
        f"default options.\n\n{table(header, rows)}\n\n```sh\npython benchmarks/changes.py\n```\n\n"
        f"{machine()}\n",
    )


if __name__ == "__main__":
    main()
