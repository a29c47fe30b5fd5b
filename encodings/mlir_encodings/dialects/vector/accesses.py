"""Reading and writing some lanes of a window. A lane that is off touches nothing."""

from collections.abc import Callable

from mlir_encodings.machine import Machine
from mlir_encodings.machine.iteration import Mask
from mlir_encodings.values import MemRef, Scalar, Tensor, choose
from mlir_encodings.values.windows import Index, Window

Base = Tensor | MemRef


def read_lanes(
    m: Machine, base: Base, window: Window, on: Mask | None, fallback: Callable[[Index], Scalar]
) -> Tensor:
    if on is None:
        return base.through(window) if isinstance(base, Tensor) else m.memory.read(base, window)
    if isinstance(base, Tensor):
        return Tensor(
            window.shape,
            base.element_type,
            lambda lane: choose(on(lane), base.at(window.forward(lane)), fallback(lane)),
        )

    def read(lane: Index) -> Scalar:
        with m.under(on(lane)):
            return choose(on(lane), m.memory.element(base, window.forward(lane)), fallback(lane))

    return m.tabulate(window.shape, base.element_type, read)


def write_lanes(
    m: Machine, base: Base, window: Window, on: Mask | None, value: Tensor
) -> Tensor | None:
    """The new tensor, or None for a memref."""
    if isinstance(base, Tensor):
        return m.overwrite(base, window, value, on)
    m.memory.write(base, value, window, on)
    return None
