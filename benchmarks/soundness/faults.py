"""What a campaign's records show to be wrong or undecided, and a case folder for each."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from soundness.records import OPTION_SETS, SIZE, Extent, Record

from mlir_validator.system.files import write_atomically

CONTRADICTION = "the engines contradict each other"


@dataclass(frozen=True, kw_only=True)
class Finding:
    what: str
    is_fault: bool = True
    """If not, it is a mutant that was told apart, and got no counterexample."""
    options: str = "strict"
    flags: tuple[str, ...] = ()
    expect: str | None = None
    source: str | None = None
    target: str | None = None
    place: str = ""


def covers(summary: Record, extent: Extent) -> bool:
    """Whether a verdict claims that an input of this extent refines.

    The trips of a loop are not in an extent, so an input is taken to be within any limit on them.
    """
    if summary["verdict"] != "bounded":
        return summary["verdict"] == "proved"
    claim = summary["reason"].partition(";")[0]
    limits = {SIZE: found[1]} if (found := re.search(r"every size up to (\d+)", claim)) else {}
    for names, bound in re.findall(r"(%.*) in -\d+\.\.(\d+)", claim):
        limits |= dict.fromkeys(names.split(", "), bound)
    return all(extent.get(name, 0) <= int(bound) for name, bound in limits.items())


def told_apart(mutant: Record, options: str) -> list[Extent]:
    return mutant["apart"][options] if "apart" in mutant and options in mutant else []


def is_wrong(mutant: Record, options: str) -> bool:
    return any(covers(mutant[options], extent) for extent in told_apart(mutant, options))


def respelling(mutant: Record) -> tuple[str, bool]:
    """What respelling did to the verdict, and whether that is a fault."""
    before, after = mutant["strict"], mutant["respelled"]
    if before["verdict"] == after["verdict"]:
        return "unchanged", False
    change = f"from {before['verdict']} to {after['verdict']}"
    is_late = before["timed_out"] or after["timed_out"]
    return change + " by a timeout" * is_late, not is_late


def _is_internal(summary: Record) -> bool:
    return "internal error" in (summary["reason"] or "")


def _of_verdicts(mutant: Record) -> Iterator[Finding]:
    for options in (name for name in OPTION_SETS if name in mutant):
        verdict, apart = mutant[options]["verdict"], told_apart(mutant, options)
        what = f"told apart, but {verdict} under {options} options"
        if _is_internal(mutant[options]):
            yield Finding(what=f"an internal error under {options} options", options=options)
        elif apart and verdict != "counterexample":
            wrong = is_wrong(mutant, options)
            yield Finding(what=what, is_fault=wrong, options=options, expect="counterexample")
        if mutant.get("witnesses", {}).get(options) == "not reproduced":
            what = f"the counterexample under {options} options does not reproduce"
            yield Finding(what=what, options=options)


def _of_engines(mutant: Record) -> Iterator[Finding]:
    summaries = {"auto": mutant["strict"], **mutant["engines"]}
    broken = [each["extent"] for each in summaries.values() if "extent" in each]
    for method, summary in summaries.items():
        found = Finding(what=CONTRADICTION, flags=("--method", method), expect="counterexample")
        if any(covers(summary, extent) for extent in broken):
            yield found
        elif method != "auto" and _is_internal(summary):
            yield replace(found, what=f"an internal error in the engine '{method}'", expect=None)


def _of_itself(summaries: Sequence[Record], text: str | None) -> Iterator[Finding]:
    for each in summaries:
        if each["verdict"] in ("counterexample", "error") or _is_internal(each):
            yield Finding(
                what=f"against itself it gets {each['verdict']}",
                options=each["options"],
                flags=("--method", each["method"]),
                expect="proved",
                source=text,
                target=text,
            )


def findings_of(mutant: Record) -> Iterator[Finding]:
    yield from _of_verdicts(mutant)
    yield from _of_engines(mutant) if "engines" in mutant else ()
    yield from _of_itself(mutant.get("itself", ()), mutant.get("text"))
    if "respelled" in mutant and (change := respelling(mutant))[1]:
        source, target = mutant["respelled"]["pair"]
        what, expect = f"respelling changes the verdict {change[0]}", mutant["strict"]["verdict"]
        yield Finding(what=what, expect=expect, source=source, target=target)
    for ours, theirs in mutant.get("solver", ()):
        if theirs not in (ours, "unknown"):
            yield Finding(what=f"Z3 says {ours}, and cvc5 {theirs}")


def findings(records: Sequence[Record]) -> Iterator[Finding]:
    for record in records:
        entry = f"`{record['entry']}`"
        if "crash" in record:
            why = record["crash"].strip().splitlines()[-1]
            yield Finding(what=f"the campaign crashed: {why}", place=entry)
        if "target" not in record:
            continue
        found = [("the source", None, _of_itself(record["itself"], record["source"]))]
        for each in (record["target"], *record["mutants"]):
            change = f"{each['kind']} of `{each['op']}` on line {each['line']}"
            place = "the real target" if each is record["target"] else change
            found.append((place, each.get("text"), findings_of(each)))
        for place, text, own in found:
            for finding in own:
                yield replace(
                    finding,
                    place=f"{entry}, {place}",
                    flags=(*record["flags"][finding.options], *finding.flags),
                    source=finding.source or record["source"],
                    target=finding.target or text,
                )


def faults(records: Sequence[Record]) -> list[str]:
    return [f"{each.place}: {each.what}" for each in findings(records) if each.is_fault]


def write_cases(records: Sequence[Record], folder: Path) -> None:
    for number, each in enumerate(each for each in findings(records) if each.target):
        name = re.sub(r"\W+", "-", each.place.partition(",")[0]).strip("-")
        case = folder / f"{'fault' if each.is_fault else 'undecided'}-{number:03}-{name}"
        table = {"options": each.flags, "why": f"{each.place}: {each.what}"}
        table |= {"expect": each.expect} if each.expect else {}
        case.mkdir(parents=True, exist_ok=True)
        write_atomically(case / "src.mlir", each.source)
        write_atomically(case / "tgt.mlir", each.target)
        write_atomically(case / "case.json", json.dumps(table, indent=2) + "\n")
