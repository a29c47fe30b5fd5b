"""Chains of `arith`, `math`, `index`, `complex` and `llvm` ops on one number."""

from collections.abc import Callable
from functools import partial

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.chains import Chain
from mlir_validator.workflows.hunt.kernels.scalars import (
    FLOAT_BINARY,
    INTEGER_BINARY,
    PREDICATES,
    edge_of,
)
from mlir_validator.workflows.hunt.kernels.writing import Kernel, Value, width

Links = dict[str, Callable[[], None]]
_INDEX_BINARY = (
    "add", "sub", "mul", "divs", "divu", "ceildivs", "ceildivu", "floordivs", "rems", "remu",
    "maxs", "maxu", "mins", "minu", "shl", "shrs", "shru", "and", "or", "xor",
)  # fmt: skip
_LLVM_BINARY = (
    "add", "sub", "mul", "shl", "sdiv", "udiv", "srem", "urem", "lshr", "ashr", "and", "or", "xor",
)  # fmt: skip
_FLOAT_UNARY = (
    "arith.negf", "math.absf", "math.ceil", "math.floor", "math.round", "math.roundeven",
    "math.trunc", "math.sqrt", "math.rsqrt",
)  # fmt: skip
_FLOAT_PREDICATES = ("oeq", "one", "olt", "ole", "ogt", "oge", "ueq", "une", "ult", "uge", "uno")
_FLOATS = ("0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "-0.5", "-2.5", "127.0", "-128.0", "255.5")
_SPECIAL = {
    "f32": ("0x7F800000", "0xFF800000", "0x7FC00000"),
    "f16": ("0x7C00", "0xFC00", "0x7E00"),
}


class _Integers(Chain):
    def __init__(self, choices: Choices, type: str, bounded: bool = False) -> None:
        super().__init__(choices)
        self.type, self.bounded = type, bounded
        self.value = self.first = self.operand(0.2, "constant start")

    def edge(self, name: str = "") -> int:
        return edge_of(self.choices, f"{self.place} {name}", self.type)

    def operand(self, chance: float = 0.6, trait: str = "constant operand") -> Value:
        writer = self.writer
        if self.twist(trait, chance):
            return writer.constant(self.edge(), self.type)
        value = writer.argument(self.type)
        if self.bounded:
            low, high = sorted(self.near_a_limit(end) for end in ("low", "high"))
            value = writer.arith("maxsi", value, writer.constant(low, self.type))
            value = writer.arith("minsi", value, writer.constant(high, self.type))
        return value

    def near_a_limit(self, name: str) -> int:
        """Of the type, or of a byte, to which a pass may narrow it."""
        return edge_of(self.choices, f"{self.place} {name}", self.pick(name, (self.type, "i8")))

    def operands(self) -> str:
        other = self.first if self.twist("operand used twice", 0.15) else self.operand()
        pair = (other, self.value) if self.twist("swapped operands", 0.3) else (self.value, other)
        return f"{pair[0]}, {pair[1]}"

    def binary(self, name: str) -> None:
        flags = ""
        if name[-4:].strip("i.") in ("add", "sub", "mul", "shl") and self.twist("overflow flags"):
            flags = f" overflow<{self.pick('flag', ('nsw', 'nuw'))}>"
        self.take(f"{name} {self.operands()}{flags} : {self.type}")

    def unary(self, name: str) -> None:
        self.take(f"{name} {self.value} : {self.type}")

    def extended(self, name: str) -> None:
        low, high = self.writer.fresh(self.type), self.writer.fresh(self.type)
        self.writer.line(f"{low}, {high} = {name} {self.operands()} : {self.type}")
        self.value = high

    def comparison(self) -> None:
        text = f"arith.cmpi {self.pick('predicate', PREDICATES)}, {self.operands()} : {self.type}"
        self.value = self.writer.arith("select", self.writer.op(text, "i1"), self.value, self.first)

    def round_trip(self, other: str, there: str, back: str) -> None:
        self.take(f"{there} {self.value} : {self.type} to {other}", other)
        self.take(f"{back} {self.value} : {other} to {self.type}", self.type)

    def links(self) -> Links:
        links: Links = {name: partial(self.binary, f"arith.{name}") for name in INTEGER_BINARY}
        links |= {"cmpi": self.comparison}
        if self.type != "index":
            for name in ("absi", "ctlz", "cttz", "ctpop"):
                links[name] = partial(self.unary, f"math.{name}")
            for name in ("mulsi_extended", "mului_extended"):
                links[name] = partial(self.extended, f"arith.{name}")
            for name in ("index_cast", "index_castui"):
                links[name] = partial(self.round_trip, "index", *[f"arith.{name}"] * 2)
            for name in ("extsi", "extui"):
                links[name] = partial(self.round_trip, "i4", "arith.trunci", f"arith.{name}")
        return links


def bytes_and_bits(choices: Choices) -> Kernel:
    chain = _Integers(choices, "i8")
    chain.grow(chain.links())
    return chain.kernel()


def wide_integers(choices: Choices) -> Kernel:
    """For a target that has only bytes."""
    chain = _Integers(choices, "i16")
    chain.grow(chain.links(), 1)
    return chain.kernel()


def bounded_integers(choices: Choices) -> Kernel:
    """The arguments are clamped, so that an analysis has ranges to work with."""
    chain = _Integers(choices, "index" if choices.twist("index", 0.2) else "i16", bounded=True)
    chain.grow(chain.links(), 2)
    if chain.twist("compared result", 0.5):
        predicate, limit = chain.pick("predicate", PREDICATES), chain.operand(1)
        chain.take(f"arith.cmpi {predicate}, {chain.value}, {limit} : {chain.type}", "i1")
    return chain.kernel()


def indices(choices: Choices) -> Kernel:
    chain = _Integers(choices, "index")

    def binary(name: str) -> None:
        chain.take(f"index.{name} {chain.operands()}")

    def comparison() -> None:
        test = f"index.cmp {chain.pick('predicate', PREDICATES)}({chain.operands()})"
        chain.take(f"index.castu {chain.writer.op(test, 'i1')} : i1 to index")

    links: Links = {name: partial(binary, name) for name in _INDEX_BINARY}
    for name in ("index.casts", "index.castu"):
        links[name] = partial(chain.round_trip, "i16", name, name)
    chain.grow(links | {"cmp": comparison}, 2)
    return chain.kernel()


def llvm_integers(choices: Choices) -> Kernel:
    chain = _Integers(choices, "i8")
    writer = chain.writer

    def field() -> None:
        type = "!llvm.struct<(i8, array<2 x i8>)>"
        whole = writer.op(f"llvm.mlir.zero : {type}", type)
        for name, part in (("one", chain.value), ("other", chain.first)):
            where = chain.pick(name, ("0", "1, 0", "1, 1"))
            whole = writer.op(f"llvm.insertvalue {part}, {whole}[{where}] : {type}", type)
        row = writer.op(f"llvm.extractvalue {whole}[1] : {type}", "!llvm.array<2 x i8>")
        chain.take(f"llvm.extractvalue {row}[{chain.pick('read', (0, 1))}] : {row.type}")

    def slot() -> None:
        one, type = writer.constant(1, "i32"), "!llvm.array<2 x i8>"
        base = writer.op(f"llvm.alloca {one} x {type} : (i32) -> !llvm.ptr", "!llvm.ptr")
        step = f"llvm.getelementptr {base}[0, 1] : (!llvm.ptr) -> !llvm.ptr, {type}"
        cells = (base, writer.op(step, base.type))
        for part, cell in zip((chain.value, chain.first), cells, strict=True):
            writer.line(f"llvm.store {part}, {cell} : i8, !llvm.ptr")
        read = chain.pick("read", ("i8", "i16"))
        chain.take(f"llvm.load {base} : !llvm.ptr -> {read}", read)
        chain.value = writer.converted(chain.value, "i8")

    links: Links = {name: partial(chain.binary, f"llvm.{name}") for name in _LLVM_BINARY}
    for name in ("sext", "zext"):
        links[name] = partial(chain.round_trip, "i4", "llvm.trunc", f"llvm.{name}")
    chain.grow(links | {"extractvalue": field, "alloca": slot})
    return chain.kernel()


class _Floats(Chain):
    def __init__(self, choices: Choices, type: str) -> None:
        super().__init__(choices)
        self.type = type
        self.value = self.first = self.operand(0.25, "constant start")

    def operand(self, chance: float = 0.7, trait: str = "constant operand") -> Value:
        if not self.twist(trait, chance):
            return self.writer.argument(self.type)
        literals = _SPECIAL[self.type] if self.twist("infinity or NaN", 0.3) else _FLOATS
        return self.writer.constant(self.pick(trait, literals), self.type)

    def apply(self, name: str, count: int) -> None:
        operands = [self.value, *(self.operand() for _ in range(count - 1))]
        if count > 1 and self.twist("swapped operands", 0.3):
            operands.reverse()
        self.take(f"{name} {', '.join(map(str, operands))} : {self.type}")

    def comparison(self) -> None:
        other, predicate = self.operand(), self.pick("predicate", _FLOAT_PREDICATES)
        test = self.writer.op(f"arith.cmpf {predicate}, {self.value}, {other} : {self.type}", "i1")
        self.value = self.writer.arith("select", test, self.value, other)

    def round_trip(self, others: tuple[str, ...], there: str, back: str) -> None:
        middle = self.writer.cast(there, self.value, self.pick("type", others))
        self.value = self.writer.cast(back, middle, self.type)


def real_numbers(choices: Choices) -> Kernel:
    chain = _Floats(choices, "f32" if choices.twist("f32", 0.4) else "f16")
    links: Links = {name: partial(chain.apply, name, 1) for name in _FLOAT_UNARY}
    for name in (*(f"arith.{each}" for each in (*FLOAT_BINARY, "remf")), "math.copysign"):
        links[name] = partial(chain.apply, name, 2)
    narrower = ("f8E5M2", "f8E4M3FN", "f4E2M1FN", *["bf16"] * 3 * (width(chain.type) > 16))
    links |= {
        "math.fma": partial(chain.apply, "math.fma", 3),
        "arith.cmpf": chain.comparison,
        "arith.truncf": partial(chain.round_trip, narrower, "truncf", "extf"),
        "arith.extf": partial(chain.round_trip, ("f64",), "extf", "truncf"),
        "arith.fptosi": partial(chain.round_trip, ("i8", "i32"), "fptosi", "sitofp"),
        "arith.fptoui": partial(chain.round_trip, ("i8", "i32"), "fptoui", "uitofp"),
    }
    chain.grow(links, 2)
    return chain.kernel()


def complex_numbers(choices: Choices) -> Kernel:
    chain, type = Chain(choices), "complex<f32>"
    writer = chain.writer

    def operand() -> Value:
        if chain.twist("constant operand", 0.5):
            real, imaginary = (chain.pick(part, _FLOATS[:4]) for part in ("real", "imaginary"))
            return writer.op(f"complex.constant [{real} : f32, {imaginary} : f32] : {type}", type)
        parts = writer.argument("f32"), writer.argument("f32")
        return writer.op(f"complex.create {parts[0]}, {parts[1]} : {type}", type)

    def apply(name: str) -> None:
        rest = "" if name in ("neg", "conj") else f", {other}"
        chain.take(f"complex.{name} {chain.value}{rest} : {type}")

    chain.value = operand()
    chain.place = "other"
    other = operand()
    chain.grow({name: partial(apply, name) for name in ("add", "sub", "mul", "neg", "conj")}, 2)
    chain.take(f"complex.{chain.pick('part', ('re', 're', 'im'))} {chain.value} : {type}", "f32")
    return chain.kernel()


def digits(choices: Choices) -> Kernel:
    """An index that is taken apart, put together and bounded by `affine` ops."""
    chain = Chain(choices)
    writer = chain.writer
    chain.value = first = writer.argument("index")

    def basis(outer: bool) -> str:
        sizes = [chain.pick(f"size {n}", (1, 2, 3, 4)) for n in range(1 + outer)]
        return ", ".join(map(str, sizes))

    def delinearize() -> None:
        parts, sizes = (writer.fresh("index"), writer.fresh("index")), basis(chain.twist("bound"))
        text = f"affine.delinearize_index {chain.value} into ({sizes}) : index, index"
        writer.line(f"{parts[0]}, {parts[1]} = {text}")
        chain.value = chain.pick("digit", parts)

    def linearize() -> None:
        other = writer.constant(0) if chain.twist("zero digit") else writer.argument("index")
        parts = chain.pick("order", (f"{chain.value}, {other}", f"{other}, {chain.value}"))
        flag, sizes = "disjoint " * chain.twist("disjoint", 0.5), basis(chain.twist("bound"))
        chain.take(f"affine.linearize_index {flag}[{parts}] by ({sizes}) : index")

    def mapped(name: str) -> None:
        results = [
            f"(s{n} * {chain.pick(f'factor {n}', (1, 1, -1, 2, 6))} + "
            f"{chain.pick(f'offset {n}', (0, 1, -3))}) "
            f"{chain.pick(f'operator {n}', ('+', 'floordiv', 'ceildiv', 'mod'))} "
            f"{chain.pick(f'operand {n}', (2, 3, 4))}"
            for n in range(1 if name == "apply" else 2)
        ]
        map = f"affine_map<()[s0, s1] -> ({', '.join(results)})>"
        chain.take(f"affine.{name} {map}()[{chain.value}, {first}]")

    links: Links = {name: partial(mapped, name) for name in ("apply", "min", "max")}
    chain.grow(links | {"delinearize_index": delinearize, "linearize_index": linearize})
    return chain.kernel()
