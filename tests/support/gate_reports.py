"""Gate reports made up for the tests of their formats."""

from mlir_validator.verdicts.gate import EntryResult, GateReport, Standing, Status
from mlir_validator.verdicts.report import Counterexample, FunctionReport, Report, Verdict

STORY = "Inputs: %x = [100, -14]\nThe source gives 86.\nThe target gives poison at arith.addi."


def entry(name, outcome="proved", standing="ok", details=None, **changes):
    """`name` is `kernel@transform`, or else that of a fixed pair."""
    kernel, _, transform = name.partition("@")
    fields = {"id": name, "kernel": kernel, "transform": transform or "pair", "seconds": 0.25}
    fields |= {"source": f"corpus/{kernel}.mlir", "standing": Standing(standing)}
    fields |= {"command": ("mlir-validate", "run", fields["source"])} | changes
    if outcome in list(Status):
        return EntryResult(status=Status(outcome), message=details, **fields)
    verdict, found = Verdict(outcome), None
    if verdict == Verdict.COUNTEREXAMPLE:
        found = Counterexample(failure="poison", arguments=(), story=details or STORY)
    function = FunctionReport(
        name="f", verdict=verdict, file=fields["source"], line=7, counterexample=found
    )
    report = Report(verdict=verdict, functions=(function,), reason=details)
    return EntryResult(status=Status.VALIDATED, report=report, **fields)


def gate(*entries, **changes):
    return GateReport(entries=entries, seconds=1.5, validator="0.1.0", **changes)


def mixed_gate():
    """Every standing and every outcome."""
    return gate(
        entry("conv@fuse", "unknown", "lost-ground", "the time ran out", note="was proved"),
        entry("conv@tile", "bounded", "improved"),
        entry("conv@unroll", "unchanged"),
        entry("matmul@fuse", "compiler-crashed", "broken", "Segmentation fault"),
        entry("matmul@tile", "vacuous"),
        entry("matmul@unroll", "proved", "mended"),
        entry("pairs/right", "proved", "new-entry"),
        entry("pairs/unread", "error"),
        entry("pairs/vast", "worker-failed"),
        entry("pairs/wrong", "unsupported", "unexpected", "gpu.launch is not supported"),
        entry("sum@fuse", "does-not-apply"),
        entry("sum@tile", "counterexample", "new-bug", target="module {\n}\n"),
        entry("sum@unroll", "counterexample", "known-bug", note="keeps nsw"),
        removed=("gone@tile",),
    )


def hostile_gate(text):
    """A new bug, a known one and a fixed pair, with `text` wherever a user's text can be."""
    fields = dict.fromkeys(("kernel", "transform", "source", "compiler", "note", "target"), text)
    fields |= {"details": text, "command": ("mlir-validate", text)}
    return gate(
        entry(text, "counterexample", "new-bug", **fields | {"kernel": f"{text}1"}),
        entry(f"{text}2", "counterexample", "known-bug", **fields | {"kernel": "other"}),
        entry(f"{text}3", "error", **fields | {"kernel": f"{text}3", "transform": "pair"}),
        removed=(text,),
    )


def large_gate():
    """50 kernels by 40 transforms, and 300 fixed pairs."""
    kinds = [("proved", "ok")] * 70 + [("unchanged", "ok"), ("does-not-apply", "ok")] * 8
    kinds += [("bounded", "ok")] * 7 + [("counterexample", "known-bug"), ("unknown", "ok")]
    kinds += [("counterexample", "new-bug"), ("proved", "mended")]
    names = [f"family-{k // 5}/kernel-{k}@tile-and-fuse-{t}" for k in range(50) for t in range(40)]
    names += [f"cases-{n // 100}/a-fixed-pair-{n}" for n in range(300)]
    return gate(*(entry(name, *kinds[n * n * 31 % 1009 % 97]) for n, name in enumerate(names)))
