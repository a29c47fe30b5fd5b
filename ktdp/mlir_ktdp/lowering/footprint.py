"""Which bytes a view covers, and the scratch memory that the lowering claims."""

from collections.abc import Sequence

from xdsl.dialects.builtin import DenseArrayBase, FixedBitwidthType, IntegerAttr, i64
from xdsl.ir import Attribute, Operation

from mlir_ktdp.dialects.attributes import GLOBAL, MemorySpace
from mlir_ktdp.dialects.views import ViewOp
from mlir_ktdp.lowering.program import constant_of, ops_of, passed_constants, refuse
from mlir_ktdp.records import ADDRESS_LIMIT, ENTRY_BYTES, IAB_UNIT, SCRATCH, Span

_UNBOUNDED = 2**80


def space_of(view: ViewOp) -> Attribute | str:
    """Equal for any two views that may share memory."""
    space = view.memory_space
    if not isinstance(space, MemorySpace):
        return space
    return "local" if space.is_local else GLOBAL


def elements_of(view: ViewOp, offset: int) -> Span | None:
    """None if a size or a stride is only known at run time."""
    start = last = offset
    for size, stride in zip(view.sizes, view.strides, strict=True):
        count, step = constant_of(size), constant_of(stride)
        if count is None or step is None:
            return None
        start += min(0, (count - 1) * step)
        last += max(0, (count - 1) * step)
    return Span(start, last + 1)


def bytes_of(view: ViewOp, offset: int) -> Span:
    """A view of unknown extent may reach any address above its offset."""
    start, end = elements_of(view, offset) or (offset, _UNBOUNDED)
    element = view.result.type.element_type
    if isinstance(element, FixedBitwidthType):
        return Span(start * element.bitwidth // 8, -(-end * element.bitwidth // 8))
    # An index is stored in 4 or 8 bytes, depending on the device.
    return Span(start * 4, end * 8)


def is_injective(view: ViewOp) -> bool:
    """Whether distinct coordinates certainly have distinct addresses."""
    steps = []
    for size, stride in zip(view.sizes, view.strides, strict=True):
        count, step = constant_of(size), constant_of(stride)
        if count is None or step is None:
            return False
        if count > 1:
            steps.append((abs(step), count))
    reach = 0
    for step, count in sorted(steps):
        if step <= reach:
            return False
        reach += step * (count - 1)
    return True


def live_entries(module: Operation) -> list[Span]:
    """The i32 elements of global memory that views at constant offsets touch."""
    spans = (
        bytes_of(view, offset)
        for view in ops_of(ViewOp, module)
        if space_of(view) == GLOBAL
        for offset in passed_constants(view.offset)
    )
    return [Span(start // ENTRY_BYTES, -(-end // ENTRY_BYTES)) for start, end in spans]


def place_scratch(live: Sequence[Span], size: int, requested: int | None) -> Span:
    """The requested place, or else the lowest free one."""
    starts = [0, *sorted(span.end for span in live)] if requested is None else [requested]
    for start in starts:
        scratch = Span(start, start + size)
        if start >= 0 and scratch.end <= ADDRESS_LIMIT and not any(map(scratch.overlaps, live)):
            return scratch
    place = "anywhere" if requested is None else f"at {requested}"
    refuse(f"{size} i32 elements of scratch {place} would overlap a view or leave [0, 2^31)")


def record(module: Operation, scratch: Span, unit: int) -> None:
    module.attributes[SCRATCH] = DenseArrayBase.from_list(i64, scratch)
    module.attributes[IAB_UNIT] = IntegerAttr(unit, i64)


def recorded_unit(module: Operation) -> int:
    unit = module.attributes.get(IAB_UNIT)
    return unit.value.data if isinstance(unit, IntegerAttr) else 1
