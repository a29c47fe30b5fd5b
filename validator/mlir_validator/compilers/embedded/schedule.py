"""Reading the few transform ops that the embedded compiler carries out. Others are refused."""

import re

from mlir_encodings.errors import InvalidInput, Location
from mlir_encodings.ir import Block, Op
from mlir_validator.syntax import Text
from mlir_validator.syntax.dialects.func import function_form
from mlir_validator.syntax.dialects.registry import Form
from mlir_validator.syntax.dialects.templates import template
from mlir_validator.syntax.dialects.transform import ENTRY_POINT, SEQUENCE, sequence_starts
from mlir_validator.syntax.grammar.operations import Draft
from mlir_validator.syntax.grammar.parser import OpParser
from mlir_validator.syntax.source import Source

MATCH = "transform.structured.match"
TILE = "transform.structured.tile_using_for"
TILE_REDUCTION = "transform.structured.tile_reduction_using_for"
SPLIT_HANDLE = "transform.split_handle"
YIELD = "transform.yield"

_STEPS = {
    MATCH: "?( ops { ops=any } )? ?( interface { interface=word } )? "
    "?( attributes op_attrs=any )? ?( filter_result_type = filter_result_type=any )? "
    "?( filter_operand_types = filter_operand_types=any )? in %t",
    TILE: "%t tile_sizes tile_sizes=integers ?( interchange = interchange=integers )?",
    TILE_REDUCTION: "%t ?( reduction_dims = reduction_dims=integers )? "
    "by tile_sizes = tile_sizes=integers",
    SPLIT_HANDLE: "%t",
}
_FORMS: dict[str, Form] = {
    **{name: template(f"{text} {{}} : FUNCTION", "t") for name, text in _STEPS.items()},
    SEQUENCE: function_form,
    YIELD: template("", ""),
}
_ALIAS = re.compile(r"^[ \t]*+([!#][\w$]++)\s*+=", re.MULTILINE)
_ENTRY = re.compile(rf'{SEQUENCE}\s++(?:\w++\s*+)?@"?{ENTRY_POINT}"?\s*+\(')


def read_schedule(text: Text) -> Block:
    """The body of the entry point of the schedule that `text` holds."""
    source = Source(text)
    starts = sequence_starts(source.content)
    start = next((at for at in starts if _ENTRY.match(source.content, at)), None)
    if start is None:
        problem = f"the schedule has no '{SEQUENCE} @{ENTRY_POINT}' in custom form"
        raise InvalidInput(problem, Location(text.name))
    parser = _ScheduleParser(source.content, source.location, None)
    for alias in _ALIAS.finditer(source.content, 0, start):
        parser.position = alias.start(1)
        parser.define_alias()
    parser.position = start
    entry = parser.op()
    parser.check_definitions()
    if len(entry.body().arguments) != 1:
        raise entry.invalid("needs one argument")
    return entry.body()


class _ScheduleParser(OpParser):
    def unnamed_op(self) -> Op:
        location, word = self.locate(self.position), self.next_word()
        name = word if word.startswith("transform.") else f"transform.{word}"
        if name not in _FORMS:
            known = ", ".join(each.rpartition(".")[2] for each in _STEPS)
            what = f"'{name}'" if word else "anything but custom form"
            problem = f"{what} needs an mlir-opt. Without one, a schedule may use only {known}"
            raise InvalidInput(problem, location)
        self.accept(word)
        _FORMS[name](self, draft := Draft(name))
        refused = draft.attributes.keys() & {"filter_operand_types", *draft.discardable}
        if refused and name in _STEPS:
            raise InvalidInput(f"'{min(refused)}' on '{name}' needs an mlir-opt", location)
        return self.built(draft, location)

    def integer(self) -> int:
        if self.sees(("%", "[")):
            raise self.invalid("sizes that are handles or scalable need an mlir-opt")
        return super().integer()
