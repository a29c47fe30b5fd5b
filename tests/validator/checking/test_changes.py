"""What a transform leaves alone needs no model, and what it touches is never waved through."""

import json

import pytest

from mlir_validator import validate
from support.command_line import cli, written

BODY = """
  %c2 = arith.constant 2 : i32
  %h = "foo.open"(%x) {mode = 3 : i32} : (i32) -> !foo.handle
  %u = "foo.read"(%h) : (!foo.handle) -> i32
  memref.store %u, %m[] : memref<i32>
  "foo.sync"(%m) : (memref<i32>) -> ()
  %v = arith.muli %u, %c2 : i32
  %w = "foo.scope"(%v) ({
  ^bb0(%a: i32):
    %s = arith.addi %a, %x : i32
    "foo.yield"(%s) : (i32) -> ()
  }) : (i32) -> i32
  "foo.close"(%h) : (!foo.handle) -> ()
"""
SOURCE = f"func.func @f(%x: i32, %m: memref<i32>) -> i32 {{{BODY}  return %w : i32\n}}"
DOUBLING = "arith.muli %u, %c2"
RIGHT = SOURCE.replace(DOUBLING, "arith.muli %c2, %u")
STORE = "  memref.store %u, %m[] : memref<i32>\n"
SYNC = '  "foo.sync"(%m) : (memref<i32>) -> ()\n'
CLOSE = '  "foo.close"(%h) : (!foo.handle) -> ()\n'


def checked(source, target, **options):
    [function] = validate(source, target, **options).functions
    return function


def test_unchanged_ops_regions_and_types_pass_through():
    assert checked(SOURCE, RIGHT).verdict == "proved"
    assert checked(SOURCE, SOURCE).verdict == "proved"


TOUCHED = {
    "dropped": (RIGHT.replace(SYNC, ""), "foo.sync"),
    "repeated": (RIGHT.replace(CLOSE, CLOSE * 2), "foo.close"),
    "moved past another": (RIGHT.replace(CLOSE, "").replace(SYNC, CLOSE + SYNC), "foo.sync"),
    "moved past a store": (RIGHT.replace(STORE + SYNC, SYNC + STORE), "foo.open"),
    "made conditional": (
        RIGHT.replace(SYNC, f"%p = arith.cmpi ne, %x, %c2 : i32\nscf.if %p {{\n{SYNC}}}\n"),
        "foo.open",
    ),
    "another attribute": (RIGHT.replace("mode = 3", "mode = 4"), "foo.open"),
    "another attribute type": (RIGHT.replace("3 : i32", "3 : i64"), "foo.open"),
    "another type": (RIGHT.replace("!foo.handle", "!foo.handle<2>"), "foo.open"),
    "another region": (RIGHT.replace("addi %a, %x", "subi %a, %x"), "foo.scope"),
    "a new one": (RIGHT.replace(SYNC, SYNC + SYNC.replace("sync", "flush")), "foo.flush"),
}


@pytest.mark.parametrize("change", TOUCHED)
def test_an_unknown_op_that_the_transform_touched_is_unsupported_by_name(change):
    target, name = TOUCHED[change]
    function = checked(SOURCE, target)
    assert (function.verdict, function.unsupported) == ("unsupported", name)


def test_another_captured_value_is_not_proved():
    assert checked(SOURCE, RIGHT.replace("addi %a, %x", "addi %a, %c2")).verdict != "proved"


def test_a_fault_among_unknown_ops_is_refuted_and_replays(tmp_path):
    paths = written(tmp_path, SOURCE, SOURCE.replace(DOUBLING, "arith.shli %u, %c2"))
    assert cli("pair", *paths, "--witness", tmp_path / "w.json").code == 1
    assert json.loads((tmp_path / "w.json").read_text())
    assert cli("replay", tmp_path / "w.json").code == 1


@pytest.mark.parametrize(
    "knowing",
    ["arith.muli %u, %c2 overflow<nsw>", "arith.muli %c2, %c2"],
    ids=["its range", "its value"],
)
def test_what_a_compiler_may_know_of_a_result_gives_no_false_alarm(knowing):
    assert checked(SOURCE, SOURCE.replace(DOUBLING, knowing)).verdict == "unsupported"


HELPER = """func.func private @h(%a: i32) -> i32 {
  %r = arith.addi %a, %a : i32
  return %r : i32
}
func.func @f(%x: i32) {
  "foo.scope"() ({
    %y = func.call @h(%x) : (i32) -> i32
    "foo.yield"(%y) : (i32) -> ()
  }, {}) : () -> ()
  return
}"""


def test_a_helper_that_only_an_unknown_region_calls_is_part_of_it():
    assert validate(HELPER, HELPER).verdict == "proved"
    assert validate(HELPER, HELPER.replace("addi", "muli")).verdict == "unsupported"


def test_an_unknown_region_may_read_a_private_global():
    source = """memref.global "private" @g : memref<i32> = dense<0>
    func.func @f(%x: i32) {
      %g = memref.get_global @g : memref<i32>
      memref.store %x, %g[] : memref<i32>
      "foo.scope"() ({
        %again = memref.get_global @g : memref<i32>
        %y = memref.load %again[] : memref<i32>
        "foo.yield"(%y) : (i32) -> ()
      }, {}) : () -> ()
      return
    }"""
    dropped = source.replace("memref.store %x, %g[] : memref<i32>", "")
    assert validate(source, source).verdict == "proved"
    for target in dropped, source.replace("dense<0>", "dense<1>"):
        assert validate(source, target).verdict in ("unsupported", "unknown")


def test_a_pure_op_on_a_type_without_a_model_may_be_shared_but_not_swapped():
    source = """func.func @f(%a: f80, %b: f80) -> (f80, f80) {
      %x = arith.subf %a, %b : f80
      %y = arith.subf %a, %b : f80
      return %x, %y : f80, f80
    }"""
    assert checked(source, source.replace("return %x, %y", "return %x, %x")).verdict == "proved"
    swapped = source.replace("%y = arith.subf %a, %b", "%y = arith.subf %b, %a")
    assert checked(source, swapped).verdict != "proved"


def test_an_op_whose_form_has_no_model_passes_through_too():
    source = """func.func @f(%a: i32) -> f32 {
      %x = arith.addi %a, %a : i32
      %y = builtin.unrealized_conversion_cast %x : i32 to f32
      return %y : f32
    }"""
    doubled = source.replace(
        "%x = arith.addi %a, %a", "%c = arith.constant 2 : i32\n%x = arith.OP %a, %c"
    )
    assert checked(source, doubled.replace("OP", "muli")).verdict == "proved"
    assert checked(source, doubled.replace("OP", "shli")).verdict == "unsupported"


def chain(middle, link):
    links = [link.format(new=n + 1, old=n) for n in range(300)]
    links[150] = f"%v151 = {middle} : i32"
    head = "func.func @f(%v0: i32, %b: i32, %m: memref<i32>) -> i32 {"
    return "\n".join([head, *links, "return %v300 : i32\n}"])


LINKS = {
    "known": "%v{new} = arith.xori %v{old}, %b : i32",
    "unknown": '%v{new} = "foo.step"(%v{old}) : (i32) -> i32',
    "stores": "%v{new} = arith.xori %v{old}, %b : i32\nmemref.store %v{new}, %m[] : memref<i32>",
}


@pytest.mark.parametrize("link", LINKS.values(), ids=LINKS)
def test_one_change_in_a_long_function(link):
    source = chain("arith.addi %v150, %b", link)
    right = checked(source, chain("arith.addi %b, %v150", link), explain=True)
    assert right.verdict == "proved"
    assert checked(source, chain("arith.subi %v150, %b", link)).verdict == "counterexample"


@pytest.mark.parametrize("link", LINKS.values(), ids=LINKS)
@pytest.mark.parametrize(
    ("old", "new"), [("%v200", "%v198"), ("%v200", "%b"), ("%v300 :", "%v299 :")]
)
def test_other_wiring_inside_a_common_part_is_not_proved(link, old, new):
    source = chain("arith.addi %v150, %b", link).replace("xori", "muli")
    head, _, tail = source.rpartition(old)
    assert checked(source, head + new + tail, timeout=5).verdict != "proved"


def test_a_change_that_needs_a_distant_fact_is_proved_with_the_parts_opened():
    source = chain("arith.addi %v150, %b", LINKS["known"])
    assert checked(source, chain("arith.addi %v0, %b", LINKS["known"])).verdict == "proved"
