"""Draws random programs. A theme keeps one to the few constructs that bear on each other."""

from dataclasses import dataclass
from itertools import count
from random import Random

from . import syntax as s

TICK = s.Callee("tick")
ASK = s.Callee("ask", "scalar", "scalar")
SEND = s.Callee("send", "buffer")
GIVE = s.Callee("give", gives="buffer")
PURE = s.Callee("pure", "scalar", "scalar", is_stateless=True, will_return=True)
NARROWED = (
    PURE,
    s.Callee("partial", "scalar", "scalar", is_stateless=True),
    s.Callee("finish", will_return=True),
    s.Callee("peek", "buffer", "scalar", "read", "read"),
    s.Callee("update", "buffer", "", "none", will_return=True),
    s.Callee("log", "scalar", "", "none", "none"),
)
FLAGGED = ("addi", "subi", "muli", "shli")
OPS = (*FLAGGED, "addi", "addi", "subi", "andi", "ori", "xori", "minui", "maxsi")


@dataclass(frozen=True)
class Theme:
    statements: str
    """Names of `Drawer`'s methods. One that is listed twice is twice as likely."""
    buffers: tuple[str, ...]
    callees: tuple[s.Callee, ...] = ()
    opening: str = ""
    """The statements that each program starts with."""
    most: int = 3
    widths: tuple[int, ...] = (1, 2, 2)
    returns_buffer: bool = False


_MEMORY = "load load store store store"
THEMES = {
    "reductions": Theme("fold let", (s.TENSOR,), opening="fold", most=1, widths=(1, 2, 2, 2, 3)),
    "open results": Theme("reuse reuse either store call", ("a",), (ASK,), "choice", most=2),
    "loops": Theme("loop map load store", ("a", "b"), opening="nest", most=1),
    "overlap": Theme(f"{_MEMORY} {_MEMORY} map branch pick fold", ("a", "b", s.PUBLIC), most=4),
    "calls": Theme(
        f"{_MEMORY} call call call divide loop", ("a", s.PUBLIC), (TICK, ASK, SEND, GIVE)
    ),
    "halting": Theme("call divide divide branch", ("a",), (TICK, ASK, *NARROWED), "call", most=2),
    "attributes": Theme(f"{_MEMORY} call call call call divide", ("a", "b"), NARROWED, most=4),
    "escapes": Theme(
        f"{_MEMORY} call call free", (), (TICK, SEND, GIVE, *NARROWED[2:5]), "allocate send"
    ),
    "state": Theme(f"{_MEMORY} branch", (s.PRIVATE,), widths=(1, 1, 2)),
    "globals": Theme(f"{_MEMORY} call call", ("a", *s.GLOBALS, s.GUARDED), (TICK, *NARROWED[2:])),
    "returns": Theme(
        "store load allocate clone pick call",
        ("a", "b", s.PUBLIC),
        (GIVE, SEND),
        returns_buffer=True,
    ),
}


class Drawer:
    def __init__(self, random: Random, theme: Theme) -> None:
        self.random, self.theme = random, theme
        self.width = random.choice(theme.widths)
        self.size = random.choice((1, 2, 2, 2, 2, 3) if self.width < 3 else (1, 2))
        self.scalars = list(s.SCALARS[: random.choice((1, 1, 2))])
        self.buffers = random.sample(theme.buffers, min(2, len(theme.buffers)))
        self.numbers = count()
        self.in_loop = False

    def program(self) -> s.Program:
        random, theme = self.random, self.theme
        kinds = theme.opening.split()
        kinds += random.choices(
            theme.statements.split(), k=random.randint(theme.most // 2, theme.most)
        )
        body = tuple(getattr(self, kind)() for kind in kinds)
        computed = [name for name in self.scalars if name not in s.SCALARS]
        results = computed[-random.choice((1, 2, 2)) :]
        return s.Program(body, tuple(results), self.buffer() if theme.returns_buffer else "")

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def new_scalar(self) -> str:
        self.scalars.append(f"v{next(self.numbers)}")
        return self.scalars[-1]

    def new_buffer(self, prefix: str = "fresh") -> str:
        self.buffers.append(f"{prefix}{next(self.numbers)}")
        return self.buffers[-1]

    def buffer(self) -> str:
        return self.random.choice(self.buffers)

    def scalar(self) -> str:
        return self.scalars[-1] if self.chance(0.5) else self.random.choice(self.scalars)

    def constant(self) -> int:
        return self.random.randrange(1 << self.width)

    def leaf(self) -> s.Expression:
        if self.chance(0.03):
            return None
        return self.constant() if self.chance(0.3) else self.scalar()

    def binary(self, left: s.Expression, right: s.Expression) -> s.Binary:
        op = self.random.choice(OPS)
        flag = self.random.choice(("", "", "nsw", "nuw")) if op in FLAGGED else ""
        return s.Binary(op, left, right, flag)

    def expression(self) -> s.Expression:
        if self.chance(0.7):
            return self.leaf()
        if self.chance(0.2):
            return s.Select(self.scalar(), self.leaf(), self.leaf())
        return self.binary(self.scalar(), self.leaf())

    def step(self) -> s.Expression:
        if self.chance(0.5):
            return self.binary("acc", "element")
        return self.random.choice(
            (
                "element",
                s.Binary("subi", "element", "acc"),
                s.Binary("addi", s.Binary("addi", "acc", "acc"), "element"),
                s.Select("element", "element", "acc"),
                self.binary(self.binary("acc", self.constant()), "element"),
                self.binary("acc", self.binary("element", self.leaf())),
            )
        )

    def index(self) -> s.Index:
        if self.in_loop and self.chance(0.75):
            return s.Counter(mirrored=self.chance(0.25))
        if self.chance(0.08):
            return self.scalar()
        return 0 if self.chance(0.5) else self.random.randrange(self.size)

    def trips(self) -> int | str:
        return s.DYNAMIC if self.chance(0.3) else self.size

    def let(self) -> s.Let:
        value = self.binary(self.scalar(), self.leaf())
        return s.Let(self.new_scalar(), value)

    def reuse(self) -> s.Let:
        value = self.scalars[-1] if self.chance(0.6) else self.binary(self.scalars[-1], self.leaf())
        return s.Let(self.new_scalar(), value)

    def divide(self) -> s.Let:
        value = s.Binary("divui", self.leaf(), self.random.choice(self.scalars))
        return s.Let(self.new_scalar(), value)

    def load(self) -> s.Load:
        index = self.index()
        return s.Load(self.new_scalar(), self.buffer(), index)

    def store(self) -> s.Store:
        return s.Store(self.expression(), self.buffer(), self.index())

    def allocate(self) -> s.Allocate:
        return s.Allocate(self.new_buffer(), self.leaf())

    def clone(self) -> s.Clone:
        original = self.buffer()
        return s.Clone(self.new_buffer(), original)

    def free(self) -> s.Free:
        return s.Free(self.buffer())

    def pick(self) -> s.Pick:
        first, second = self.buffer(), self.buffer()
        return s.Pick(self.new_buffer("picked"), self.scalar(), first, second)

    def either(self) -> s.Either:
        first, second = self.scalar(), self.leaf()
        return s.Either(self.new_scalar(), first, second)

    def choice(self) -> s.Statement:
        return self.either() if self.chance(0.4) else self.fold()

    def fold(self) -> s.Fold:
        kind = self.random.choice(s.FOLD_KINDS)
        drawn = [(self.leaf(), self.step()) for _ in range(2 if self.chance(0.15) else 1)]
        accumulators = tuple(s.Accumulator(self.new_scalar(), *each) for each in drawn)
        trips = self.size if kind in s.STRUCTURED else self.trips()
        return s.Fold(kind, self.buffer(), trips, accumulators)

    def map(self) -> s.Map:
        return s.Map(self.buffer(), self.buffer(), s.Counter(self.chance(0.25)), self.step())

    def body(self, *kinds: str) -> s.Block:
        scalars, buffers = list(self.scalars), list(self.buffers)
        block = tuple(getattr(self, kind)() for kind in kinds)
        self.scalars, self.buffers = scalars, buffers
        return block

    def loop(self) -> s.Loop:
        kinds = self.random.choice((["store"], ["load", "store"], ["load", "store"], ["store"] * 2))
        kinds += ["call"] * bool(self.theme.callees)
        self.in_loop = True
        body = self.body(*kinds)
        self.in_loop = False
        kind = self.random.choice(s.SEQUENTIAL if self.theme.callees else s.LOOP_KINDS)
        return s.Loop(kind, self.trips(), body)

    def nest(self) -> s.Statement:
        return self.map() if self.chance(0.3) else self.loop()

    def branch(self) -> s.If:
        kinds = ("call", "divide") if self.theme.callees else ("store",)
        return s.If(self.scalar(), self.body(self.random.choice(kinds)))

    def send(self) -> s.Call:
        return s.Call(SEND, buffer=self.buffer())

    def call(self) -> s.Call:
        callee = self.random.choice(self.theme.callees)
        value = self.leaf() if callee.takes == "scalar" else 0
        buffer = self.buffer() if callee.takes == "buffer" else ""
        name = self.new_buffer("received") if callee.gives == "buffer" else ""
        return s.Call(
            callee, self.new_scalar() if callee.gives == "scalar" else name, value, buffer
        )
