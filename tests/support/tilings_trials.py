"""Putting a tiling to the prover, and to judges that owe nothing to the prover."""

from contextlib import nullcontext
from dataclasses import dataclass
from random import Random
from unittest import mock

import numpy as np

from mlir_validator.checking.decision import Decider
from mlir_validator.pipelines.validation import validate_programs
from mlir_validator.syntax import Text, read_programs
from support.running import POISON, execute
from support.tilings import Tiling
from support.tilings_kernels import REDUCED

_RUNS = 4
_SECONDS = 30


@dataclass(frozen=True)
class Trial:
    tiling: Tiling
    prover: str
    """The verdict of the prover alone."""
    reason: str
    refuted_by: str | None

    @property
    def is_wrong_proof(self):
        return self.prover == "proved" and self.refuted_by is not None


def drawn_arguments(kernel, random):
    """Flagged kernels get positive numbers, on which all orders overflow if one does."""
    most = 9 if len(kernel.loops) < 2 else 7 if len(kernel.loops) < 3 else 5
    drawn = {loop: random.randint(2, most - 2 * (loop in REDUCED)) for loop in kernel.loops}
    ops, floats = {combiner.op for combiner in kernel.combiners}, kernel.element == "f32"
    values = [1, 1, 1, 2, 3] if "muli" in ops else [1, 2] if "mulf" in ops else range(1, 30)
    signs = [1] if any(c.flag for c in kernel.combiners) else random.choice([[1], [-1], [1, -1]])
    arguments = []
    for name, operand in kernel.operands.items():
        shape = kernel.shape(operand, drawn | kernel.extents)
        base = 10**6 * (name.startswith("%out") and "subi" in ops)
        cells = [base + random.choice(values) * random.choice(signs) for _ in np.ndindex(*shape)]
        arguments.append(np.array(cells, float if floats else int).reshape(shape).tolist())
    return [*arguments, random.randint(1, 4)]


def _refines(source, target):
    if isinstance(source, list):
        return len(source) == len(target) and all(map(_refines, source, target))
    return source in (POISON, target)


def runs_differ(kernel, source, target, runs):
    random = Random(0)
    for _ in range(runs):
        arguments = drawn_arguments(kernel, random)
        ours = execute(source.module, *arguments, as_source=True)
        assert ours.ub is None, ours.ub
        theirs = execute(target.module, *arguments)
        if theirs.ub or not _refines(
            [ours.results, list(ours.memory.values())],
            [theirs.results, [theirs.memory[name] for name in ours.memory]],
        ):
            return True
    return False


def read_pairs(pairs):
    """The programs of (source, target) texts, all read by one process."""
    programs = read_programs([Text("pair.mlir", text) for pair in pairs for text in pair])
    for program in programs:
        if isinstance(program, Exception):
            raise program
    return list(zip(programs[::2], programs[1::2], strict=True))


def first_try_only():
    """Without the prover's second try, which has the same rules and more effort for the solver."""
    return mock.patch.object(Decider, "_last_try", lambda _: None)


def _trial(tiling, source, target, quick):
    def validate(method, seconds=_SECONDS):
        return validate_programs(source, target, tiling.options(method=method, timeout=seconds))

    with first_try_only() if quick else nullcontext():
        proof = validate("prove")
    outcome = tiling, proof.verdict.value, proof.reason or ""
    if runs_differ(tiling.kernel, source, target, _RUNS if tiling.fault else 1):
        return Trial(*outcome, "concrete runs")
    # The runs' small numbers never overflow, so they cannot see a flag.
    doubtful = tiling.fault == "flag" or (tiling.fault and not quick)
    if doubtful and validate("bounded", 5 if quick else _SECONDS).verdict == "counterexample":
        return Trial(*outcome, "the bounded check")
    return Trial(*outcome, None)


def trials(tilings, quick=False):
    """`quick` skips the prover's second try, and keeps the bounded check for flags."""
    programs = read_pairs([(tiling.source, tiling.target) for tiling in tilings])
    for tiling, pair in zip(tilings, programs, strict=True):
        yield _trial(tiling, *pair, quick)
