"""Facts about a region of several blocks: where its branches meet, and what is still needed."""

from collections.abc import Iterator
from functools import lru_cache

from mlir_encodings.ir import Block, Region, Value


def successors(block: Block) -> tuple[Block, ...]:
    return block.ops[-1].successors if block.ops else ()


def _definitions(block: Block) -> Iterator[Value]:
    yield from block.arguments
    for op in block.ops:
        yield from op.results


@lru_cache(maxsize=32)
def live_values(region: Region) -> dict[Block, list[Value]]:
    """For each block, its arguments and then the other values of the region that it may need."""
    defined = {block: set(_definitions(block)) for block in region}
    order = [value for block in region for value in _definitions(block)]
    live = {
        block: {value for top in block.ops for op in top.walk() for value in op.operands}
        - defined[block]
        for block in region
    }
    changed = True
    while changed:
        changed = False
        for block in reversed(region):
            needed = {value for each in successors(block) for value in live[each]} - defined[block]
            changed |= not needed <= live[block]
            live[block] |= needed
    return {block: [*block.arguments, *filter(live[block].__contains__, order)] for block in region}


@lru_cache(maxsize=32)
def joins(region: Region) -> dict[Block, Block | None]:
    """For each block, the first that every way from it to an exit passes, if there is one."""
    after = {block: {block} for block in region if not successors(block)}
    changed = True
    while changed:
        changed = False
        for block in reversed(region):
            if known := [after[each] for each in successors(block) if each in after]:
                common = set.intersection(*known) | {block}
                changed |= common != after.get(block)
                after[block] = common
    return {
        block: max(after.get(block, set()) - {block}, key=lambda b: len(after[b]), default=None)
        for block in region
    }


@lru_cache(maxsize=32)
def loop_tests(region: Region) -> dict[Block, int]:
    """The blocks that choose between a way that always comes back and one that need not.

    Each is given with the position of the successor that comes back.
    """
    after = joins(region)

    def comes_back(start: Block | None, to: Block) -> bool:
        for _ in region:
            start = start if start is None or start is to else after[start]
        return start is to

    ways = {block: [comes_back(each, block) for each in successors(block)] for block in region}
    return {block: way.index(True) for block, way in ways.items() if sorted(way) == [False, True]}


def _in_order(region: Region) -> list[Block]:
    """The blocks that can run. Each comes before those that it leads to, other than by a cycle."""
    seen, finished = {region[0]}, []
    pending = [(region[0], list(successors(region[0])))]
    while pending:
        if not (rest := pending[-1][1]):
            finished.append(pending.pop()[0])
        elif (last := rest.pop()) not in seen:
            seen.add(last)
            pending.append((last, list(successors(last))))
    return finished[::-1]


@lru_cache(maxsize=32)
def natural_loops(region: Region) -> dict[Block, list[Block]]:
    """The blocks of each loop in order, by the first. None at all if a cycle has two entries."""
    order = {block: at for at, block in enumerate(_in_order(region))}
    earlier: dict[Block, list[Block]] = {block: [] for block in order}
    for block in order:
        for each in successors(block):
            earlier[each].append(block)
    loops = {}
    for header in order:
        pending = [block for block in earlier[header] if order[block] >= order[header]]
        inside = {header} if pending else set()
        while pending:
            if (block := pending.pop()) not in inside:
                inside.add(block)
                pending += earlier[block]
        if any(order[block] < order[header] for block in inside):
            return {}
        if inside:
            loops[header] = sorted(inside, key=order.__getitem__)
    return loops
