"""An edit gives a well-formed copy, and means what it says."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from mlir_encodings.ir import IntegerType, Value
from mlir_encodings.ir.rewriting import Edit, left_unused, mapped, with_attributes, with_signature
from mlir_encodings.ir.symbols import members
from mlir_validator.syntax.printer import print_op
from support.reading import read_without_mlir, structure
from support.running import execute

PROPERTY = settings(max_examples=25, deadline=None, derandomize=True)
I8, I16 = IntegerType(8), IntegerType(16)


def read(text):
    return read_without_mlir(text)[0].module


@st.composite
def modules(draw):
    """A function of arithmetic, in loops up to two deep."""
    count = iter(range(1000))

    def block(visible, depth):
        lines = []
        for _ in range(draw(st.integers(1, 4))):
            name = f"%v{next(count)}"
            a, b = (draw(st.sampled_from(visible)) for _ in range(2))
            if depth and draw(st.booleans()):
                body, last = block([*visible, f"{name}c"], depth - 1)
                header = f"affine.for {name}i = 0 to 2 iter_args({name}c = {a}) -> i8"
                lines += [f"{name} = {header} {{", *body, f"affine.yield {last} : i8 }}"]
            else:
                op = draw(st.sampled_from(["addi", "muli", "subi"]))
                lines.append(f"{name} = arith.{op} {a}, {b} : i8")
            visible = [*visible, name]
        return lines, draw(st.sampled_from(visible))

    lines, last = block(["%x", "%y"], 2)
    header = "func.func @f(%x: i8, %y: i8) -> i8 {"
    return read("\n".join([header, *lines, f"return {last} : i8 }}"]))


def result(module, x=3, y=-7):
    return execute(print_op(module), x, y).results


def parts(module):
    blocks = [block for op in module.walk() for region in op.regions for block in region]
    values = [value for op in module.walk() for value in (*op.operands, *op.results)]
    return {*module.walk(), *blocks, *values}


def computing(module):
    return [op for op in module.walk() if op.results]


@PROPERTY
@given(modules())
def test_an_empty_edit_is_a_copy_that_shares_nothing(module):
    copy = Edit().applied_to(module)
    assert structure(copy) == structure(module)
    assert not parts(copy) & parts(module)


@PROPERTY
@given(modules(), st.data())
def test_ops_that_are_inserted_and_bypassed_again_leave_the_program_as_it_was(module, data):
    before = print_op(module)
    chosen = data.draw(st.sets(st.sampled_from(computing(module)), min_size=1))
    inner = {op: Value("%inner", I8) for op in chosen}
    same = {
        op: replace(op, name="arith.ori", operands=(value, value), attributes={}, regions=())
        for op, value in inner.items()
    }
    longer = Edit({op: [replace(op, results=(inner[op],)), same[op]] for op in chosen})
    longer = longer.applied_to(module)
    assert len(computing(longer)) == len(computing(module)) + len(chosen)
    assert result(longer) == result(module)
    added = [op for op in longer.walk() if op.name == "arith.ori"]
    again = Edit(dict.fromkeys(added, ()), {op.results[0]: op.operands[0] for op in added})
    assert structure(again.applied_to(longer)) == structure(module)
    assert print_op(module) == before


@PROPERTY
@given(modules(), st.data())
def test_a_replaced_value_has_no_use_left_and_only_dead_ops_go(module, data):
    [function] = members(module)
    op, x = data.draw(st.sampled_from(computing(module))), function.body().arguments[0]
    dead = left_unused(function, [op], [x])
    bypassed = Edit({op: ()}, {op.results[0]: x}).applied_to(module)
    cleaned = Edit(dict.fromkeys([op, *dead], ()), {op.results[0]: x}).applied_to(module)
    assert op.results[0].name + " " not in print_op(bypassed).replace(",", " ").replace(")", " ")
    assert result(cleaned) == result(bypassed)
    used = [{x.name for each in m.walk() for x in each.operands} for m in (module, cleaned)]
    assert not {each.results[0].name for each in computing(cleaned)} & (used[0] - used[1])


@PROPERTY
@given(modules())
def test_wider_types_keep_the_low_bits(module):
    def wider(attribute):
        return mapped(attribute, lambda part: I16 if part == I8 else part)

    ops = {
        op: [with_attributes(op, {name: wider(x) for name, x in op.attributes.items()})]
        for op in module.walk()
    }
    wide = Edit(ops, types=wider).applied_to(module)
    assert "i8" not in print_op(wide)
    assert result(wide)[0] % 256 == result(module)[0] % 256


def test_a_new_signature_keeps_the_attributes_of_what_stays():
    module = read("""func.func @f(%a: i8 {x.a}, %b: i16 {x.b}) -> (i8 {x.r}) { return %a : i8 }""")
    [function] = members(module)
    b = function.body().arguments[1]
    edited = Edit({function: [with_signature(function, [b], [b])]}).applied_to(module)
    expected = read("func.func @f(%b: i16 {x.b}) -> i16 { return %b : i16 }")
    assert print_op(edited) == print_op(expected)


def test_branches_follow_their_blocks():
    module = read("""func.func @f(%x: i8, %y: i8) -> i8 { cf.br ^b
      ^a: return %late : i8
      ^b: %late = arith.subi %x, %y : i8  cf.br ^a }""")
    assert result(Edit().applied_to(module)) == [10]
