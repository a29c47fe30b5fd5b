"""Finding accesses of different iterations that may touch the same element."""

from collections.abc import Callable, Iterator, Sequence

from mlir_encodings.machine.memory import Access
from mlir_encodings.terms import FALSE, Term
from mlir_encodings.values import Buffer
from mlir_encodings.values.windows import Index, same_index

MAY_RACE = "iterations of a parallel loop may race, depending on what an op really touches"


def collision(first: Access, second: Access) -> Term:
    if first.buffer is not second.buffer or not (first.writes or second.writes):
        return FALSE
    if first.index is None or second.index is None:
        # What calls do to one another is their own business.
        return FALSE if first.index is second.index else first.guard & second.guard
    return first.guard & second.guard & same_index(first.index, second.index)


def conflicts(
    iterations: Sequence[Sequence[Access]], spend: Callable[[int], None]
) -> Iterator[tuple[Access, Access, Term]]:
    """Each access that may collide with an earlier iteration's, that one, and when it does."""
    earlier: dict[tuple[Buffer, bool], dict[Index | None, dict[Access, None]]] = {}

    def slot(access: Access) -> Index | None:
        return access.index if all(part.kind == "int" for part in access.index or ()) else None

    for accesses in iterations:
        distinct = dict.fromkeys(accesses)
        for access in distinct:
            for writes in (True, False) if access.writes else (True,):
                slots = earlier.get((access.buffer, writes), {})
                near = slots if slot(access) is None else (slot(access), None)
                for other in [other for key in near for other in slots.get(key, ())]:
                    spend(1)
                    if (collides := collision(access, other)) is not FALSE:
                        yield access, other, collides
        for access in distinct:
            slots = earlier.setdefault((access.buffer, access.writes), {})
            slots.setdefault(slot(access), {})[access] = None
