"""Random tilings of random kernels, as MLIR text: right ones, and ones with a planted fault."""

from dataclasses import dataclass
from random import Random

from hypothesis import strategies

from mlir_validator.checking.options import Options
from support.tilings_kernels import HORNER, REDUCED, Kernel, Writer, axes, random_kernel, source_of

FAULTS = ("bound", "step", "offset", "size", "carried value", "neutral element", "flag", "order")


@dataclass(frozen=True)
class Level:
    """One cut of one loop. A size of None is given at run time."""

    loop: str
    style: str
    size: int | None


@dataclass(frozen=True)
class Plan:
    levels: tuple[Level, ...]
    scalar: bool
    """Whether a tile is a nest of loads and stores, and not a structured op."""
    partial: int | None
    """The number of partial results that `k` is spread over."""
    fused: bool


@dataclass(frozen=True)
class Tiling:
    kernel: Kernel
    plan: Plan
    fault: str | None
    source: str
    target: str

    def options(self, **more):
        order = "sequential" if HORNER in self.kernel.combiners else "any"
        return Options(order=order, may_alias=False, **more)


def random_plan(random, kernel):
    partial = "k" in kernel.loops and HORNER not in kernel.combiners and random.random() < 0.3
    loops = [loop for loop in kernel.loops if not (partial and loop == "k")]
    levels = []
    for loop in (
        random.choices(loops, k=random.choice([1, 1, 1, 1, 1, 2, 2, 2, 3]) - partial)
        if loops
        else ()
    ):
        styles = ["for"] * 4 + ["peeled", "split", "unrolled"] + ["forall"] * (loop not in REDUCED)
        style, size = random.choice(styles), random.choice([1, 2, 2, 3, 4])
        levels.append(
            Level(loop, style, None if style == "for" and random.random() < 0.15 else size)
        )
    scalar = not partial and random.random() < 0.2
    lanes = random.randint(2, 4) if partial else None
    return Plan(tuple(levels), scalar, lanes, fused=random.random() < 0.6)


class Tiler(Writer):
    """Writes a target. A tile maps each loop to (offset, size); `held` are the outputs so far."""

    def __init__(self, kernel, plan, planted=None):
        super().__init__(kernel)
        self.plan, self._planted = plan, planted
        self.sites = []
        """The kind of each fault that could have been planted."""

    def broken(self, fault):
        self.sites.append(fault)
        return len(self.sites) - 1 == self._planted

    def nudged(self, fault, value, amounts=(1, -1)):
        amount = sum(amount for amount in amounts if self.broken(fault))
        return self.arith("addi", value, amount) if amount else value

    def misplaced(self, loops):
        """Whether to forget an offset. That is no fault along a loop that is never cut."""
        cut = [level.loop for level in self.plan.levels] + ["k"] * bool(self.plan.partial)
        return any(loop in cut for loop in loops) and self.broken("offset")

    def carried(self, values):
        return [] if self.kernel.buffers else values

    def stale(self, right, wrong):
        return wrong if not self.kernel.buffers and self.broken("carried value") else right

    def loop(self, start, stop, step, held, body):
        start, stop = self.nudged("bound", start), self.nudged("bound", stop)
        step, at = self.nudged("step", step), self.name()
        inner = [self.name(self.types[value]) for value in self.carried(held)]
        pairs = ", ".join(f"{new} = {old}" for new, old in zip(inner, held, strict=False))
        state = f"iter_args({pairs}) -> ({self.types_of(inner)}) " * bool(inner)
        results = self.start(f"scf.for {at} = {start} to {stop} step {step} {state}{{", inner)
        yielded = self.stale(body(at, self.stale(inner or held, held)), inner)
        self.lines += [f"scf.yield {self.typed(self.carried(yielded))}", "}"]
        return self.stale(results or held, held)

    def window(self, operand, tile):
        offsets, sizes = [], []
        for axis in axes(operand):
            offset, size = tile[next(iter(axis))]
            if sum(axis.values()) > 1:
                offset, size = self.constant(0), self.constant(1)
                for loop, factor in axis.items():
                    last = self.arith("subi", tile[loop][1], 1)
                    offset = self.arith("addi", offset, self.arith("muli", tile[loop][0], factor))
                    size = self.arith("addi", size, self.arith("muli", last, factor))
                size = self.nudged("size", size, [-1])
            offsets.append(self.constant(0) if self.misplaced(axis) else offset)
            sizes.append(size)
        return f"[{', '.join(offsets)}] [{', '.join(sizes)}] [{', '.join('1' * len(sizes))}]"

    def slice(self, value, operand, tile):
        rank = len(axes(operand))
        if not rank:
            return value
        window, layout = (
            self.window(operand, tile),
            f", strided<[{', '.join('?' * rank)}], offset: ?>",
        )
        type = self.kernel.type("?" * rank, layout * self.kernel.buffers)
        if not self.kernel.buffers:
            return self.value(
                f"tensor.extract_slice {value}{window} : {self.types[value]} to {type}", type
            )
        if self.types[value] != type:
            value = self.value(f"memref.cast {value} : {self.types[value]} to {type}", type)
        return self.value(f"memref.subview {value}{window} : {type} to {type}", type)

    def _insertion(self, part, whole, operand, tile):
        types = f"{self.types[part]} into {self.types[whole]}"
        return f"{part} into {whole}{self.window(operand, tile)} : {types}"

    def on_slices(self, held, operand, tile, update):
        parts = update([self.slice(value, operand, tile) for value in held])
        if self.kernel.buffers or not operand:
            return held if self.kernel.buffers else parts
        return [
            self.value(
                f"tensor.insert_slice {self._insertion(part, whole, operand, tile)}",
                self.types[whole],
            )
            for part, whole in zip(parts, held, strict=True)
        ]

    def clamped(self, step, at, stop):
        step = self.nudged("size", step)
        if self.broken("size"):
            return step
        return self.value(f"affine.min affine_map<(a)[s, n] -> (s, n - a)>({at})[{step}, {stop}]")

    def cut(self, levels, tile, held):
        if not levels:
            return self.leaf(tile, held)
        level, zero = levels[0], self.constant(0)
        offset, extent = tile[level.loop]
        step = "%tile" if level.size is None else self.constant(level.size)

        def piece(at, size, held):
            start = self.nudged("offset", self.arith("addi", offset, at))
            return self.cut(levels[1:], tile | {level.loop: (start, size)}, held)

        def clamped_piece(at, held):
            if HORNER in self.kernel.combiners and level.loop == "k" and self.broken("order"):
                last = self.arith("divsi", self.arith("subi", extent, 1), step)
                at = self.arith("subi", self.arith("muli", last, step), at)
            return piece(at, self.clamped(step, at, extent), held)

        def in_a_row(held, *pieces):
            ordered = HORNER in self.kernel.combiners and level.loop == "k"
            for at, size in pieces[:: -1 if ordered and self.broken("order") else 1]:
                held = piece(at, self.nudged("size", size), held)
            return held

        if level.style == "for":
            return self.loop(zero, extent, step, held, clamped_piece)
        if level.style == "forall":
            return self.forall(levels, tile, held, step)
        if level.style == "split":
            point = self.arith("minsi", step, extent)
            return in_a_row(held, (zero, point), (point, self.arith("subi", extent, point)))
        copies = 2 if level.style == "unrolled" else 1
        stride = self.constant(level.size * copies)
        whole = self.arith("subi", extent, self.arith("remsi", extent, stride))

        def full_pieces(at, held):
            starts = [self.arith("addi", at, n * level.size) for n in range(copies)]
            return in_a_row(held, *((start, step) for start in starts))

        held = self.loop(zero, whole, stride, held, full_pieces)
        return self.loop(whole, extent, step, held, clamped_piece)

    def forall(self, levels, tile, held, step):
        loop, output, thread = levels[0].loop, self.kernel.output, self.name()
        offset, extent = tile[loop]
        count = self.nudged("bound", self.arith("ceildivsi", extent, step))
        shared = [self.name(self.types[value]) for value in self.carried(held)]
        pairs = ", ".join(f"{new} = {old}" for new, old in zip(shared, held, strict=False))
        state = f"shared_outs({pairs}) -> ({self.types_of(shared)}) " * bool(shared)
        results = self.start(f"scf.forall ({thread}) in ({count}) {state}{{", shared)
        at = self.arith("muli", thread, self.nudged("step", step))
        tile = tile | {loop: (self.arith("addi", offset, at), self.clamped(step, at, extent))}
        own = self.relative(tile)
        parts = [self.slice(value, output, own) for value in shared or held]
        outer, self.origin = self.origin, {name: tile[name][0] for name in output.split()}
        parts = self.cut(levels[1:], tile, parts)
        self.origin = outer
        pairs = zip(parts, shared, strict=False)
        inserts = [
            f"tensor.parallel_insert_slice {self._insertion(*p, output, own)}" for p in pairs
        ]
        self.lines += ["scf.forall.in_parallel {", *inserts, "}", "}"]
        return results or held

    def relative(self, tile):
        """The tile in the coordinates of the slice that the innermost thread owns."""
        return tile | {
            loop: (self.arith("subi", tile[loop][0], start), tile[loop][1])
            for loop, start in self.origin.items()
        }

    def flags(self, partial=False):
        return [self._flag(combiner, partial) for combiner in self.kernel.combiners]

    def _flag(self, combiner, partial):
        right = combiner.flag * (not partial or combiner.flag_survives_partials)
        wrong = combiner.flag if right != combiner.flag else "nuw" if right == "nsw" else "nsw"
        return wrong if combiner.op in ("addi", "subi", "muli") and self.broken("flag") else right

    def leaf(self, tile, held):
        if self.plan.scalar:
            return self.scalar_nest(self.kernel.loops, tile, held)
        if not self.kernel.has_window:
            return self.structured(tile, held)
        smallest = self.constant(1)
        for _, size in tile.values():
            smallest = self.arith("minsi", smallest, size)
        busy = self.value(f"arith.cmpi sgt, {smallest}, {self.constant(0)} : index", "i1")
        old = self.carried(held)
        results = self.start(f"scf.if {busy} -> ({self.types_of(old)}) {{", old)
        new = self.carried(self.structured(tile, held))
        self.lines += [
            f"scf.yield {self.typed(new)}",
            "} else {",
            f"scf.yield {self.typed(old)}",
            "}",
        ]
        return results or held

    def structured(self, tile, held):
        def update(outs):
            if self.plan.partial:
                return self.partial_reduction(tile, outs)
            return self.tile_op(tile, outs, self.flags())

        return self.on_slices(held, self.kernel.output, self.relative(tile), update)

    def tile_op(self, tile, outs, flags, output=None):
        kernel = self.kernel
        ins = [self.slice(*pair, tile) for pair in zip(self.ins, kernel.inputs, strict=True)]
        if kernel.chained and self.plan.fused:
            ins[0] = self.producer(ins[0])
        offset = kernel.indexed and not self.misplaced([kernel.indexed]) and tile[kernel.indexed][0]
        return self.kernel_op(ins, outs, flags, offset, output)

    def neutral(self, combiner):
        wrong = ["0.0", "1.0"] if self.kernel.element == "f32" else ["0", "1", "-1"]
        planted = [n for n in wrong if n != combiner.neutral and self.broken("neutral element")]
        return self.constant(planted[0] if planted else combiner.neutral, self.kernel.element)

    def partial_reduction(self, tile, outs):
        kernel, zero, lanes = self.kernel, self.constant(0), self.constant(self.plan.partial)
        spread, (offset, extent) = f"{kernel.output} k", tile["k"]
        loops, corner = spread.split(), {loop: (zero, size) for loop, (_, size) in tile.items()}
        partials = []
        for combiner in kernel.combiners:
            empty = self.empty([*(tile[loop][1] for loop in loops[:-1]), lanes])
            start = [self.neutral(combiner)]
            partials += self.generic(loops, "", [], [(empty, spread)], lambda *_, x=start: x)

        def step(at, held):
            size = self.clamped(lanes, at, extent)
            part, flags = tile | {"k": (self.arith("addi", offset, at), size)}, self.flags(True)
            window = corner | {"k": (zero, size)}
            return self.on_slices(
                held, spread, window, lambda x: self.tile_op(part, x, flags, spread)
            )

        def merge(cells, held):
            steps = zip(kernel.combiners, held, cells, self.flags(True), strict=True)
            return [self.arith(combiner.merge, *rest) for combiner, *rest in steps]

        ins = [(value, spread) for value in self.loop(zero, extent, lanes, partials, step)]
        return self.generic(loops, "k", ins, [(out, kernel.output) for out in outs], merge)

    def scalar_nest(self, loops, tile, held):
        if not loops:
            return self.scalar_step(tile, held)
        start, size = tile[loops[0]]

        def body(at, held):
            return self.scalar_nest(loops[1:], tile | {loops[0]: (at, size)}, held)

        return self.loop(start, self.arith("addi", start, size), self.constant(1), held, body)

    def _cell(self, value, operand, tile):
        index = []
        for axis in axes(operand):
            index.append(self.nudged("offset", self.constant(0), [1]))
            for loop, factor in axis.items():
                index[-1] = self.arith("addi", index[-1], self.arith("muli", tile[loop][0], factor))
        return f"{value}[{', '.join(index)}] : {self.types[value]}"

    def scalar_step(self, tile, held):
        kernel, own, results = self.kernel, self.relative(tile), []

        def load(*place):
            op = "memref.load" if kernel.buffers else "tensor.extract"
            return self.value(f"{op} {self._cell(*place)}", kernel.element)

        cells = [load(*pair, tile) for pair in zip(self.ins, kernel.inputs, strict=True)]
        if kernel.chained and self.plan.fused:
            cells[0] = self.produce(cells[0])
        term = self.term(cells, kernel.indexed and tile[kernel.indexed][0])
        for combiner, out, flag in zip(kernel.combiners, held, self.flags(), strict=True):
            new = self.combine(combiner.op, load(out, kernel.output, own), term, flag)
            cell = self._cell(out, kernel.output, own)
            store = f"memref.store {new}," if kernel.buffers else f"tensor.insert {new} into"
            results += self.start(f"{store} {cell}", self.carried([out]))
        return results or held

    def text(self):
        kernel, names, self.origin = self.kernel, list(self.kernel.operands), {}
        self.ins, outs = names[: len(kernel.inputs)], names[len(kernel.inputs) :]
        if kernel.chained and not self.plan.fused:
            self.ins[0] = self.producer(self.ins[0])
        places = {
            word: (name, axis)
            for name, operand in kernel.operands.items()
            for axis, word in enumerate(operand.split())
        }
        tile = {loop: (self.constant(0), self.dim(*places[loop])) for loop in kernel.loops}
        return self.function(self.cut(self.plan.levels, tile, outs))


def random_tiling(random, broken=False):
    kernel = random_kernel(random)
    plan = random_plan(random, kernel)
    tiler = Tiler(kernel, plan)
    target, fault = tiler.text(), None
    if broken:
        fault = random.choice([fault for fault in FAULTS if fault in tiler.sites])
        site = random.choice([n for n, kind in enumerate(tiler.sites) if kind == fault])
        target = Tiler(kernel, plan, site).text()
    return Tiling(kernel, plan, fault, source_of(kernel), target)


def seeded_tiling(seed, broken=False):
    """A seed's broken tiling is its right one with a single fault, which may be harmless."""
    return random_tiling(Random(seed), broken)


def tilings(broken=False):
    return strategies.randoms(use_true_random=False).map(lambda r: random_tiling(r, broken))
