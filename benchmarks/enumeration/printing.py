"""Writes a pair as MLIR."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from . import syntax as s

_ALONG = "affine_map<(d0) -> (d0)>"


def as_mlir(pair: s.Pair) -> tuple[str, str]:
    return _Printer(pair).module(pair.source), _Printer(pair).module(pair.target)


def _attributes(callee: s.Callee) -> str:
    words = ["llvm.readnone"] * callee.is_stateless + ["will_return"] * callee.will_return
    if {callee.other_memory, callee.argument_memory} != {"readwrite"}:
        words.append(
            f"memory_effects = #llvm.memory_effects<other = {callee.other_memory}, "
            f"argMem = {callee.argument_memory}, inaccessibleMem = readwrite, "
            "errnoMem = none, targetMem0 = none, targetMem1 = none>"
        )
    return f" attributes {{{', '.join(words)}}}" if words else ""


class _Printer:
    def __init__(self, pair: s.Pair) -> None:
        self.pair, self.used = pair, s.names_in(pair)
        self.scalar = f"i{pair.width}"
        self.memref = f"memref<{pair.size}x{self.scalar}>"
        self.tensor = f"tensor<{pair.size}x{self.scalar}>"
        self.types = {"": "", "scalar": self.scalar, "buffer": self.memref}
        self.lines: list[str] = []
        self.names: dict[str, str] = {}
        self.numbers = count()
        self.depth = 0

    def emit(self, line: str) -> None:
        self.lines.append("  " * self.depth + line)

    def fresh(self) -> str:
        return f"%{next(self.numbers)}"

    def define(self, op: str) -> str:
        self.emit(f"{(name := self.fresh())} = {op}")
        return name

    def once(self, op: str) -> str:
        if op not in self.names:
            self.names[op] = self.define(op)
        return self.names[op]

    @contextmanager
    def region(self, opening: str, closing: str = "}") -> Iterator[None]:
        self.emit(f"{opening} {{")
        outer = dict(self.names)
        self.depth += 1
        yield
        self.depth -= 1
        self.names = outer
        self.emit(closing)

    def module(self, program: s.Program) -> str:
        for name in s.GLOBALS:
            if name in self.used:
                visibility = "" if name == s.PUBLIC else '"private" '
                initial = self.literal(program.private_initial if name == s.PRIVATE else 0)
                self.emit(f"memref.global {visibility}@{name} : {self.memref} = dense<{initial}>")
        for callee in dict.fromkeys(c for c in s.parts(self.pair) if isinstance(c, s.Callee)):
            self.emit(
                f"func.func private @{callee.name}{self.type_of(callee)}{_attributes(callee)}"
            )
        if s.GUARDED in self.used:
            self.accessors()
        self.function(program)
        return "\n".join(self.lines) + "\n"

    def type_of(self, callee: s.Callee) -> str:
        return f"({self.types[callee.takes]}) -> ({self.types[callee.gives]})"

    def accessors(self) -> None:
        with self.region(f"func.func @get(%i: index) -> {self.scalar}"):
            self.emit(f"return {self.load(s.GUARDED, '%i')} : {self.scalar}")
        with self.region(f"func.func @set(%i: index, %v: {self.scalar})"):
            self.emit(f"memref.store %v, {self.buffer(s.GUARDED)}[%i] : {self.memref}")
            self.emit("return")

    def function(self, program: s.Program) -> None:
        types = dict.fromkeys(s.SCALARS, self.scalar) | {s.TENSOR: self.tensor, s.DYNAMIC: "i2"}
        for name in s.ARGUMENTS:
            types[name] = self.memref + " {llvm.noalias}" * (name in program.noalias)
        self.names = {name: f"%{name}" for name in types}
        arguments = ", ".join(f"%{name}: {types[name]}" for name in types if name in self.used)
        results = [self.scalar] * len(program.results) + [self.memref] * bool(program.buffer)
        with self.region(f"func.func @f({arguments}) -> ({', '.join(results)})"):
            self.block(program.body)
            values = [self.value(each) for each in program.results]
            values += [self.buffer(program.buffer)] if program.buffer else []
            self.emit(f"return {', '.join(values)} : {', '.join(results)}" if values else "return")

    def literal(self, number: int) -> str:
        return str(number) if self.pair.width > 1 else ("false", "true")[number]

    def value(self, expression: s.Expression) -> str:
        match expression:
            case s.Binary(op, left, right, flag):
                flags = f" overflow<{flag}>" if flag else ""
                operands = f"{self.value(left)}, {self.value(right)}"
                return self.define(f"arith.{op} {operands}{flags} : {self.scalar}")
            case s.Select(condition, then, otherwise):
                operands = f"{self.truth(condition)}, {self.value(then)}, {self.value(otherwise)}"
                return self.define(f"arith.select {operands} : {self.scalar}")
            case str():
                return self.names[expression]
            case int():
                return self.once(f"arith.constant {expression} : {self.scalar}")
        return self.once(f"ub.poison : {self.scalar}")

    def truth(self, expression: s.Expression) -> str:
        value = self.value(expression)
        if self.pair.width == 1:
            return value
        return self.define(f"arith.trunci {value} : {self.scalar} to i1")

    def index(self, index: s.Index) -> str:
        if isinstance(index, int):
            return self.once(f"arith.constant {index} : index")
        if isinstance(index, str):
            type = "i2" if index == s.DYNAMIC else self.scalar
            return self.once(f"arith.index_castui {self.names[index]} : {type} to index")
        if index.mirrored:
            return self.once(
                f"arith.subi {self.index(self.pair.size - 1)}, {self.names['i']} : index"
            )
        return self.names["i"]

    def buffer(self, name: str) -> str:
        if name in s.GLOBALS:
            return self.once(f"memref.get_global @{name} : {self.memref}")
        return self.names[name]

    def load(self, name: str, index: str) -> str:
        if name == s.TENSOR:
            return self.define(f"tensor.extract %{name}[{index}] : {self.tensor}")
        return self.define(f"memref.load {self.buffer(name)}[{index}] : {self.memref}")

    def block(self, block: s.Block) -> None:
        for statement in block:
            self.statement(statement)

    def statement(self, statement: s.Statement) -> None:
        names, memref = self.names, self.memref
        match statement:
            case s.Let(name, value):
                names[name] = self.value(value)
            case s.Load(name, buffer, index):
                names[name] = self.load(buffer, self.index(index))
            case s.Store(value, buffer, index):
                place = f"{self.buffer(buffer)}[{self.index(index)}]"
                self.emit(f"memref.store {self.value(value)}, {place} : {memref}")
            case s.Allocate(name, value):
                filling, names[name] = self.value(value), self.define(f"memref.alloc() : {memref}")
                self.emit(
                    f"linalg.fill ins({filling} : {self.scalar}) outs({names[name]} : {memref})"
                )
            case s.Clone(name, buffer):
                original, names[name] = (
                    self.buffer(buffer),
                    self.define(f"memref.alloc() : {memref}"),
                )
                self.emit(f"memref.copy {original}, {names[name]} : {memref} to {memref}")
            case s.Free(buffer):
                self.emit(f"memref.dealloc {self.buffer(buffer)} : {memref}")
            case s.If(condition, body):
                with self.region(f"scf.if {self.truth(condition)}"):
                    self.block(body)
            case s.Loop(kind, trips, body):
                with self.loop(kind, trips):
                    self.block(body)
            case s.Pick():
                self.pick(statement)
            case s.Either():
                self.either(statement)
            case s.Map():
                self.map(statement)
            case s.Call():
                self.call(statement)
            case s.Fold():
                results = self.fold(statement)
                for accumulator, result in zip(statement.accumulators, results, strict=True):
                    self.names[accumulator.name] = result

    def pick(self, pick: s.Pick) -> None:
        first, second, result = (
            self.buffer(pick.buffer),
            self.buffer(pick.other_buffer),
            self.fresh(),
        )
        with self.region(f"{result} = scf.if {self.truth(pick.condition)} -> ({self.memref})"):
            self.emit(f"scf.yield {first} : {self.memref}")
        with self.region("else"):
            self.emit(f"scf.yield {second} : {self.memref}")
        self.names[pick.name] = result

    def either(self, either: s.Either) -> None:
        type, result, shared = f"tensor<1x{self.scalar}>", self.fresh(), self.fresh()
        slices = [
            self.define(f"tensor.from_elements {self.value(each)} : {type}")
            for each in (either.first, either.second)
        ]
        header = f"scf.forall ({self.fresh()}) in (1) shared_outs({shared} = {slices[0]})"
        with self.region(f"{result} = {header} -> ({type})"), self.region("scf.forall.in_parallel"):
            for each in slices:
                place = f"{shared}[0] [1] [1] : {type} into {type}"
                self.emit(f"tensor.parallel_insert_slice {each} into {place}")
        self.names[either.name] = self.define(f"tensor.extract {result}[{self.index(0)}] : {type}")

    def call(self, call: s.Call) -> None:
        operand = self.buffer(call.buffer) if call.buffer else ""
        if call.callee.takes == "scalar":
            operand = self.value(call.value)
        op = f"func.call @{call.callee.name}({operand}) : {self.type_of(call.callee)}"
        if call.callee.gives:
            self.names[call.name] = self.define(op)
        else:
            self.emit(op)

    @contextmanager
    def loop(
        self, kind: str, trips: int | str, before: str = "", after: str = ""
    ) -> Iterator[None]:
        counter, end = self.fresh(), self.index(trips)
        if kind == "forall":
            header = f"scf.forall ({counter}) in ({trips if isinstance(trips, int) else end})"
        elif kind == "parallel":
            header = (
                f"scf.parallel ({counter}) = ({self.index(0)}) to ({end}) step ({self.index(1)})"
            )
        else:
            header = f"scf.for {counter} = {self.index(0)} to {end} step {self.index(1)}"
        with self.region(before + header + after):
            if kind == "backwards":
                last = self.define(f"arith.subi {end}, {self.index(1)} : index")
                counter = self.define(f"arith.subi {last}, {counter} : index")
            self.names["i"] = counter
            yield

    def typed(self, values: Sequence[str], type: str) -> str:
        return f"{', '.join(values)} : {', '.join([type] * len(values))}"

    def parameters(self, names: Sequence[str]) -> str:
        return ", ".join(f"{name}: {self.scalar}" for name in names)

    def step(self, step: s.Expression, accumulator: str, element: str) -> str:
        self.names |= {"acc": accumulator, "element": element}
        return self.value(step)

    def map(self, map: s.Map) -> None:
        read = f"affine_map<(d0) -> ({self.pair.size - 1} - d0)>" if map.index.mirrored else _ALONG
        element, old = self.fresh(), self.fresh()
        with self.region(
            f'linalg.generic {{indexing_maps = [{read}, {_ALONG}], iterator_types = ["parallel"]}} '
            f"ins({self.buffer(map.other_buffer)} : {self.memref}) "
            f"outs({self.buffer(map.buffer)} : {self.memref})"
        ):
            self.emit(f"^bb0({self.parameters([element, old])}):")
            self.emit(f"linalg.yield {self.step(map.value, old, element)} : {self.scalar}")

    def fold(self, fold: s.Fold) -> list[str]:
        initials = [self.value(each.initial) for each in fold.accumulators]
        results, carried = ([self.fresh() for _ in initials] for _ in range(2))
        if fold.kind in s.STRUCTURED:
            return self.structured_fold(fold, initials, results, carried)
        before, types = f"{', '.join(results)} = ", ", ".join([self.scalar] * len(results))
        if fold.kind == "tree":
            after = f" init ({', '.join(initials)}) -> ({types})"
            with self.loop("parallel", fold.count, before, after):
                element = self.load(fold.buffer, self.names["i"])
                opening = f"scf.reduce({self.typed([element] * len(results), self.scalar)})"
                for each, left in zip(fold.accumulators, carried, strict=True):
                    with self.region(opening):
                        self.emit(f"^bb0({self.parameters([left, right := self.fresh()])}):")
                        combined = self.step(each.step, left, right)
                        self.emit(f"scf.reduce.return {combined} : {self.scalar}")
                    opening = ","
            return results
        bindings = ", ".join(f"{a} = {b}" for a, b in zip(carried, initials, strict=True))
        with self.loop(fold.kind, fold.count, before, f" iter_args({bindings}) -> ({types})"):
            element = self.load(fold.buffer, self.names["i"])
            self.emit(f"scf.yield {self.steps(fold, carried, [element] * len(carried))}")
        return results

    def steps(self, fold: s.Fold, carried: list[str], elements: list[str]) -> str:
        operands = zip(fold.accumulators, carried, elements, strict=True)
        return self.typed([self.step(each.step, *rest) for each, *rest in operands], self.scalar)

    def structured_fold(
        self, fold: s.Fold, initials: list[str], results: list[str], carried: list[str]
    ) -> list[str]:
        on_tensors = fold.buffer == s.TENSOR
        cell = f"{'tensor' if on_tensors else 'memref'}<{self.scalar}>"
        if on_tensors:
            outputs = [self.define(f"tensor.from_elements {each} : {cell}") for each in initials]
        else:
            outputs = [self.define(f"memref.alloca() : {cell}") for _ in initials]
            for initial, output in zip(initials, outputs, strict=True):
                self.emit(f"memref.store {initial}, {output}[] : {cell}")
        elements = [self.fresh() for _ in initials]
        inputs = [self.buffer(fold.buffer)] * len(elements)
        operands = f"ins({self.typed(inputs, self.tensor if on_tensors else self.memref)}) "
        operands += f"outs({self.typed(outputs, cell)})"
        parameters, closing = self.parameters(elements + carried), "}"
        if fold.kind == "reduce":
            header = f"linalg.reduce {operands} dimensions = [0] ({parameters})"
        else:
            maps = ", ".join([_ALONG] * len(inputs) + ["affine_map<(d0) -> ()>"] * len(outputs))
            traits = f'indexing_maps = [{maps}], iterator_types = ["reduction"]'
            header = f"linalg.generic {{{traits}}} {operands}"
            closing += f" -> ({', '.join([cell] * len(outputs))})" * on_tensors
        with self.region(f"{', '.join(results)} = " * on_tensors + header, closing):
            if fold.kind == "generic":
                self.emit(f"^bb0({parameters}):")
            self.emit(f"linalg.yield {self.steps(fold, carried, elements)}")
        if on_tensors:
            return [self.define(f"tensor.extract {each}[] : {cell}") for each in results]
        return [self.define(f"memref.load {each}[] : {cell}") for each in outputs]
