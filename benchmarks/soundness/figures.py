"""From a campaign's records to its faults, and its report."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from publish import machine, table

from soundness.campaign import DEFAULT, EVERY, Record

_OPTIONS = {"strict": "`--order sequential --strict-float`", "default": "default"}
_VERDICTS = ("counterexample", "unknown", "unsupported", "error", "bounded", "proved")
_DECIDED = ("counterexample", "bounded", "proved")
_ANSWERS = ("sat", "unsat")

_METHOD = """\
## Method

```sh
python benchmarks/soundness --mutants {count} --each {each} --seed {seed}
```

{machine} It took {minutes:.0f} minutes in one process. With no flags it makes 10,000 mutants.

- **Mutants.** Entries are taken in a seeded order that goes round the transforms. Each target that
  is `proved` within 3 s gets up to {each} mutants, or a third as many if its proof regroups floats.
  A mutant is one change to the generic form, which mlir-opt's verifier accepts.
- **The judge** is mlir-runner-22, after `--generate-runtime-verification`. It runs the source and
  the mutant on up to 4 inputs, or 7 if sizes are dynamic: small whole numbers, random numbers, and
  edge values. An input counts if our interpreter finds no UB or poison in the source, and the
  source and the real target both run to the end. A mutant is *told apart* if any bit differs, NaNs
  aside, or if it fails a check, crashes, or runs for half a second. The runner sees no poison and
  not all UB, so many true counterexamples are not told apart.
- **Default options** are judged on one mutant in {default}, and on all of a target that regroups
  floats, but not where the source's value depends on order. Only inputs of small whole numbers
  count, and floats must differ by more than 0.1%.
- **Cross-checks** are made on a random sample: the engines on one mutant in {engines}, a mutant
  against itself on one in {itself}, respelling on one in {respelled}, and up to three of Z3's
  queries for one in {solver}. An engine has 3 s there, cvc5 1 s, and a verdict {timeout:.0f} s.

A mutant differs from a right target in one place, and the runner takes one visit order and sees no
ownership or poison. The wrong verdicts that lie outside its reach were found by reading the
encodings against MLIR 22's definitions, and are in `tests/soundness/test_wrong_verdicts.py` and
`tests/validator/test_hidden_differences.py`. One that is marked `xfail` there is not yet mended.
"""


def _mutants(records: Sequence[Record]) -> list[Record]:
    return [each | {"entry": record["entry"]} for record in records for each in record["mutants"]]


def _told_apart(mutant: Record, options: str) -> list[int]:
    return mutant.get("runner", {}).get(options, []) if options in mutant else []


def _is_wrong(mutant: Record, options: str) -> bool:
    if not (sizes := _told_apart(mutant, options)):
        return False
    if mutant[options]["verdict"] == "bounded":
        bound = re.search(r"(?:size up to |\.\.)(\d+)", mutant[options]["reason"])
        return bound is None or min(sizes) <= int(bound[1])
    return mutant[options]["verdict"] == "proved"


def _faults_of(mutant: Record) -> Iterator[str]:
    for options in _OPTIONS:
        if _is_wrong(mutant, options):
            yield f"told apart, but {mutant[options]['verdict']} under {options} options"
        if "internal error" in (mutant.get(options, {}).get("reason") or ""):
            yield "an internal error"
    verdict = mutant["strict"]["verdict"]
    if mutant.get("witness") == "not reproduced":
        yield "the counterexample does not reproduce"
    if "engines" in mutant and {"proved", "counterexample"} <= {
        verdict,
        *mutant["engines"].values(),
    }:
        yield "the engines contradict each other"
    if mutant.get("itself") == "counterexample":
        yield "it does not refine itself"
    if verdict in _DECIDED and mutant.get("respelled") in set(_DECIDED) - {verdict}:
        yield "respelling changes the verdict"
    for ours, theirs in mutant.get("solver", ()):
        if theirs not in (ours, "unknown"):
            yield f"Z3 says {ours}, and cvc5 {theirs}"


def faults(records: Sequence[Record]) -> list[str]:
    return [
        f"`{each['entry']}`, {each['kind']} of `{each['op']}` on line {each['line']}: {fault}"
        for each in _mutants(records)
        for fault in _faults_of(each)
    ]


def _judged(mutants: Sequence[Record], options: str) -> list[object]:
    ran = [each for each in mutants if options in each and "runner" in each]
    apart = [each for each in ran if _told_apart(each, options)]
    verdicts = Counter(each[options]["verdict"] for each in apart)
    share = verdicts["counterexample"] / max(len(apart), 1)
    wrong = sum(_is_wrong(each, options) for each in apart)
    return [len(ran), len(apart), *(verdicts[name] for name in _VERDICTS), f"{share:.2%}", wrong]


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common()) or "none"


def _crosschecks(mutants: Sequence[Record]) -> list[tuple[str, str]]:
    def engines(each: Record) -> str:
        wrong = "the engines contradict each other" in _faults_of(each)
        return "contradictions" if wrong else "without a contradiction"

    def respelled(each: Record) -> str:
        before, after = each["strict"]["verdict"], each["respelled"]
        return "unchanged" if before == after else f"from {before} to {after}"

    def opinion(ours: str, theirs: str) -> str:
        return "agree" if ours == theirs else "disagree" if theirs in _ANSWERS else theirs

    rows = {
        "a counterexample about values, under the runner": (
            m["witness"] for m in mutants if "witness" in m
        ),
        "the three engines": (engines(m) for m in mutants if "engines" in m),
        "a mutant against itself, by the prover or the bounded check": (
            m["itself"] for m in mutants if "itself" in m
        ),
        "values renamed, and custom form in place of generic": (
            respelled(m) for m in mutants if m.get("respelled")
        ),
        "cvc5 on Z3's queries": (opinion(*pair) for m in mutants for pair in m.get("solver", ())),
    }
    return [(name, _listed(Counter(outcomes))) for name, outcomes in rows.items()]


def report(records: Sequence[Record], each: int, seed: int) -> str:
    mutants, found = _mutants(records), faults(records)
    skipped = Counter(f"({r['skipped'][:60]})" for r in records if "skipped" in r)
    used = [record["entry"].partition("@") for record in records if record["mutants"]]
    header = ["options", "run", "told apart", *_VERDICTS, "with a counterexample", "wrong"]
    minutes = sum(record["seconds"] for record in records) / 60
    settings = {"count": len(mutants), "each": each, "seed": seed, "timeout": DEFAULT.timeout}
    parts = [
        "# Soundness",
        f"{len(mutants):,} mutants of {len(used)} proved targets, from "
        f"{len({kernel for kernel, _, _ in used})} kernels and {len({t for _, _, t in used})} "
        "transforms of the corpus. The verdicts in this table are of those that mlir-runner told "
        "apart from their source. *Wrong* is `proved`, or `bounded` within its bound.",
        table(header, ([name, *_judged(mutants, key)] for key, name in _OPTIONS.items())),
        table(["check", "outcomes"], _crosschecks(mutants)),
        "## Faults",
        "\n".join(f"- {fault}" for fault in found) or "None.",
        "## What was covered",
        table(
            ["by", "count"],
            [
                ("change", _listed(Counter(m["kind"] for m in mutants))),
                (
                    "dialect of the changed op",
                    _listed(Counter(m["op"].partition(".")[0] for m in mutants)),
                ),
                ("strict verdict", _listed(Counter(m["strict"]["verdict"] for m in mutants))),
                ("mutants that mlir-opt could not lower", sum("runner" not in m for m in mutants)),
                ("entries passed over", _listed(skipped)),
            ],
        ),
        _METHOD.format(machine=machine(), minutes=minutes, **settings, **EVERY),
    ]
    return "\n\n".join(parts)
