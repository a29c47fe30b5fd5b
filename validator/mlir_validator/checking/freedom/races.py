"""Finding accesses of different iterations that may touch the same element."""

from collections.abc import Callable, Iterator, Sequence

from mlir_encodings.machine.memory import ATOMICALLY, Access
from mlir_encodings.machine.threads import Alike, Thread
from mlir_encodings.machine.violations import Detail
from mlir_encodings.terms import FALSE, Term
from mlir_encodings.values import Buffer
from mlir_encodings.values.windows import Index, same_index

MAY_RACE = "iterations of a parallel loop may race, depending on what an op really touches"


def collision(first: Access, second: Access) -> Term:
    if first.buffer is not second.buffer or not (first.writes or second.writes):
        return FALSE
    if first.through is second.through is ATOMICALLY:
        return FALSE
    if isinstance(first.through, Alike) and first.through == second.through:
        return FALSE
    both = first.guard & second.guard
    if first.phase and second.phase:
        if first.phase.part is not None and first.phase.part is second.phase.part:
            return FALSE
        both &= first.phase.epoch.eq(second.phase.epoch)
    if first.index is None or second.index is None:
        # What calls do to one another is their own business.
        return FALSE if first.index is second.index else both
    return both & same_index(first.index, second.index)


def race_story(first: Access, second: Access) -> tuple[str, tuple[Detail, ...]]:
    """A reason and its details, for two accesses of one run that collide."""
    cell, ours, theirs = (second.index, second.buffer.name), first.thread, second.thread
    if not (ours and theirs) or (ours.block, ours.index) == (theirs.block, theirs.index):
        return "two iterations race on element {} of {}", cell

    def told(access: Access, thread: Thread) -> tuple[Detail, ...]:
        line = access.op.location.line if access.op else 0
        return thread.index, thread.block, "writes" if access.writes else "reads", line

    one = "thread {} of block {} {} it at line {}"
    why = "no barrier is between them" if ours.block == theirs.block else "blocks have no order"
    reason = f"two threads race on element {{}} of {{}}: {one}, {one}, and {why}"
    return reason, (*cell, *told(first, ours), *told(second, theirs))


def conflicts(
    iterations: Sequence[Sequence[Access]], spend: Callable[[int], None]
) -> Iterator[tuple[Access, Access, Term]]:
    """Each access that may collide with an earlier iteration's, that one, and when it does."""
    earlier: dict[tuple[Buffer, bool, Term | None], dict[Index | None, dict[Access, None]]] = {}

    def slot(access: Access) -> Index | None:
        return access.index if all(part.kind == "int" for part in access.index or ()) else None

    phases = {access.phase for accesses in iterations for access in accesses}
    by_epoch = all(phase and phase.epoch.is_literal for phase in phases)

    def kind(access: Access, writes: bool) -> tuple[Buffer, bool, Term | None]:
        return access.buffer, writes, access.phase.epoch if access.phase and by_epoch else None

    for accesses in iterations:
        distinct = dict.fromkeys(accesses)
        for access in distinct:
            for writes in (True, False) if access.writes else (True,):
                slots = earlier.get(kind(access, writes), {})
                near = slots if slot(access) is None else (slot(access), None)
                for other in [other for key in near for other in slots.get(key, ())]:
                    spend(1)
                    if (collides := collision(access, other)) is not FALSE:
                        yield access, other, collides
        for access in distinct:
            slots = earlier.setdefault(kind(access, access.writes), {})
            slots.setdefault(slot(access), {})[access] = None
