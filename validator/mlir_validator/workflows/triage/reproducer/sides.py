"""The source or the target, made ready to share a file with the other."""

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

from mlir_encodings.errors import Unsupported
from mlir_encodings.ir import (
    AffineMap,
    FunctionType,
    MemRefType,
    Op,
    ScalarType,
    TensorType,
    Value,
    VectorType,
)
from mlir_encodings.ir.symbols import definitions, name_of
from mlir_encodings.machine.inputs import Inputs, Special
from mlir_encodings.terms.elements import UNSPECIFIED
from mlir_encodings.values.typing_rules import scalar_type
from mlir_validator.syntax import Program, Text, read_program
from mlir_validator.syntax.grammar.brackets import STRING
from mlir_validator.system.processes import run_process
from mlir_validator.workflows.triage.brackets import Change, changed
from mlir_validator.workflows.triage.layout import Layout, symbol, tidy
from mlir_validator.workflows.triage.literals import splat
from mlir_validator.workflows.triage.reproducer.checks import Check
from mlir_validator.workflows.triage.reproducer.code import SOURCE_FAULT, WRONG, Code

_FRESH = ("tensor.empty", "memref.alloc", "memref.alloca", "bufferization.alloc_tensor")
_SYMBOL = re.compile(rf"sym_name = ({STRING})|@({STRING}|[\w$.]+)(::(?=@))?|{STRING}")
_SECONDS = 60.0
_STOP = "@stop.at.fault"
_DECLARED_STOP = f"func.func private {_STOP}()\n"
_STOP_BODY = """{
  %status = arith.constant 1 : i32
  llvm.call @exit(%status) : (i32) -> ()
  return
}
"""


@dataclass(frozen=True)
class Watch:
    """What the reproducer looks out for."""

    check_of: Callable[[Op], Check | None] = lambda _: None
    stops: bool = False
    zeroes_poison: bool = False


def is_poison(op: Op) -> bool:
    return op.name == "ub.poison" and isinstance(op.results[0].type, ScalarType | VectorType)


class Side:
    def __init__(self, name: str, program: Program, function: Op, optimiser: str | None) -> None:
        self.name, self.program, self._optimiser = name, program, optimiser
        self.callee = self.symbol(function)
        self.type = function.attribute("function_type", FunctionType)

    def symbol(self, op: Op) -> str:
        return symbol(f"{self.name}_{name_of(op)}")

    def text(self, watch: Watch, inputs: Inputs, shielded: bool) -> str:
        """Its functions under names of their own, with a check before each op that has one."""
        program = self.program
        layout = Layout(program)
        hidden = any(watch.check_of(op) and op not in layout.spans for op in program.module.walk())
        if hidden and self._optimiser:
            program = read_program(self._printed(program.text, "--mlir-print-op-generic"))
            layout = Layout(program)
        changes: list[Change] = []
        helpers: list[str] = []
        for ordinal, (op, original) in enumerate(
            zip(program.module.walk(), self.program.module.walk(), strict=False)
        ):
            if op not in layout.spans:
                continue
            parent = layout.parents[op][0]
            if (check := watch.check_of(op)) and parent.name != "vector.mask":
                name = f"check_line_{original.location.line}_{len(helpers)}"
                helpers.append(self._checker(name, original, check, watch.stops))
                signature = FunctionType(tuple(value.type for value in op.operands), ())
                call = f"func.call @{name}({', '.join(v.name for v in op.operands)}) : {signature}"
                place = parent if parent.name == "scf.forall.in_parallel" else op
                changes.append(layout.before(place, call))
            if op.name in _FRESH:
                changes += _filled(layout, op, inputs, f"{UNSPECIFIED} {self.name} {ordinal}")
            if watch.zeroes_poison and is_poison(op):
                [value] = op.results
                changes.append((layout.spans[op], f"{value.name} = {splat(value.type, 0)}"))
            if shielded and op.name == "affine.apply":
                changes.append(_spelled_out(layout, op, ordinal))
            if shielded and op.name.startswith("vector.") and parent.name != "vector.mask":
                changes += _hidden_from_folders(layout, op, ordinal, helpers)
            if op.name == "bufferization.to_tensor" and "restrict" not in op.attributes:
                start, end = layout.spans[op]
                changes.append(((start, end), layout.text(op).replace(" :", " restrict :", 1)))
        members = [layout.spans.get(op) for _, op in definitions(program.module)]
        if None in members:
            raise Unsupported("the program's text could not be taken apart")
        content = _only(layout, changes, helpers)
        if program is not self.program and not shielded:
            content = self._printed(Text(self.name, content + _DECLARED_STOP)).content
        content = tidy(Text(self.name, content)).content.replace(_DECLARED_STOP, "")
        # Added after the renaming, which would take libc's @exit for one of the program's.
        stop = f"func.func @{self.name}_{_STOP[1:]}() {_STOP_BODY}" if _STOP in content else ""
        return _SYMBOL.sub(self._renamed, content) + stop

    def _renamed(self, found: re.Match[str]) -> str:
        name = found[1] or found[2]
        if found[3] or not name:
            return "" if found[3] else found[0]
        new = f'"{self.name}_{name[1:]}' if name[0] == '"' else f"{self.name}_{name}"
        return f"sym_name = {new}" if found[1] else f"@{new}"

    def _printed(self, text: Text, *flags: str) -> Text:
        assert self._optimiser
        finished = run_process([self._optimiser, *flags], text.content, _SECONDS)
        if finished.returncode:
            raise Unsupported(f"mlir-opt cannot read the {self.name}: {finished.stderr[:300]}")
        return Text(text.name, finished.stdout)

    def _checker(self, name: str, op: Op, check: Check, stops: bool) -> str:
        code = Code()
        operands = [Value(f"%operand{n}", value.type) for n, value in enumerate(op.operands)]
        start = WRONG if self.name == "target" else SOURCE_FAULT
        for condition, message in check(code, op, operands):
            with code.region(f"scf.if {condition.name}"):
                code.say(
                    f"{start}{op.name} on line {op.location.line} of the {self.name} ", *message
                )
                if stops:
                    code.add(f"func.call {_STOP}() : () -> ()")
        return code.function(f"@{name}", operands)


def _only(layout: Layout, changes: list[Change], helpers: list[str]) -> str:
    """The changed functions and globals, out of their modules, and the aliases before them."""
    spans = [layout.spans[op] for _, op in definitions(layout.module)]
    aliases = re.findall(r"^[#!].*", layout.content[: spans[0][0]], re.MULTILINE)
    members = []
    for (_, op), (start, end) in zip(definitions(layout.module), spans, strict=True):
        inside = [((a - start, b - start), new) for (a, b), new in changes if start <= a < end]
        members.append(textwrap.dedent(layout.indent(op) + changed(layout.text(op), inside)))
    return "\n".join([*aliases, *members, *helpers, ""])


def _filled(layout: Layout, op: Op, inputs: Inputs, name: str) -> list[Change]:
    """Gives a fresh allocation the value that the witness needs it to hold."""
    contents = inputs.contents.get(inputs.aliases.get(name, name))
    cells = [*contents.entries.values(), contents.fill] if contents else []
    number = next((cell for cell in cells if not isinstance(cell, Special)), None)
    value, (_, end) = op.results[0], layout.spans[op]
    if number is None or not isinstance(value.type, TensorType | MemRefType):
        return []
    code = Code(f"fresh{end}_")
    constant = code.constant(number, scalar_type(value.type))
    fill = f"linalg.fill ins({constant.name} : {constant.type}) outs({value.name} : {value.type})"
    renames = []
    if isinstance(value.type, TensorType):
        filled = code.let(f"{fill} -> {value.type}", value.type)
        renames = layout.renamed(value, filled.name, layout.after(op))
    else:
        code.add(fill)
    lines = "".join(f"\n{layout.indent(op)}{line.strip()}" for line in code.lines)
    return [((end, end), lines), *renames]


def _hidden_from_folders(layout: Layout, op: Op, ordinal: int, helpers: list[str]) -> list[Change]:
    if len(op.results) != 1 or not isinstance(type := op.results[0].type, VectorType):
        return []
    name, end = f"same{ordinal}", layout.spans[op][1]
    helpers.append(f"func.func @{name}(%v: {type}) -> {type} {{\n  return %v : {type}\n}}")
    call = f"%{name} = func.call @{name}({op.results[0].name}) : ({type}) -> {type}"
    renames = layout.renamed(op.results[0], f"%{name}", layout.after(op))
    return [((end, end), f"\n{layout.indent(op)}{call}"), *renames]


def _spelled_out(layout: Layout, op: Op, ordinal: int) -> Change:
    code, map = Code(f"term{ordinal}_"), op.attribute("map", AffineMap)
    result = code.affine(map.results[0], op.operands, op.operands[map.dims :])
    zero = code.constant(0)
    code.add(f"{op.results[0].name} = arith.addi {result.name}, {zero.name} : index")
    return layout.spans[op], f"\n{layout.indent(op)}".join(line.strip() for line in code.lines)
