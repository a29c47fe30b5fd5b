"""What the engines learn on the way to a verdict, and the verdict."""

from dataclasses import field
from typing import Literal

from mlir_encodings.assumptions import LAUNCHES_FIT, NO_ALIASING, SMALL_VSCALE
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.machine.choices import GROUPING
from mlir_encodings.machine.interference import Pair
from mlir_encodings.values import Buffer
from mlir_encodings.values.windows import Index
from mlir_validator.checking.atomics import Touched
from mlir_validator.checking.obligations.traces import Trace
from mlir_validator.checking.read_only import Writes
from mlir_validator.checking.replay.whole import Replayed
from mlir_validator.verdicts.report import WorstError

UNCONFIRMED = "the solver found an input that a replay did not confirm"
LEAKS = "the target leaks a buffer, where the source frees those that it allocates"


@dataclass
class Decision:
    """A verdict, with the engine that gave it and its grounds."""

    verdict: Literal["proved", "vacuous", "bounded", "counterexample", "unknown"]
    method: str = ""
    """The engine that gave the verdict."""
    reason: str = ""
    assumptions: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    proof: list[str] = field(default_factory=list)
    replayed: Replayed | None = None
    worst_error: WorstError | None = None
    without_overlap: str | None = None
    """For a counterexample that needs buffers to overlap, the verdict while they are apart."""


@dataclass
class Findings:
    """What the engines have learnt so far, whichever of them decides."""

    assumptions: set[str] = field(default_factory=set)
    warnings: dict[str, None] = field(default_factory=dict)
    interfering: dict[Pair, tuple[Buffer, Buffer]] = field(default_factory=dict)
    """The buffers that were taken to be apart, though their overlap might show."""

    worst_error: WorstError | None = None
    layouts: dict[str, Index] = field(default_factory=dict)
    """The shape of each buffer whose strides or offset are inputs."""
    groupings: set[str] = field(default_factory=set)
    """The sites at which the target may group a reduction as it likes."""
    writes: tuple[Writes, Writes] | None = None
    """Those of the source and the target, in the latest runs."""
    touched: tuple[Touched, Touched] = field(default_factory=lambda: (set(), set()))
    """How the source and the target access the buffers from outside, in any run."""

    def note_traces(self, source: Trace[Machine], target: Trace[Machine]) -> None:
        self.writes = source.writes, target.writes
        for touched, trace in zip(self.touched, (source, target), strict=True):
            touched.update(trace.machine.memory.touched)
        for side in (source.machine.memory.interference, target.machine.memory.interference):
            self.interfering |= side.pairs
            self.assumptions.update([NO_ALIASING] * side.promised)
        self.assumptions |= target.machine.assumptions & {LAUNCHES_FIT, SMALL_VSCALE}
        self.layouts |= target.machine.memory.open_layouts
        self.groupings.update(
            site for site in target.machine.choices.sites if site.endswith(GROUPING)
        )
        if source.machine.memory.freed and _leaks(target) > _leaks(source):
            self.warnings[LEAKS] = None


def _leaks(trace: Trace[Machine]) -> int:
    m = trace.machine
    return sum(
        buffer not in m.memory.freed and buffer not in m.outside.escapes
        for buffer in m.memory.allocated
        if not buffer.is_lent
    )
