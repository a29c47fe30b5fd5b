"""The source or the target, made ready to share a file with the other."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from mlir_encodings.ir import (
    AffineMap,
    Attribute,
    ComplexType,
    FloatType,
    FunctionType,
    MemRefType,
    Op,
    ScalarType,
    SymbolRef,
    TensorType,
    Value,
    VectorType,
)
from mlir_encodings.ir.rewriting import Edit, mapped, with_attributes
from mlir_encodings.ir.symbols import definitions, is_declaration, name_of
from mlir_encodings.ir.traits import Poison, Terminator
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine.inputs import Inputs, Special
from mlir_encodings.terms.elements import UNSPECIFIED
from mlir_validator.syntax.printer import attribute_text, print_op
from mlir_validator.workflows.triage.reproducer.checks import Check
from mlir_validator.workflows.triage.reproducer.code import SOURCE_FAULT, WRONG, Code
from mlir_validator.workflows.triage.reproducer.constants import constant

_ALLOCATORS = ("aligned_alloc", "free", "malloc")
_FRESH = ("tensor.empty", "memref.alloc", "memref.alloca", "bufferization.alloc_tensor")
_Body = Callable[[Code, Sequence[Value]], Sequence[Value] | None]


@dataclass(frozen=True)
class Watch:
    """What the reproducer looks out for."""

    check_of: Callable[[Op], Check | None] = lambda _: None
    stops: bool = False
    zeroes_poison: bool = False


def is_poison(op: Op) -> bool:
    return op.has(Poison) and isinstance(op.results[0].type, ScalarType | VectorType)


def is_of_libc(op: Op) -> bool:
    """Whether it declares an allocator, as lowering does."""
    return op.name == "llvm.func" and is_declaration(op) and name_of(op) in _ALLOCATORS


class Side:
    def __init__(self, name: str, module: Op, function: Op) -> None:
        self.name, self.module = name, module
        self._of_libc = {name_of(op) for _, op in definitions(module) if is_of_libc(op)}
        self.callee = self.symbol(function)
        self.type = function.attribute("function_type", FunctionType)
        self._helpers: list[str] = []

    def symbol(self, op: Op) -> str:
        return attribute_text(self._renamed(SymbolRef((name_of(op),))))

    def _renamed(self, attribute: Attribute) -> Attribute:
        if not isinstance(attribute, SymbolRef) or attribute.path[-1] in self._of_libc:
            return attribute
        return SymbolRef((f"{self.name}_{attribute.path[-1]}",))

    def text(self, watch: Watch, inputs: Inputs, shielded: bool) -> str:
        """Its functions under names of their own, with a check before each op that has one."""
        ops: dict[Op, list[Op]] = {}
        masked = {x for op in self.module.walk() if op.name == "vector.mask" for x in op.body().ops}
        for ordinal, original in enumerate(self.module.walk()):
            new = {name: mapped(x, self._renamed) for name, x in original.attributes.items()}
            if name_of(original) and not is_of_libc(original):
                new["sym_name"] = f"{self.name}_{name_of(original)}"
            if original.name == "bufferization.to_tensor":
                new["restrict"] = True
            op = with_attributes(original, new)
            if op.name in _FRESH:
                ops[original] = self._filled(op, inputs, f"{UNSPECIFIED} {self.name} {ordinal}")
            elif watch.zeroes_poison and is_poison(op):
                ops[original] = [constant(op.results[0], 0)]
            else:
                ops[original] = self._shielded(op) if shielded and original not in masked else [op]
            # The terminators inside a terminator all run at once, and nothing may stand among them.
            checked = [original] * (not op.has(Terminator))
            if op.name == "scf.forall.in_parallel":
                checked = op.body().ops
            for each in checked:
                if each not in masked and (check := watch.check_of(each)):
                    ops[original].insert(0, self._check(each, check, watch.stops))
        members = definitions(Edit(ops).applied_to(self.module))
        return "\n".join(
            [*(print_op(op, name_locations=True) for _, op in members), *self._helpers]
        )

    def _call(
        self, stem: str, operands: Sequence[Value], results: Sequence[Value], body: _Body
    ) -> Op:
        """A call of a new function, whose code `body` writes."""
        code, name = Code(), f"{self.name}.{stem}.{len(self._helpers)}"
        arguments = [Value(f"%operand{n}", value.type) for n, value in enumerate(operands)]
        self._helpers.append(code.function(f"@{name}", arguments, body(code, arguments) or ()))
        return Op("func.call", tuple(operands), tuple(results), {"callee": SymbolRef((name,))})

    def _passed_through(self, op: Op, stem: str, body: _Body) -> list[Op]:
        raw = Value("%raw", op.results[0].type)
        return [replace(op, results=(raw,)), self._call(stem, [raw], op.results, body)]

    def _check(self, op: Op, check: Check, stops: bool) -> Op:
        start = WRONG if self.name == "target" else SOURCE_FAULT
        place = f"{start}{op.name} on line {op.location.line} of the {self.name} "

        def body(code: Code, operands: Sequence[Value]) -> None:
            for condition, message in check(code, op, operands):
                with code.region(f"scf.if {condition.name}"):
                    code.say(place, *message)
                    if stops:
                        code.add("llvm.call @abort() : () -> ()")

        return self._call(f"check_line_{op.location.line}", op.operands, (), body)

    def _filled(self, op: Op, inputs: Inputs, name: str) -> list[Op]:
        """Gives a fresh allocation the value that the witness needs it to hold."""
        contents = inputs.contents.get(inputs.aliases.get(name, name))
        cells = [*contents.entries.values(), contents.fill] if contents else []
        number = next((cell for cell in cells if not isinstance(cell, Special)), None)
        if number is None or not isinstance(op.results[0].type, TensorType | MemRefType):
            return [op]
        return self._passed_through(op, "fill", lambda code, raw: [code.fill(raw[0], number)])

    def _shielded(self, op: Op) -> list[Op]:
        """The op, out of the reach of MLIR's simplifications."""
        if op.name == "affine.apply":
            map = op.attribute("map", AffineMap)

            def spelled(code: Code, operands: Sequence[Value]) -> list[Value]:
                return [code.affine(map.results[0], operands, operands[map.dims :])]

            return [self._call("affine", op.operands, op.results, spelled)]
        gives = [type(result.type) for result in op.results]
        if gives in ([FloatType], [ComplexType]) or (
            gives == [VectorType] and op.name.startswith("vector.")
        ):
            return self._passed_through(op, "same", lambda code, raw: raw)
        return [op]
