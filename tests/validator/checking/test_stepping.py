"""Loops of any form are proved trip by trip, and their wrong twins are not."""

import subprocess
from pathlib import Path

import pytest

from mlir_validator import validate
from support.needs import need_tool
from support.tilings_by_hand import Twins, each, loop, wrong_twins

KERNELS = Path(__file__).with_name("stepping_kernels.mlir").read_text()
TO_CF, LIFT, TO_WHILE = "--convert-scf-to-cf", "--lift-cf-to-scf", "--scf-for-to-while"
ROTATE = "--test-wrap-scf-while-loop-in-zero-trip-check"


def compiled(text, passes):
    command = [need_tool("mlir-opt-22"), *passes]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("before", "passes"),
    [
        ([], [TO_CF]),
        ([TO_CF], [LIFT]),
        ([], [TO_WHILE, ROTATE, TO_CF, "--canonicalize"]),
        ([TO_WHILE], ["--test-scf-uplift-while-to-for"]),
        (["--one-shot-bufferize=bufferize-function-boundaries"], ["--convert-linalg-to-loops"]),
    ],
    ids=str,
)
def test_mlirs_passes_on_control_flow_are_proved(before, passes):
    source = compiled(KERNELS, before)
    report = validate(source, compiled(source, passes), method="prove", timeout=120)
    assert report.verdict == "proved", [each.reason for each in report.functions]


def whilst(test, step, results="%r", **carried):
    """Each keyword is a carried value: its type, its first value, and what `step` makes."""
    types, _, nexts = (", ".join(part) for part in zip(*carried.values(), strict=True))
    names = ", ".join(f"%{name}" for name in carried)
    bound = ", ".join(f"%{name} = {first}" for name, (_, first, _) in carried.items())
    typed = ", ".join(f"%{name}: {type}" for name, (type, _, _) in carried.items())
    return f"""{results} = scf.while ({bound}) : ({types}) -> ({types}) {{
      {test}
      scf.condition(%go) {names} : {types}
    }} do {{
    ^bb0({typed}):
      {step}
      scf.yield {nexts} : {types}
    }}
    """


CONSTANTS = """%zero = arith.constant 0 : E
%one = arith.constant 1 : E
%true = arith.constant true
"""
GO = "%go = arith.cmpi ne, %v, %zero : E\n"
HALVE = "%w = arith.shrui %v, %one : E\n%t = arith.xori %s, %v : E\n"
V, S = ("E", "%x", "%w"), ("E", "%zero", "%t")


def halving(step=HALVE, test=GO, results="%end, %r", **carried):
    return CONSTANTS + whilst(test, step, results, **({"v": V, "s": S} | carried))


def flagged(first="%starts", tested="%w"):
    start = "%starts = arith.cmpi ne, %x, %zero : E\n"
    step = HALVE + f"%more = arith.cmpi ne, {tested}, %zero : E"
    text = halving(step, "", "%end, %r, %flag", go=("i1", first, "%more"))
    return text.replace(CONSTANTS, CONSTANTS + start)


def counting(test="slt", flags="", more="", **carried):
    step = f"%j = arith.addi %i, %c1 {flags} : index\n%w = arith.muli %v, %v : E\n{more}"
    test = f"%go = arith.cmpi {test}, %i, %n : index"
    results = ", ".join(["%end", "%r", *(f"%last_{name}" for name in carried)])
    return whilst(test, step, results, i=("index", "%c0", "%j"), v=V, **carried)


def backwards(first="%n"):
    step = "%j = arith.subi %i, %c1 : index\n%w = arith.muli %v, %v : E"
    test = "%go = arith.cmpi sgt, %i, %c0 : index"
    return whilst(test, step, "%end, %r", i=("index", first, "%j"), v=V)


def summing(first):
    return counting(more="%l = arith.addi %k, %c4 : index", k=("index", first, "%l")) + SHOW_K


def shrinking(by="%c1", start="%c1"):
    step = f"""%k = tensor.dim %acc, %c0 : T
    %j = arith.subi %k, {by} : index
    %new = tensor.extract_slice %acc[{start}] [%j] [1] : T to T"""
    return loop(step, stop="%q", init="%a", type="T")


def swapping(passed="%to, %from", value="%i"):
    return f"""scf.for %i = %c0 to %q step %c1 iter_args(%from = %m, %to = %p) -> (M, M) {{
      %e = memref.load %from[{value}] : M
      memref.store %e, %to[%c0] : M
      scf.yield {passed} : M, M
    }}"""


def copying(copied="%old", passed="%new", read="%s", after=""):
    return f"""%own = memref.alloc(%n) : M
    bufferization.materialize_in_destination %a in writable %own : (T, M) -> ()
    %s = scf.for %i = %c0 to %n step %c1 iter_args(%old = %own) -> M {{
      %new = memref.alloc(%n) : M
      memref.copy {copied}, %new : M to M
      %e = memref.load %old[%c0] : M
      %sum = arith.addi %e, %x : E
      memref.store %sum, %new[%i] : M
      scf.yield {passed} : M
    }}
    {after}%r = memref.load {read}[%q] : M"""


BUMP = """%e = tensor.extract %acc[%c0] : T
%sum = arith.addi %e, %x : E
%new = tensor.insert %sum into %acc[%i] : T"""
SHOW_K = '"test.use"(%last_k) : (index) -> ()'
SQUARES = loop("%new = arith.muli %acc, %acc : E")
DIVIDE = "%d = arith.divui %x, %v : E\n"
STORE = "memref.store %v, %m[%c0] : M\n"
LOAD = "%e = memref.load %p[%c0] : M\n"
ADD_LOADED = HALVE.replace("%s, %v", "%s, %e")
USE = '"test.use"(%v) : (E) -> ()\n'
FOREVER = whilst("%go = arith.cmpi sge, %v, %x : E\n", USE, "%end", v=("E", "%x", "%v"))
STUCK = whilst("%go = arith.cmpi eq, %v, %zero : E\n", "", "%end", v=("E", "%x", "%v"))
TICK = '"test.tick"() : () -> ()\n'
BY_X = "%d = arith.divui %x, %x : E\n"
AT_THE_END = "%d = arith.divui %x, %r : E\n"

PAIRS = {
    "the test is spelled otherwise": Twins(
        halving(),
        halving(test=GO.replace("ne", "ugt")),
        (halving(test=GO.replace("ne", "sgt")), halving(test=GO.replace("%zero", "%one"))),
    ),
    "values change places": Twins(
        halving(),
        CONSTANTS + whilst(GO, HALVE, "%r, %end", s=S, v=V),
        (halving(results="%r, %end"), halving(s=("E", "%one", "%t")), halving(s=("E", "%x", "%w"))),
    ),
    "a flag is gained": Twins(halving(), flagged(), (flagged("%true"), flagged(tested="%v"))),
    "a flag is lost": Twins(flagged(), halving(), (halving(test=GO.replace("%v", "%s")),)),
    "a copy of a value is dropped": Twins(
        halving(results="%end, %other, %r", copy=S), halving(), (halving(s=("E", "%zero", "%s")),)
    ),
    "a value that starts alike is no copy": Twins(
        halving(results="%end, %other, %r", copy=("E", "%zero", "%w")),
        halving(s=("E", "%zero", "%w")),
        (halving(),),
    ),
    "poison may go and may not come": Twins(
        halving(HALVE.replace("xori %s, %v", "addi %s, %v overflow<nuw>")),
        halving(HALVE.replace("xori", "addi")),
        (halving(HALVE.replace("xori %s, %v", "addi %s, %v overflow<nsw>")),),
    ),
    "a counter stays within its bounds": Twins(
        SQUARES, counting("ne", "overflow<nsw, nuw>"), (counting("sle"),)
    ),
    "a counter runs backwards": Twins(SQUARES, backwards(), (backwards("%last"),)),
    "a product becomes a sum": Twins(
        counting() + "%last_k = arith.muli %end, %c4 : index\n" + SHOW_K,
        summing("%c0"),
        (summing("%q"),),
    ),
    "the last trip is not every trip": Twins(
        halving() + AT_THE_END,
        halving(DIVIDE + HALVE) + AT_THE_END,
        (halving(test=DIVIDE + GO), halving(test=GO + "%e = arith.divui %x, %s : E\n")),
    ),
    "a later trip is not the first": Twins(halving(DIVIDE + HALVE), halving(), (BY_X + halving(),)),
    "a carried tensor shrinks": Twins(
        shrinking(),
        shrinking(by="%c1", start="{{%k - %j}}"),
        (shrinking(start="%c0"), shrinking(by="%c2")),
        returns="T",
    ),
    "two buffers change places": Twins(
        swapping(),
        swapping(value="{{%i + 0}}"),
        (swapping("%from, %to"), swapping("%to, %to")),
        returns="",
    ),
    "each trip makes a new buffer": Twins(
        loop(BUMP, init="%a", type="T", result="%s") + "%r = tensor.extract %s[%q] : T",
        copying(),
        (
            copying(read="%own"),
            copying(copied="%own"),
            copying(passed="%own"),
            copying(after="memref.store %x, %own[%q] : M\n"),
        ),
    ),
    "each trip stores": Twins(
        halving(STORE + HALVE),
        halving(HALVE + STORE),
        (halving(), halving(HALVE + STORE.replace("%v", "%w")), halving(test=STORE + GO)),
    ),
    "a store may change what is loaded": Twins(
        LOAD.replace("%e", "%first") + halving(STORE + LOAD + ADD_LOADED),
        halving(STORE + LOAD + ADD_LOADED),
        (LOAD + halving(STORE + ADD_LOADED),),
    ),
    "only the target writes": Twins(
        LOAD + halving(), halving(), (LOAD + halving("memref.store %e, %p[%c0] : M\n" + HALVE),)
    ),
    "each trip calls": Twins(
        halving(USE + HALVE),
        halving(HALVE + USE),
        (halving(), halving(test=USE + GO), halving(USE.replace("%v", "%s") + HALVE)),
    ),
    "a call may be the only way out": Twins(
        FOREVER,
        FOREVER.replace("sge, %v, %x", "sle, %x, %v"),
        (FOREVER.replace(USE, TICK),),
        returns="",
    ),
    "a loop behind a call need not end": Twins(
        CONSTANTS + TICK + STUCK + each(TICK),
        CONSTANTS + TICK + STUCK + BY_X + each(TICK),
        (CONSTANTS + BY_X + TICK + STUCK + each(TICK), CONSTANTS + STUCK + each(TICK)),
        returns="",
    ),
}
WRONG = wrong_twins(PAIRS)


@pytest.mark.parametrize("name", PAIRS)
def test_a_right_pair_is_proved(name):
    report = PAIRS[name].report(PAIRS[name].right, "prove")
    assert report.verdict == "proved", report.reason


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_twin_is_not_proved(name):
    twins, wrong = WRONG[name]
    assert twins.report(wrong, "prove").verdict == "unknown"


def test_one_choice_of_the_source_does_not_serve_for_each_trip():
    def function(before, inside):
        step = f"{inside}%w = arith.divf %v, %y : f32\n%t = arith.addf %s, %w : f32"
        test, v, s = "%go = arith.cmpf olt, %s, %x : f32", ("f32", "%x", "%v"), ("f32", "%z", "%t")
        body = before + whilst(test, step, "%end, %r", v=v, s=s)
        return f"func.func @f(%x: f32, %z: f32) -> f32 {{\n{body}return %r : f32\n}}"

    tie = "%y = arith.maxnumf %x, %z : f32\n"
    once, each_trip = function(tie, ""), function("", tie)
    assert validate(each_trip, once, method="prove").verdict == "proved"
    assert validate(once, each_trip, method="prove").verdict == "unknown"


@pytest.mark.parametrize(("test", "verdict"), [("ne", "proved"), ("eq", "unknown")])
def test_only_a_store_that_some_trip_reaches_shows_a_buffer_to_be_writable(test, verdict):
    store = f"%now = arith.cmpi {test}, %v, %zero : E\nscf.if %now {{\n{STORE}}}\n"
    source = halving(store + HALVE) + "%kept = memref.load %m[%c0] : M\n"
    target = source + "memref.store %kept, %m[%c0] : M"
    assert (
        Twins(source, None, options={"may_alias": False}).report(target, "prove").verdict == verdict
    )
