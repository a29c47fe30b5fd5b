"""Two ops without a model are taken for one only if nothing tells them apart."""

import pytest

from mlir_validator import validate
from mlir_validator.syntax import Text
from mlir_validator.syntax.printer import print_op
from mlir_validator.syntax.programs import read_programs
from support.needs import need_tool

ATTRIBUTES = [
    ("array<i32: 1>", "array<i8: 1>"),
    ("array<i32>", "[]"),
    ("array<f32: 1.0>", "[1.0 : f32]"),
    ("array<i1: true>", "[true]"),
    ("unit", "true"),
    ("[unit]", "[true]"),
    ("{k}", "{k = true}"),
    ('"a" : i32', '"a"'),
    ("#foo.a<1> : i32", "#foo.a<1> : i64"),
    ("#foo.a<b>", "#foo<a b>"),
    ("#foo.a<>", "#foo.a"),
    ("#foo.a<#one>", "#foo.a<#two>"),
    ("tensor<4xf32, 1 : i32>", "tensor<4xf32, 1 : i64>"),
    ('tuple<tensor<4xf32, "1">>', "tuple<tensor<4xf32, 1>>"),
]
HARMLESS = "%unused = arith.constant 7 : i7\n  return"


def verdicts(source, target):
    need_tool("mlir-opt-22")
    return [each.verdict for each in validate(source, target).functions]


def holding(name, attributes):
    return "#one = 1\n#two = 2\n" + "".join(
        f'func.func @f{at}() {{\n  "{name}"() {{a = {each}}} : () -> ()\n  return\n}}\n'
        for at, each in enumerate(attributes)
    )


@pytest.mark.parametrize(
    ("name", "verdict"), [("foo.op", "unsupported"), ("test.op", "counterexample")]
)
def test_attributes_differ_as_they_do_in_mlir(name, verdict):
    source, target = (holding(name, side) for side in zip(*ATTRIBUTES, strict=True))
    assert verdicts(source, target) == [verdict] * len(ATTRIBUTES)
    assert verdicts(source, source.replace("return", HARMLESS)) == ["proved"] * len(ATTRIBUTES)


def test_the_printer_keeps_them_apart():
    source = holding("foo.op", [each for each, _ in ATTRIBUTES] + ["true", "[1]", "#foo<a b>"])
    [program] = read_programs([Text("source", source)], None)
    assert set(verdicts(source, print_op(program.module))) == {"proved"}


def function(body, top="", header="@f(%c: i1, %v: i32)"):
    return f"{top}\nfunc.func {header} {{\n  {body}\n  return\n}}\n"


def naming(attribute, top):
    return function(f'"foo.op"() {{a = {attribute}}} : () -> ()', top)


GLOBAL = 'memref.global "private" constant @g : memref<i32> = dense<CHANGE>'
PAD = "\n".join(f"%p{at + 1} = arith.addi %p{at}, %v : i32" for at in range(120))
FREED = """%p0 = arith.muli %v, %v : i32
  %a = memref.alloc() : memref<i32>
  scf.if %c { memref.dealloc %a : memref<i32> }
  USE
  %one = arith.constant 1 : i32
  %other = arith.constant CHANGE : i32
  %r = arith.select %c, %other, %one : i32
  vector.print %r : i32"""
ALLOCA = '"foo.alloca"() : () -> memref<i32>'
USE = '\n  "foo.use"(%p) : (memref<i32>) -> ()'
TRANSFER = """%z = arith.constant 0 : index
  %n = arith.constant 1 : index
  %t = memref.alloca() : memref<2xi32>
  %a = memref.alloca() : memref<1xf32>
  %b = memref.alloca() : memref<1xf32, 1>
  memref.dma_start %a[%z], %b[%z], %n, %t[%z] : memref<1xf32>, memref<1xf32, 1>, memref<2xi32>
  memref.store %v, %t[CHANGE] : memref<2xi32>
  memref.dma_wait %t[%z], %n : memref<2xi32>"""
CHANGES = {
    "an alias in a type": (
        function('%r = "foo.op"() : () -> !foo.box<!e>', "!e = CHANGE"), "i32", "f32"
    ),
    "a result's encoding": (
        function('%r = "foo.op"() : () -> tensor<4xf32, 1 : CHANGE>'), "i32", "i8"
    ),
    "a symbol in an attribute": (naming("#foo.ref<@g>", GLOBAL), "1", "2"),
    "a symbol in a type": (function('%r = "foo.op"() : () -> !foo.ref<@"g">', GLOBAL), "1", "2"),
    "a symbol in an encoding": (naming("tensor<1xf32, @g>", GLOBAL), "1", "2"),
    "a member of a module": (naming("@m", f"module @m {{ {GLOBAL} }}"), "1", "2"),
    "a dropped symbol": (naming("@g", "CHANGE"), "func.func private @g()", ""),
    "a bufferized symbol": (
        naming("@g", "func.func private @g(%a: CHANGE<4xf32>) { cf.br ^a\n^a: func.return }"),
        "tensor",
        "memref",
    ),
    "a known op in a region": (
        function('"foo.op"() ({ %y = arith.addi %v, %v {foo.k = 1 : CHANGE} : i32 }) : () -> ()'),
        "i8",
        "i32",
    ),
    "the function's attribute": (
        function('"foo.op"() : () -> ()', header="@f() attributes {foo.size = CHANGE}"), "1", "2"
    ),
    "a loop's mapping": (
        function("scf.forall (%i) in (2) { gpu.thread_id x } {mapping = [#gpu.thread<CHANGE>]}"),
        "x",
        "y",
    ),
    "a scope": (
        function("%p = CHANGE" + USE),
        ALLOCA,
        f"memref.alloca_scope -> memref<i32> {{ %q = {ALLOCA}\n"
        "memref.alloca_scope.return %q : memref<i32> }",
    ),
    "a load of what may be freed": (
        function(f'%p = memref.alloc() : memref<i32>{USE}\n  CHANGE'),
        "",
        "%x = memref.load %p[] : memref<i32>",
    ),
    "the tag of a transfer": (function(TRANSFER), "%n", "%z"),
    "a vector for a tensor": (
        function('%k = arith.constant dense<1> : CHANGE\n"test.op"(%k) : (CHANGE) -> ()'),
        "vector<2xi32>",
        "tensor<2xi32>",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_not_proved(name):
    text, old, new = CHANGES[name]
    source = text.replace("CHANGE", old)
    assert set(verdicts(source, text.replace("CHANGE", new))) - {"proved"}
    assert set(verdicts(source, source.replace("  return", HARMLESS))) == {"proved"}


@pytest.mark.parametrize(
    "use",
    [
        '"foo.unless"(%c) ({ "foo.use"(%a) : (memref<i32>) -> () }) : (i1) -> ()',
        PAD + "\nscf.if %c {} else { %x = memref.load %a[] : memref<i32> }",
    ],
    ids=["unknown op", "common part"],
)
def test_a_freed_buffer_that_is_not_touched_excuses_nothing(use):
    source, target = (function(FREED.replace("USE", use).replace("CHANGE", n)) for n in "12")
    assert verdicts(source, target) in (["counterexample"], ["unknown"])


def test_an_op_that_may_allocate_may_be_inlined_and_not_outlined():
    header = "@f() attributes {foo.entry}"
    helper = f"func.func private @h() -> memref<i32> {{ %p = {ALLOCA}\nreturn %p : memref<i32> }}"
    outlined = function("%p = call @h() : () -> memref<i32>" + USE, helper, header)
    inlined = function(f"%p = {ALLOCA}{USE}", header=header)
    assert verdicts(outlined, inlined) == ["proved"]
    assert verdicts(inlined, outlined) == ["unsupported"]


@pytest.mark.parametrize(("size", "verdict"), [("?", "proved"), ("4", "error")])
def test_an_out_parameter_holds_every_shape_of_its_result(size, verdict):
    source = "func.func @f(%a: tensor<?xf32>) -> tensor<?xf32> {\n return %a : tensor<?xf32> }"
    copy = f"memref.copy %a, %o : memref<?xf32> to memref<{size}xf32>"
    target = function(copy, header=f"@f(%a: memref<?xf32>, %o: memref<{size}xf32>)")
    assert validate(source, target).verdict == verdict


@pytest.mark.parametrize(
    ("body", "old", "new"),
    [
        ("%r = spirv.IAdd CHANGE : i32", "%v, %w", "%w, %v"),
        ("CHANGE", "scf.if %c { %r = arith.addf %x, %x : f80 }", "%r = arith.addf %x, %x : f80"),
        ('CHANGE\n"foo.fill"(%m) : (memref<i32>) -> ()', "memref.store %v, %m[] : memref<i32>", ""),
    ],
    ids=["commuted", "speculated", "overwritten"],
)
def test_what_a_compiler_may_know_of_an_op_is_no_counterexample(body, old, new):
    header = "@f(%c: i1, %v: i32, %w: i32, %x: f80, %m: memref<i32>)"
    source, target = (function(body.replace("CHANGE", x), header=header) for x in (old, new))
    assert verdicts(source, target) == ["unsupported"]


def _around(op, ending):
    head = "func.func @f(%a: i32, %b: i32, %c: i1) -> i32 {\n%zero = arith.constant 0 : i32"
    return f"{head}\n{op}\n{ending}\nreturn %r : i32\n}}"


@pytest.mark.parametrize(
    ("op", "old", "new"),
    [
        ('"foo.assume"(%c) : (i1) -> ()', "arith.select %c, %a, %b", "arith.addi %a, %zero"),
        (
            '%t = "foo.id"() {upper_bound = 1} : () -> i32',
            "arith.addi %t, %zero",
            "arith.muli %t, %zero",
        ),
    ],
    ids=["an assumption", "a range"],
)
def test_a_target_that_may_rest_on_an_ops_own_meaning_is_not_refuted(op, old, new):
    source, target = (_around(op, f"%r = {each} : i32") for each in (old, new))
    assert validate(source, target).verdict in ("unknown", "unsupported")


def test_a_load_in_a_loop_is_not_added_after_an_op_that_may_free():
    source = """func.func @f(%n: index, %m: memref<i32>) {
      affine.for %i = 0 to %n {
        "foo.use"(%m) : (memref<i32>) -> ()
      }
      return
    }"""
    target = source.replace("return", "%x = memref.load %m[] : memref<i32>\nreturn")
    assert validate(source, target, method="prove").verdict in ("unknown", "unsupported")
