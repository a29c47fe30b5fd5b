"""Random structured ops, and the MLIR text of each, whole or on a tile."""

from dataclasses import dataclass

# An operand has a word for each of its axes, such as `i` or `2i+k`. The last is the output.
SHAPES = {
    "elementwise 1-D": ["i", "i", "i"],
    "elementwise 2-D": ["i j", "i j", "i j"],
    "broadcast": ["i j", "j", "i j"],
    "transpose": ["j i", "i j"],
    "transpose 3-D": ["m i j", "i j m"],
    "sum": ["k", ""],
    "dot": ["k", "k", ""],
    "rows": ["i k", "i"],
    "columns": ["k i", "i"],
    "two reductions": ["i k l", "i"],
    "matvec": ["i k", "k", "i"],
    "matmul": ["i k", "k j", "i j"],
    "batch matmul": ["m i k", "m k j", "m i j"],
    "convolution": ["i+k", "k", "i"],
    "strided convolution": ["2i+k", "k", "i"],
    "dilated convolution": ["2i+3k j", "k j", "i j"],
    "convolution 2-D": ["i+k 2j+l", "k l", "i j"],
}
REDUCED = "kl"


@dataclass(frozen=True)
class Combiner:
    op: str
    neutral: str | None
    flag: str = ""
    """An overflow flag."""

    @property
    def merge(self):
        return "addi" if self.op == "subi" else self.op

    @property
    def flag_survives_partials(self):
        return (self.op, self.flag) == ("addi", "nuw")


HORNER = Combiner("horner", None)
"""`acc * 3 + x`, which depends on the order."""
INTEGER_COMBINERS = [
    *(
        Combiner(op, neutral, flag)
        for op, neutral in (("addi", "0"), ("addi", "0"), ("subi", "0"), ("muli", "1"))
        for flag in ("", "nsw", "nuw")
    ),
    Combiner("maxsi", "-2147483648"),
    Combiner("minsi", "2147483647"),
    Combiner("maxui", "0"),
    Combiner("minui", "-1"),
    Combiner("andi", "-1"),
    Combiner("ori", "0"),
    Combiner("xori", "0"),
]
FLOAT_COMBINERS = [
    *[Combiner("addf", "0.0")] * 3,
    Combiner("mulf", "1.0"),
    Combiner("maximumf", "0xFF800000"),
    Combiner("minimumf", "0x7F800000"),
]


def axes(operand):
    """For each axis of an operand, the factor of each loop in its index."""
    return [{p[-1]: int(p[:-1] or 1) for p in word.split("+")} for word in operand.split()]


@dataclass(frozen=True)
class Kernel:
    name: str
    element: str
    combiners: tuple[Combiner, ...]
    """One for each result."""
    extents: dict[str, int]
    """The static extents. The other loops are dynamic."""
    buffers: bool
    indexed: str | None
    """The loop whose `linalg.index` is part of each term."""
    chained: bool
    """Whether the first input goes through an elementwise op first."""

    @property
    def inputs(self):
        return SHAPES[self.name][:-1]

    @property
    def output(self):
        return SHAPES[self.name][-1]

    @property
    def operands(self):
        ins = {f"%in{n}": operand for n, operand in enumerate(self.inputs)}
        return ins | {f"%out{n}": self.output for n in range(len(self.combiners))}

    @property
    def loops(self):
        return loops_of(self.name)

    @property
    def has_window(self):
        return any("+" in operand for operand in self.inputs)

    def shape(self, operand, extents=None):
        extents = self.extents if extents is None else extents
        return [
            max(0, sum(n * (extents[loop] - 1) for loop, n in axis.items()) + 1)
            if all(loop in extents for loop in axis)
            else "?"
            for axis in axes(operand)
        ]

    def type(self, shape, layout=""):
        sizes = "".join(f"{size}x" for size in shape)
        return f"{'memref' if self.buffers else 'tensor'}<{sizes}{self.element}{layout}>"


def loops_of(name):
    return sorted(
        {loop for operand in SHAPES[name] for axis in axes(operand) for loop in axis},
        key="mijkl".index,
    )


def random_kernel(random):
    name, floats = random.choice(list(SHAPES)), random.random() < 0.25
    loops = loops_of(name)
    pool = FLOAT_COMBINERS if floats else INTEGER_COMBINERS
    combiners = tuple(random.choices(pool, k=random.choice([1] * 7 + [2])))
    if not floats and "k" in loops and "l" not in loops and random.random() < 0.15:
        combiners = (HORNER,)
    dynamic = random.choice([0, 0.5, 1])
    most = 9 if len(loops) < 3 else 5
    return Kernel(
        name,
        "f32" if floats else "i32",
        combiners,
        {loop: random.randint(2, most) for loop in loops if random.random() >= dynamic},
        buffers=random.random() < 0.35,
        indexed=random.choice(loops) if not floats and random.random() < 0.2 else None,
        chained=random.random() < 0.2,
    )


class Writer:
    """The lines of one function of a kernel."""

    def __init__(self, kernel):
        self.kernel, self.lines, self.types, self._names = kernel, [], {"%tile": "index"}, 0
        for name, operand in kernel.operands.items():
            self.types[name] = kernel.type(kernel.shape(operand))

    def name(self, type="index"):
        self._names += 1
        self.types[f"%v{self._names}"] = type
        return f"%v{self._names}"

    def value(self, text, type="index"):
        name = self.name(type)
        self.lines.append(f"{name} = {text}")
        return name

    def constant(self, number, type="index"):
        return self.value(f"arith.constant {number} : {type}", type)

    def arith(self, op, first, second, flag=""):
        type, flag = self.types[first], flag and f" overflow<{flag}>"
        second = self.constant(second, type) if isinstance(second, int) else second
        return self.value(f"arith.{op} {first}, {second}{flag} : {type}", type)

    def typed(self, values):
        return f"{', '.join(values)} : {self.types_of(values)}" if values else ""

    def types_of(self, values):
        return ", ".join(self.types[value] for value in values)

    def start(self, text, like):
        """Begin an op that has a result like each of `like`."""
        results = [self.name(self.types[value]) for value in like]
        self.lines.append(f"{', '.join(results)} = {text}" if results else text)
        return results

    def dim(self, value, axis):
        dialect = self.types[value].partition("<")[0]
        return self.value(f"{dialect}.dim {value}, {self.constant(axis)} : {self.types[value]}")

    def empty(self, sizes):
        type = self.kernel.type("?" * len(sizes))
        op = "memref.alloc" if self.kernel.buffers else "tensor.empty"
        return self.value(f"{op}({', '.join(sizes)}) : {type}", type)

    def generic(self, loops, reduced, ins, outs, body):
        """`ins` and `outs` are (value, operand) pairs. Gives what holds the results."""

        def index(axis):
            return " + ".join(f"{loop} * {n}" for loop, n in axis.items())

        maps = ", ".join(
            f"affine_map<({', '.join(loops)}) -> ({', '.join(map(index, axes(operand)))})>"
            for _, operand in ins + outs
        )
        kinds = ", ".join('"reduction"' if loop in reduced else '"parallel"' for loop in loops)
        read, written = ([value for value, _ in pairs] for pairs in (ins, outs))
        results = self.start(
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
            f"{f'ins({self.typed(read)}) ' * bool(read)}outs({self.typed(written)}) {{",
            [] if self.kernel.buffers else written,
        )
        cells = [self.name(self.kernel.element) for _ in ins + outs]
        self.lines.append(f"^bb0({', '.join(f'{c}: {self.kernel.element}' for c in cells)}):")
        self.lines.append(f"linalg.yield {self.typed(body(cells[: len(ins)], cells[len(ins) :]))}")
        self.lines.append(f"}} -> ({self.types_of(results)})" if results else "}")
        return results or written

    def produce(self, cell):
        return self.arith("addf" if self.kernel.element == "f32" else "addi", cell, cell)

    def producer(self, value):
        """The elementwise op at the head of a chain."""
        loops = "abc"[: len(axes(self.kernel.inputs[0]))]
        empty, same = self.empty([self.dim(value, n) for n in range(len(loops))]), " ".join(loops)
        [result] = self.generic(
            loops, "", [(value, same)], [(empty, same)], lambda x, _: [self.produce(x[0])]
        )
        return result

    def term(self, cells, position):
        term = cells[0]
        for cell in cells[1:]:
            term = self.arith("mulf" if self.kernel.element == "f32" else "muli", term, cell)
        if position is not None:
            number = self.value(f"arith.index_cast {position} : index to i32", "i32")
            term = self.arith("addi", term, number)
        return term

    def combine(self, op, held, term, flag):
        if op == HORNER.op:
            return self.arith("addi", self.arith("muli", held, 3), term)
        return self.arith(op, held, term, flag)

    def kernel_op(self, ins, outs, flags, offset=None, output=None):
        """The kernel on these values. With `output`, the loops that it names are parallel."""
        kernel = self.kernel
        output = kernel.output if output is None else output

        def body(cells, held):
            position = kernel.indexed and self.value(
                f"linalg.index {kernel.loops.index(kernel.indexed)} : index"
            )
            if position and offset:
                position = self.arith("addi", position, offset)
            term, steps = (
                self.term(cells, position),
                zip(kernel.combiners, held, flags, strict=True),
            )
            return [self.combine(combiner.op, old, term, flag) for combiner, old, flag in steps]

        reduced = [loop for loop in kernel.loops if loop not in output]
        pairs = list(zip(ins, kernel.inputs, strict=True))
        return self.generic(kernel.loops, reduced, pairs, [(out, output) for out in outs], body)

    def function(self, results):
        results = [] if self.kernel.buffers else results
        names = [*self.kernel.operands, "%tile"]
        arguments = ", ".join(f"{name}: {self.types[name]}" for name in names)
        header = f"func.func @f({arguments}) -> ({self.types_of(results)}) {{"
        return "\n".join([header, *self.lines, f"return {self.typed(results)}", "}", ""])


def source_of(kernel):
    writer, names = Writer(kernel), list(kernel.operands)
    ins, outs = names[: len(kernel.inputs)], names[len(kernel.inputs) :]
    below, limit = writer.arith("subi", "%tile", 1), writer.constant(1 << 20)
    usable = writer.value(f"arith.cmpi ult, {below}, {limit} : index", "i1")
    writer.lines.append(f'cf.assert {usable}, "the tile size is positive"')
    if kernel.chained:
        ins[0] = writer.producer(ins[0])
    return writer.function(writer.kernel_op(ins, outs, [c.flag for c in kernel.combiners]))
