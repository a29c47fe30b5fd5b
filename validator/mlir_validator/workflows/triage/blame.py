"""The op at which the target goes wrong, and the source's op that it came from."""

import re
from collections.abc import Iterator
from pathlib import Path

from mlir_encodings.errors import InvalidInput
from mlir_encodings.ir import Op
from mlir_encodings.ir.symbols import members
from mlir_encodings.ir.traits import Accesses, Destinations, StructuredOp
from mlir_encodings.ir.uses import users
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.compilers import Compiler, Transform
from mlir_validator.syntax import Text
from mlir_validator.system.files import write_atomically
from mlir_validator.system.processes import run_process
from mlir_validator.system.scratch import scratch_folder
from mlir_validator.workflows.triage.evidence import Evidence
from mlir_validator.workflows.triage.trials import Failing, function_named

_WITH_LOCATIONS = ["--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope"]
_LOCATION = re.compile(r" loc\((.*)\)$", re.MULTILINE)
_PLACE = re.compile(r'"<stdin>":(\d+):(\d+)')
_SECONDS = 20.0


@dataclass(frozen=True)
class Blame:
    op: Op
    """Where the target first goes wrong on the witness."""
    origin: Op | None
    """The source's op that it came from."""
    traced: bool
    """Whether the compiler's own locations say so. If not, it is the nearest match."""


def _blamed(failing: Failing, evidence: Evidence | None) -> Op | None:
    found, target = failing.report.counterexample, failing.target.module
    ours, theirs = (
        function_named(p.module, failing.report.name) for p in (failing.source, failing.target)
    )
    if found is None or ours is None or theirs is None:
        return None
    names = list(evidence.shapes) if evidence else []
    arguments = dict(zip(names, theirs.regions[0][0].arguments, strict=False))
    if evidence and failing.kind != "poison" and evidence.misread in arguments:
        using = users(theirs, arguments[evidence.misread])
        readers = [op for op in using if op.results and op.trait(Accesses) != Accesses()]
        if readers:
            return next((op for op in readers if not op.regions), readers[0])
    named = (op for op in target.walk() if (op.name, op.location.line) == (found.op, found.line))
    return next(named, None) or _last_writer(theirs, evidence)


def _last_writer(function: Op, evidence: Evidence | None) -> Op | None:
    """For an element that no arithmetic made: the op that makes the output, or that should have."""
    output = evidence.differences[0].output if evidence and evidence.differences else "result 0"
    ops = list(function.walk())[1:]
    if output.startswith("result ") and (returned := ops[-1].operands):
        value = returned[min(int(output.split()[1]), len(returned) - 1)]
        return next((op for op in ops if value in op.results), ops[-1])
    writes = (op for op in reversed(ops) if op.has(Destinations) or _stores(op))
    return next(writes, ops[-1])


def _stores(op: Op) -> bool:
    return (op.trait(Accesses) or Accesses()).writes


def _innermost_first(op: Op) -> Iterator[Op]:
    """The order in which generic form prints locations."""
    for inner in members(op):
        yield from _innermost_first(inner)
    yield op


def _traced(failing: Failing, op: Op, compiler: Compiler, transform: Transform) -> Op | None:
    """The source's op whose location the compiler gave to `op`."""
    if compiler.reader is None:
        return None
    source = failing.source
    with scratch_folder(plain=transform.schedule is not None) as folder:
        schedule = None
        if transform.schedule:
            schedule = Text(str(Path(folder, "schedule.mlir")), transform.schedule.content)
            write_atomically(Path(schedule.name), schedule.content)
        command = compiler.command("-", Transform(transform.arguments, schedule), source.text)
        try:
            printed = run_process([*command, *_WITH_LOCATIONS], source.text.content, _SECONDS)
        except InvalidInput:
            return None
    locations, ops = (
        _LOCATION.findall(printed.stdout),
        list(_innermost_first(failing.target.module)),
    )
    place = _PLACE.search(locations[ops.index(op)]) if len(locations) == len(ops) else None
    there = [each for each in source.module.walk() if place and each.location.line == int(place[1])]
    return next((each for each in there if each.name == op.name), there[-1] if there else None)


def _nearest(failing: Failing, op: Op) -> Op | None:
    """The source's only op of the name of `op` or of an op around it, or else the one that went."""
    function = function_named(failing.source.module, failing.report.name)
    ops = list(function.walk())[1:] if function else []
    for each in reversed([x for x in failing.target.module.walk() if op in x.walk()]):
        if len(alike := [other for other in ops if other.name == each.name]) == 1:
            return alike[0]
    structured = [each for each in ops if each.has(StructuredOp)]
    kept = {each.name for each in failing.target.module.walk()}
    return next(iter([each for each in ops if each.name not in kept] or structured), None)


def find_blame(
    failing: Failing,
    evidence: Evidence | None,
    compiler: Compiler | None,
    transform: Transform | None,
) -> Blame | None:
    op = _blamed(failing, evidence)
    if op is None:
        return None
    traced = _traced(failing, op, compiler, transform) if compiler and transform else None
    return Blame(op, traced or _nearest(failing, op), traced is not None)
