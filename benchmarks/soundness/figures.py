"""From a campaign's records to its report."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from publish import machine, table
from soundness.faults import faults
from soundness.judging import SECONDS
from soundness.mutations import dialect_of
from soundness.on_cpu import VSCALE
from soundness.records import Record, distinct, without_details
from soundness.seeds import LOWERED
from soundness.simulating import INDEX_TENSORS, Simulator
from soundness.trial import Settings

_OPTIONS = {
    "default": "default",
    "apart": "`--no-may-alias`",
    "strict": "`--order sequential`, most with `--strict-float`",
}
_VERDICTS = ("counterexample", "unknown", "unsupported", "error", "bounded", "vacuous", "proved")
_SIGNS = {
    "values": "what they give",
    "stop": "a failed check, a crash or a hang alone",
    "overlap": "overlapping arguments alone",
}
_MOST_REASONS = 10

_METHOD = """\
## Method

```sh
{command} --log DIR
```

Run it again to go on after an interruption. With `--shard I/N` each machine does a part; put their
logs in one folder, and the same command writes this report. It exits 1 if there is a fault, and
`--cases DIR` writes each as a case. Once a fault is mended, in the validator or in the judge, its
batch is taken from the log and run again. So this is no blind test of the commits that it names.

{machine} It took {seconds:,.0f} s of processor time, or {each:.0f} ms a mutant:
{stages}.

{commits}

- **Pairs** come in families. Most are random programs of [a
  theme](../benchmarks/soundness/themes/), with what a pass makes of them or with themselves as the
  target. `{lowered}` has those lowered to the `llvm` dialect, against the unlowered source. `hunt`
  has the kernels and transforms of that command, `corpus` the corpus's entries, and `regressions`
  each program that once got a wrong verdict. A pair is used if it is `proved`: under default
  options, or else with `--no-may-alias`.
- **A mutant** is one change to the target's IR, which the verifier accepts. Two are the same if
  their sources and their texts differ only in the names of values; each counts once. Each target
  gets {first} tries, and up to {most} if its verdicts are quick, so the count varies with the
  machine.
- **The judge** is mlir-runner-22, after `--generate-runtime-verification`. It calls the function on
  up to 11 inputs in a row: small whole numbers, random numbers and edge values, and on up to 9 more
  with one memref on another. An input counts if our interpreter finds no UB or poison in the
  source, nor an outcome that rests on how a tie is broken, and the source and the real target
  agree on it. A mutant is *told apart* if it fails a
  check, crashes, runs for {runner_ms:.0f} ms, or differs in any bit, NaNs aside, of: a result,
  where a returned memref points, an argument, the memory around the arguments, a public global, or
  what it passes to functions without a body.
- **Choices are fixed** for a run. A loop that was made parallel runs backwards, a `gpu` kernel runs
  as loops over blocks and threads that end at each barrier, and vscale is {vscale}. TOSA is lowered
  by mlir-opt, and StableHLO by iree-opt. KTDP is beyond mlir-runner, so the simulator in
  `tests/support/ktdp/machine.py` runs it, on {tensors} index tensors.
- **Floats** of a source with a reduction must differ by 0.1% on small whole numbers; a mutant that
  differs only otherwise is checked under the strict options. With TOSA, StableHLO, `complex` or
  `fastmath`, whose rounding is open, such a mutant is not told apart.
- **Verdicts** come from the usual reader and engines, for each mutant that is told apart. The
  others get none, but for the sample below. Counterexamples are replayed, and not made simpler. A
  verdict that takes over {limit} s of processor time is stopped, and counts as `unknown`; see above
  for those.
- **Cross-checks** are made on a random sample: {every}.

The runner takes one order, and sees no poison, no ownership and not all UB, so many wrong mutants
are not told apart. A mutant differs from a right target in one place, and its programs are small.
"""


def _numbers(row: Iterable[object]) -> list[object]:
    return [f"{cell:,}" if isinstance(cell, int) else cell for cell in row]


def _counts(mutants: Sequence[Record]) -> list[int]:
    apart = [each for each in mutants if "apart" in each]
    refuted = sum(each["verdict"] == "counterexample" for each in apart)
    return [len(mutants), len(apart), refuted, sum(each.get("wrong", False) for each in apart)]


def _by(title: str, mutants: Sequence[Record], key: Callable[[Record], str]) -> str:
    groups = defaultdict(list)
    for mutant in mutants:
        groups[key(mutant)].append(mutant)
    rows = sorted(([name, *_counts(own)] for name, own in groups.items()), key=lambda x: -x[1])
    return table([title, "mutants", "told apart", "refuted", "wrong"], map(_numbers, rows))


def _listed(counts: Counter) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common())


def _verdicts(apart: Sequence[Record]) -> str:
    groups = {label: [x for x in apart if x["options"] == key] for key, label in _OPTIONS.items()}
    groups["**all**"] = apart
    groups["of those, lowered to `llvm`"] = [x for x in apart if x["family"] == LOWERED]
    rows = []
    for label, own in groups.items():
        verdicts = Counter(each["verdict"] for each in own)
        rows.append([label, len(own), *(verdicts[x] for x in _VERDICTS), _counts(own)[-1]])
    return table(["options", "told apart", *_VERDICTS, "wrong"], map(_numbers, rows))


def _checks(mutants: Sequence[Record]) -> str:
    outcomes = defaultdict(Counter)
    for name, outcome in (x for each in mutants for x in each.get("checks", {}).items()):
        outcomes[name][outcome] += 1
    alike = Counter(x["verdict"] for x in mutants if "verdict" in x and "apart" not in x)
    rows = [*sorted(outcomes.items()), ("the verdict of a mutant that is not told apart", alike)]
    return table(["check", "outcomes"], ((name, _listed(counts)) for name, counts in rows))


def _undecided(apart: Sequence[Record]) -> str:
    own = (each for each in apart if each["verdict"] != "counterexample")
    reasons = Counter((x["verdict"], without_details(x["reason"]).partition(";")[0]) for x in own)
    rows = [[count, *key] for key, count in reasons.most_common(_MOST_REASONS)]
    if rest := reasons.total() - sum(row[0] for row in rows):
        rows.append([rest, "", "other reasons"])
    return table(["mutants", "verdict", "reason"], map(_numbers, rows)) if rows else "None."


def report(records: Sequence[Record], settings: Settings, command: str) -> str:
    mutants = [
        mutant | {"family": record["batch"].rpartition("/")[0], "commit": record.get("commit")}
        for record, mutant in distinct(records)
    ]
    apart, count = [each for each in mutants if "apart" in each], max(len(mutants), 1)
    skipped, seconds = (
        sum((Counter(x.get(key)) for x in records), Counter()) for key in ("skipped", "seconds")
    )
    pairs = sum(record.get("pairs", 0) for record in records)
    simulated = sum(each["judge"] == Simulator.name for each in mutants)
    commits = Counter(f"at `{each['commit']}`" for each in mutants)
    method = _METHOD.format(
        command=command,
        machine=machine(),
        seconds=seconds.total(),
        each=1000 * seconds.total() / count,
        stages=", ".join(
            f"{1000 * n / count:.1f} for {stage}" for stage, n in seconds.most_common()
        ),
        commits=f"The mutants were checked at these commits: {_listed(commits)}.",
        lowered=LOWERED,
        first=settings.first,
        most=settings.most,
        runner_ms=1000 * SECONDS,
        vscale=VSCALE,
        tensors=INDEX_TENSORS,
        limit=settings.seconds,
        every="; ".join(f"{name}, one in {n:,}" for name, n in settings.every.items()),
    )
    sections = [
        "# Soundness",
        f"{len(mutants):,} distinct mutants of {pairs:,} proved targets were run, {simulated:,} of "
        f"them by a simulator. Execution tells {len(apart):,} from their source, and the table has "
        "their verdicts.\n*Wrong* is `proved`, `vacuous`, or `bounded` within its bound.",
        _verdicts(apart),
        "They were told apart by: "
        + "; ".join(
            f"{_SIGNS[x]}, {n:,}" for x, n in Counter(x["apart"] for x in apart).most_common()
        )
        + ".",
        _checks(mutants),
        "## Faults",
        "\n".join(f"- {fault}" for fault in faults(records)) or "None.",
        "## Told apart, but not refuted",
        _undecided(apart),
        "## What was covered",
        _by("dialect of the changed op", mutants, lambda x: f"`{dialect_of(x['op'])}`"),
        _by("what the change is about", mutants, lambda x: x["subject"]),
        _by("change", mutants, lambda x: x["kind"]),
        _by("family", mutants, lambda x: f"`{x['family']}`"),
        f"The changed ops have {len({x['op'] for x in mutants})} names. What was passed over:",
        table(["count", "why"], (_numbers(row[::-1]) for row in skipped.most_common())),
        method,
    ]
    return "\n\n".join(section.strip() for section in sections) + "\n"
