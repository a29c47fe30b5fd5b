"""The reader and the compilers take the same parts of a text for its schedule."""

import pytest

from mlir_validator.syntax.dialects.transform import has_schedule, only_schedule, without_schedule

HANDLE = "!transform.any_op"
MARKED = "module attributes {transform.with_named_sequence}"
FUNCTION = "func.func @f(%x: i8) -> i8 { return %x : i8 }"
NAMED = f"""transform.named_sequence @a(%a: {HANDLE} {{transform.readonly}}) -> {HANDLE}
    attributes {{b = "}}"}} {{ // }}
  %b = transform.structured.match ops{{["func.func"]}} in %a : ({HANDLE}) -> {HANDLE}
  transform.yield %b : {HANDLE} }}"""
GENERIC = f""""transform.named_sequence"()
  <{{function_type = ({HANDLE}) -> (), sym_name = "a"}}> ({{
  ^bb0(%a: {HANDLE}): "transform.yield"() : () -> () }}) {{b}} : () -> ()"""
DECLARED = 'transform.named_sequence private @declared(!transform.op<"a">)'
UNNAMED = f"transform.sequence failures(propagate) {{ ^bb0(%a: {HANDLE}): }}"
SCHEDULES = {
    "named": NAMED,
    "generic": GENERIC,
    "declared": DECLARED,
    "unnamed": UNNAMED,
    "empty": f"transform.named_sequence @a(%a: {HANDLE}) {{ }}",
    "located": f'{NAMED} loc("a":1:2)',
    "with patterns": f"transform.with_pdl_patterns {{ ^bb0(%r: {HANDLE}): {UNNAMED} }}",
    "in a marked module": f"{MARKED} {{ {DECLARED} {NAMED} }}",
    "in an unmarked module": f"module @m attributes {{a = {{b}}}} {{ {NAMED} }}",
    "in a generic module": f'"builtin.module"() ({{ {GENERIC} }}) {{a}} : () -> ()',
}


def places(module):
    return [(op.name, op.location.line, op.location.column) for op in module.walk()][1:]


@pytest.mark.parametrize("schedule", SCHEDULES.values(), ids=SCHEDULES)
def test_a_schedule_is_left_out_and_the_ops_after_it_keep_their_places(read, schedule):
    text = f"{schedule} {FUNCTION}"
    line, column = text.count("\n") + 1, len(schedule.split("\n")[-1]) + 2
    assert places(read(text)) == [
        ("func.func", line, column),
        ("func.return", line, column + FUNCTION.index("return")),
    ]
    assert without_schedule(text, keep_lines=False).strip() == FUNCTION
    assert has_schedule(text) == has_schedule(only_schedule(text)) == ("named_seq" in schedule)


@pytest.mark.parametrize(
    ("payload", "name"),
    [
        (FUNCTION, "func.func"),
        ('"func.func"() <{sym_name = "g", sym_visibility = "private", function_type = () -> ()}> '
         "({}) : () -> ()", "func.func"),
        ("memref.global @g : memref<i8>", "memref.global"),
        ("%c = arith.constant 1 : i8", "arith.constant"),
    ],
)  # fmt: skip
def test_a_module_that_holds_anything_else_loses_only_its_schedule(read, payload, name):
    for body in f"{DECLARED}\n{payload}", f"{payload}\n{NAMED}":
        assert places(read(f"{MARKED} {{ {body} }}"))[0][0] == name


def test_an_alias_after_a_declaration_stays():
    assert without_schedule(f"{DECLARED}\n!t = i8", keep_lines=False).strip() == "!t = i8"


def test_a_mention_is_no_schedule():
    text = """// transform.named_sequence @a() {}
    "x"() {s = "transform.named_sequence @a() {}", transform.named_sequence} : () -> ()
    func.func private @transform.named_sequence()"""
    assert not has_schedule(text)
    assert without_schedule(text, keep_lines=False) == text


def test_a_schedule_that_is_not_closed_is_left_for_the_compiler_to_refuse():
    assert has_schedule(NAMED[:-1])
    assert without_schedule(NAMED[:-1], keep_lines=True) == NAMED[:-1]
