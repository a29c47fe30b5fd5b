"""Gates the corpus with `--cross-check`, and writes reports/cross-check.md.

python benchmarks/cross_check.py
"""

from collections import Counter

from publish import REPORTS, machine, measured, table, write_report

from mlir_validator.checking.audit.second_solver import EFFORT
from mlir_validator.verdicts.gate import GateReport
from mlir_validator.verdicts.report import cross_check_of

FLAGS = ("--cross-check", "--jobs", "1", "--no-cache", "--timeout", "300")


def main() -> None:
    printed, _, cpu = measured("gate", REPORTS.parent / "corpus", *FLAGS)
    report = GateReport.from_json(printed)
    total = cross_check_of(report.functions)
    checks = [each.cross_check for each in report.functions if each.cross_check]
    tallies = [("queries", total.queries), ("rewrites", total.rewrites)]
    counts = [[name, *(f"{n:,}" for n in vars(tally).values())] for name, tally in tallies]
    steps = Counter(step for each in checks for step in each.without_solver)
    by_entry = {entry.id: cross_check_of(entry.functions) for entry in report.entries}
    undecided = [
        [f"`{name}`", found.queries.undecided, found.rewrites.undecided]
        for name, found in by_entry.items()
        if found and found.queries.undecided + found.rewrites.undecided
    ]
    failing = "".join(f"\n- `{each.id}`: {each.note}" for each in report.entries if each.fails)
    write_report(
        "cross-check.md",
        f"""# A second opinion on the corpus

`python benchmarks/cross_check.py` writes this page. {machine()}

`mlir-validate gate corpus {" ".join(FLAGS)}` {"passes" if report.passed else "FAILS"}
against its baseline, on {len(report.entries):,} entries, in {cpu:.0f} CPU seconds.{failing}

{total.solver} went over {len(checks):,} functions, with {EFFORT:,} resource units a question.
Within a function, equal queries count once, and so do rewrites of one shape.

{table(["", "confirmed", "undecided", "refuted"], counts)}

## Steps that rest on no query

{table(["step", "functions"], steps.most_common())}

## Where cvc5 left something undecided

{table(["entry", "queries", "rewrites"], undecided) if undecided else "Nowhere."}
""",
    )


if __name__ == "__main__":
    main()
