"""From a campaign's records to its report."""

from collections import Counter
from collections.abc import Iterable, Sequence

from publish import machine, table
from soundness.crosschecks import QUERIES, SOLVER_SECONDS
from soundness.faults import CONTRADICTION, faults, findings_of, is_wrong, respelling, told_apart
from soundness.mutations import TURNS, dialect_of
from soundness.records import RUNNER, SIMULATOR, Record, Settings, judged, without_details
from soundness.simulating import INDEX_TENSORS
from soundness.trial import ENGINE_SECONDS, VERDICT_SECONDS

_OPTIONS = {"strict": "`--order sequential --strict-float`", "default": "default"}
_JUDGES = {RUNNER: "mlir-runner", SIMULATOR: "our simulator, for KTDP"}
_VERDICTS = ("counterexample", "unknown", "unsupported", "error", "bounded", "vacuous", "proved")
_ANSWERS = ("sat", "unsat")

_METHOD = """\
## Method

```sh
{command}
```

{machine} The entries took {minutes:.0f} minutes in all, shared among {jobs} processes.
A seed fixes the mutants and the samples. A check that ends near its time limit can vary.

- **Mutants.** Entries are taken in a seeded order that goes round the kernels and the transforms.
  Each target that is `proved` gets up to {each} mutants, or half as many if its source has a
  reduction. A mutant is one change to the generic form, which the verifier accepts. The dialects of
  a target take turns, and the scarce ones take several each round:
  {turns}.
  Those under `ub` have one operand replaced by `ub.poison`.
- **The judge** is mlir-runner-22, after `--generate-runtime-verification`. It runs the source and
  the mutant on up to 4 inputs, or 7 if there are dynamic sizes or scalars: small whole numbers,
  random numbers, and edge values. An input counts if our interpreter finds no UB or poison in the
  source, and the source and the real target both run to the end. A mutant is *told apart* if any
  bit differs, NaNs aside, or if it fails a check, crashes, or runs for half a second.
  Programs are lowered without `--arith-expand`, whose `maximumf` and `minimumf` order zeros
  wrongly.
- **KTDP** is beyond mlir-runner. The simulator in `tests/support/ktdp/machine.py`, which shares
  the parser but no encoding with the validator, runs those mutants on up to {tensors} index
  tensors. Their counterexamples are not run again.
- **Overlap** is left to the enumeration: every check here has `--no-may-alias`.
- **Default options** are judged on each real target and on {share},
  unless the validator warns that the source's value depends on order. If the source has a
  reduction, only inputs of small whole numbers count, and floats must differ by more than 0.1%.
- **Self-refinement** is checked for each source and real target under both sets of options, and
  for one mutant in {itself}. The prover is forced, and then the bounded check, so that the
  shortcut for identical programs plays no part.
- **Other cross-checks** are made under the strict options, on a random sample: the engines on one
  program in {engines}, respelling on one in {respelled}, and up to {queries} of Z3's queries
  for one in {solver}.
  A counterexample contradicts `proved`, and `bounded` if it is within the bound. Respelling renames
  every value, and prints the source in generic form and the mutant in custom form. It is left out
  where the custom form does not read back as the same program.
- **Time limits** are {verdict} s for a verdict, {engine} s for each of the three engines, and
  {cvc5} s for cvc5.

A mutant differs from a right target in one place. The runner takes one visit order, and sees no
poison, no ownership and not all UB, so many true counterexamples are not told apart.
"""


def _listed(outcomes: Iterable[str]) -> str:
    counts = Counter(outcomes).most_common()
    return ", ".join(f"{count:,} {_cell(name)}" for name, count in counts) or "none"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|").replace("<", "&lt;")


def _row(mutants: Sequence[Record], options: str) -> list[object]:
    ran = [each for each in mutants if options in each]
    apart = [each for each in ran if told_apart(each, options)]
    verdicts = Counter(each[options]["verdict"] for each in apart)
    counts = [len(ran), len(apart), *(verdicts[name] for name in _VERDICTS)]
    share = f"{verdicts['counterexample'] / len(apart):.2%}" if apart else "-"
    return [*(f"{n:,}" for n in counts), share, sum(is_wrong(each, options) for each in apart)]


def _crosschecks(used: Sequence[Record]) -> list[tuple[str, str]]:
    def engines(each: Record) -> str:
        wrong = any(finding.what == CONTRADICTION for finding in findings_of(each))
        return "contradictions" if wrong else "without a contradiction"

    def opinion(ours: str, theirs: str) -> str:
        return "agree" if ours == theirs else "disagree" if theirs in _ANSWERS else theirs

    def against_itself(programs: Iterable[Record]) -> list[str]:
        return [check["verdict"] for each in programs for check in each.get("itself", ())]

    targets = [record["target"] for record in used]
    mutants = [each for record in used for each in record["mutants"]]
    both = targets + mutants
    rows = {
        f"a counterexample about values under {name} options, run by mlir-runner": [
            each["witnesses"][name] for each in both if name in each.get("witnesses", ())
        ]
        for name in _OPTIONS
    } | {
        "the three engines": [engines(each) for each in both if "engines" in each],
        "a source against itself": against_itself(used),
        "a real target against itself": against_itself(targets),
        "a mutant against itself": against_itself(mutants),
        "values renamed, and generic and custom form exchanged": [
            respelling(each)[0] for each in both if "respelled" in each
        ],
        "cvc5 on Z3's queries": [opinion(*two) for each in both for two in each.get("solver", ())],
    }
    return [(name, _listed(outcomes)) for name, outcomes in rows.items()]


def _undecided(mutants: Sequence[Record]) -> str:
    counts: dict[tuple[str, str], Counter[str]] = {}
    for each, name in ((each, name) for each in mutants for name in _OPTIONS):
        if told_apart(each, name) and each[name]["verdict"] not in ("counterexample", "proved"):
            key = each[name]["verdict"], without_details(each[name]["reason"])
            counts.setdefault(key, Counter())[name] += 1
    rows = [
        (*(own[name] for name in _OPTIONS), verdict, _cell(reason))
        for (verdict, reason), own in sorted(counts.items(), key=lambda item: -item[1].total())
    ]
    return table([*_OPTIONS, "verdict", "reason"], rows) if rows else "None."


def _by_dialect(mutants: Sequence[Record]) -> str:
    rows = []
    for dialect, count in Counter(dialect_of(each["op"]) for each in mutants).most_common():
        own = (each for each in mutants if dialect_of(each["op"]) == dialect)
        verdicts = [each["strict"]["verdict"] for each in own if told_apart(each, "strict")]
        rows.append((f"`{dialect}`", count, len(verdicts), verdicts.count("counterexample")))
    return table(["dialect of the changed op", "judged", "told apart", "counterexample"], rows)


def _rejected(used: Sequence[Record]) -> str:
    kernels = {record["entry"].partition("@")[0]: record["rejected"] for record in used}
    counts = Counter(item for rejected in kernels.values() for item in rejected.items())
    rows = [
        (_cell(why), counts[why, False], counts[why, True])
        for why in sorted({why for why, _ in counts})
    ]
    return table(["our reason", "the runner stopped too", "it ran to the end"], rows)


def report(records: Sequence[Record], settings: Settings, command: str, jobs: int) -> str:
    used = [record for record in records if "target" in record]
    names = [record["entry"].partition("@") for record in used]
    by_judge = {
        judge: [each for record in used if record["judge"] == judge for each in judged(record)]
        for judge in _JUDGES
    }
    mutants = [each for own in by_judge.values() for each in own]
    header = ["judge", "options", "judged", "told apart", *_VERDICTS, "with a counterexample"]
    rows = [
        [_JUDGES[judge], title, *_row(own, name)]
        for judge, own in by_judge.items()
        for name, title in _OPTIONS.items()
    ]
    unjudged = (
        "could not be lowered" if record["judge"] == RUNNER else "beyond the simulator"
        for record in used
        for each in record["mutants"]
        if "apart" not in each
    )
    covered = {
        "change": _listed(each["kind"] for each in mutants),
        "strict verdict": _listed(each["strict"]["verdict"] for each in mutants),
        "further mutants, which were not judged": _listed(unjudged),
        "entries whose value depends on order": sum(record["ordered"] for record in used),
        "entries passed over": _listed(f"({r['skipped']})" for r in records if "skipped" in r),
    }
    method = _METHOD.format(
        command=command,
        machine=machine(),
        minutes=sum(record["seconds"] for record in records) / 60,
        jobs=jobs,
        each=settings.each,
        share=f"one mutant in {n}" if (n := settings.every["default"]) > 1 else "every mutant",
        turns=", ".join(f"`{name}` {n}" for name, n in TURNS.items()),
        tensors=INDEX_TENSORS,
        queries=QUERIES,
        verdict=VERDICT_SECONDS,
        engine=ENGINE_SECONDS,
        cvc5=SOLVER_SECONDS,
        **settings.every,
    )
    parts = [
        "# Soundness",
        f"mlir-runner judged {len(by_judge[RUNNER]):,} mutants, and a simulator "
        f"{len(by_judge[SIMULATOR]):,} more. They come from {len(used)} proved targets, of "
        f"{len({kernel for kernel, _, _ in names})} kernels and {len({t for _, _, t in names})} "
        "transforms of the corpus. The verdicts in this table are of those that the judge told "
        "apart from their source. *Wrong* is `proved`, or `bounded` within its bound.",
        table([*header, "wrong"], rows),
        table(["check", "outcomes"], _crosschecks(used)),
        "## Faults",
        "\n".join(f"- {_cell(fault)}" for fault in faults(records)) or "None.",
        "## Told apart, but not decided",
        _undecided(mutants),
        "## What was covered",
        _by_dialect(mutants),
        table(["by", "count"], covered.items()),
        "## Inputs that were left out",
        "A mistake in our interpreter could hide a wrong proof, by rejecting the inputs that show "
        "it. So the runner was given one rejected input for each kernel and reason.",
        _rejected(used),
        method,
    ]
    return "\n\n".join(parts)
