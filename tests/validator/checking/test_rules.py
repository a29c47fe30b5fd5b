"""Each rule of the prover proves a right pair, and refuses its wrong twins."""

from dataclasses import replace

import pytest

from mlir_validator import validate
from support.tilings_by_hand import Twins, each, fold, loop, mapped, op, reduction, wrong_twins
from support.tilings_loops import (
    ADD,
    ADDF,
    BACKWARDS,
    DOUBLE,
    FRESH,
    HORNER,
    LOAD,
    NOT_EMPTY,
    NSW,
    NUW,
    ONE,
    SCANNED,
    SEQUENTIAL,
    STRICT,
    copy,
    counting,
    divides,
    guarded,
    padded,
    parallel,
    partials,
    scan,
    steps,
    tiled,
    two_states,
    unrolled,
    when,
    writes,
)

RULES = {
    "one iteration writes an element": Twins(
        mapped(DOUBLE),
        writes(),
        (writes(start="%c1"), writes(stop="%last"), writes(by="%c2"), writes(into="%b")),
        returns="T",
    ),
    "an eliminated variable keeps its interval": Twins(
        writes(stop="{{%n, 3}}"),
        writes(stop="{{%n, 2}}", result="%s") + writes(start="%c2", stop="{{%n, 3}}", init="%s"),
        (writes(stop="{{%n, 2}}"), writes(stop="{{%n, 4}}"), writes()),
        returns="T",
    ),
    "an index is solved for": Twins(
        mapped(DOUBLE),
        writes(BACKWARDS, BACKWARDS),
        (writes("%i", BACKWARDS), writes("{{%i floordiv 2}}", "{{%i floordiv 2}}")),
        returns="T",
    ),
    "a loop reads the element that it writes": Twins(
        mapped(DOUBLE),
        writes(of="%acc", init="%a"),
        (writes(BACKWARDS, of="%acc", init="%a"),),
        returns="T",
    ),
    "no earlier iteration wrote what is read": Twins(
        writes("{{%i + 1}}", stop="%last", init="%a"),
        writes("{{%i + 1}}", stop="%last", of="%acc", init="%a"),
        (writes("{{%n - 1 - %i}}", "{{%n - 2 - %i}}", stop="%last", of="%acc", init="%a"),),
        returns="T",
    ),
    "the last write wins": Twins(
        NOT_EMPTY + each(copy(write="%c0")),
        each(copy(write="%c0"), stop="{{%n, 2}}") + each(copy(write="%c0"), start="%c2"),
        (each(copy(BACKWARDS, "%c0")), each(copy(write="%c0"), stop="%last")),
        returns="",
    ),
    "two carried values go together": Twins(
        two_states("%w", "%sum"),
        two_states("%w", "%sum").replace("%u, %e", "%e, %u"),
        (two_states("%sum", "%w"), two_states("%sum", "%sum"), two_states("%w", "%u")),
    ),
    "tiles visit each point once": Twins(
        fold(HORNER),
        tiled(HORNER),
        (tiled(HORNER, size="3"), tiled(HORNER, size="5"), tiled(HORNER, init="%x")),
    ),
    "a point that is visited twice": Twins(
        reduction(ADD),
        fold(ADD, stop="{{%n, 2}}", result="%s") + fold(ADD, start="%c2", init="%s"),
        (
            fold(ADD, stop="{{%n, 3}}", result="%s") + fold(ADD, start="%c2", init="%s"),
            fold(ADD, "{{%i floordiv 2}}", stop="{{%n * 2}}"),
            loop(fold(ADD, init="%r_acc", result="%r_new"), stop="%c2", at="%t"),
        ),
    ),
    "a loop that reads nothing still counts": Twins(
        loop("%new = arith.muli %acc, %x : E"),
        loop("%new = arith.muli %x, %acc : E"),
        (
            loop("%new = arith.muli %acc, %x : E", stop="{{%n + 1}}"),
            loop("%new = arith.muli %acc, %x : E", by="%c2"),
        ),
    ),
    "steps that commute may be reordered": Twins(
        fold(ADD), fold(ADD, BACKWARDS), (fold(NSW, BACKWARDS),)
    ),
    "a flag stops steps from commuting": Twins(
        fold(NSW), fold(ADD, BACKWARDS), (fold(NSW, BACKWARDS), reduction(NSW))
    ),
    "a loop fixes its order": Twins(
        fold(HORNER),
        fold(HORNER, "{{%i - 1}}", start="%c1", stop="{{%n + 1}}"),
        (fold(HORNER, BACKWARDS), reduction(HORNER)),
    ),
    "pieces keep their order": Twins(
        fold(HORNER),
        fold(HORNER, stop="{{%n, 2}}", result="%s") + fold(HORNER, start="%c2", init="%s"),
        (fold(HORNER, start="%c2", result="%s") + fold(HORNER, stop="{{%n, 2}}", init="%s"),),
    ),
    "a structured op allows any order": Twins(
        reduction(NSW), fold(NSW, BACKWARDS), (fold(NUW, BACKWARDS),)
    ),
    "unless it is read as a loop": Twins(
        reduction(NSW), fold(NSW), (fold(NSW, BACKWARDS),), options=SEQUENTIAL
    ),
    "two ops keep their order": Twins(
        reduction(NSW, result="%s") + reduction(NSW, of="%b", init="%s"),
        fold(NSW, BACKWARDS, result="%s") + fold(NSW, BACKWARDS, of="%b", init="%s"),
        (fold(NSW, of="%b", result="%s") + fold(NSW, init="%s"),),
    ),
    "an op has one order": Twins(
        reduction(HORNER, result="%s") + "%r = arith.xori %s, %s : E",
        fold(HORNER, BACKWARDS, result="%s") + "%r = arith.xori %s, %s : E",
        (
            fold(HORNER, result="%s")
            + fold(HORNER, BACKWARDS, result="%u")
            + "%r = arith.xori %s, %u : E",
        ),
    ),
    "the merge lemma": Twins(
        reduction(NUW),
        partials(NUW, NUW, 0),
        (partials(NSW, NUW, 0), partials(NUW, op("ori"), 0), partials(op("subi"), ADD, 0)),
    ),
    "the merge lemma sees poison": Twins(
        reduction(NSW), partials(ADD, ADD, 0), (partials(NSW, ADD, 0), partials(ADD, NSW, 0))
    ),
    "the neutral element lemma": Twins(
        reduction(op("maxsi")),
        partials(op("maxsi"), op("maxsi"), -128),
        (partials(op("maxsi"), op("maxsi"), 0), partials(op("maxsi"), op("maxsi"), -127)),
    ),
    "the source's partial results are merged too": Twins(
        partials(ADD, ADD, 0), fold(ADD), (fold(NSW), fold(ADD, start="%c1"))
    ),
    "the source's partial results hide an overflow": Twins(
        partials(ADD, NSW, 0), partials(ADD, ADD, 0), (fold(NSW),)
    ),
    "padding is idle": Twins(
        reduction(op("muli")), padded(op("muli"), 1), (padded(op("muli"), 0),)
    ),
    "a masked step is idle": Twins(
        fold(HORNER),
        loop(guarded("slt, %i, %n", HORNER), stop="{{%n + 3}}"),
        (loop(guarded("slt, %i, %last", HORNER)), padded(HORNER, 0)),
    ),
    "an unrolled step": Twins(
        fold(HORNER), unrolled(0, 1), (unrolled(1, 0), unrolled(0, 0), unrolled(0))
    ),
    "the first step is peeled": Twins(
        NOT_EMPTY + fold(HORNER),
        steps("%c0", result="%s") + fold(HORNER, start="%c1", init="%s"),
        (fold(HORNER, start="%c1", result="%s") + steps("%c0", init="%s"),),
    ),
    "the last step is peeled": Twins(
        NOT_EMPTY + fold(HORNER),
        fold(HORNER, stop="%last", result="%s") + steps("%last", init="%s"),
        (steps("%last", result="%s") + fold(HORNER, stop="%last", init="%s"),),
    ),
    "an empty loop has no step to peel": Twins(
        fold(HORNER), None, (steps("%c0", result="%s") + fold(HORNER, start="%c1", init="%s"),)
    ),
    "a short loop is written out": Twins(
        fold(HORNER),
        steps("%c0", "%c1", "%c2"),
        (steps("%c0", "%c2", "%c1"), steps("%c0", "%c1")),
        length=3,
    ),
    "a target's structured op is not written out": Twins(
        steps("%c0", "%c1", "%c2"), fold(HORNER), (reduction(HORNER),), length=3
    ),
    "named results are paired": Twins(
        mapped("%new = arith.addi %e, %e overflow<nsw> : E", result="%s") + reduction(ADD, "%s"),
        writes(result="%s") + fold(ADD, of="%s"),
        (writes(result="%s", start="%c1") + fold(ADD, of="%s"), writes(result="%s") + fold(ADD)),
    ),
    "a paired result is not taken for its twin": Twins(
        mapped("%new = arith.addi %e, %e overflow<nsw> : E", result="%s")
        + mapped(DOUBLE, result="%u")
        + reduction(ADD, "%u"),
        writes(result="%s") + fold(ADD, of="%s"),
        (mapped("%new = arith.addi %e, %e overflow<nsw> : E", result="%s") + fold(ADD, of="%s"),),
    ),
    "an access is in bounds at each iteration": Twins(
        "",
        each(LOAD.format("%i")),
        (each(LOAD.format("{{%i + 1}}")), each(LOAD.format("%c0"), stop="%c1")),
        returns="",
    ),
    "the source has the same UB": Twins(
        divides(),
        divides(by="%c2"),
        (divides("%b"), divides(stop="{{%n + 1}}")),
        returns="",
    ),
    "the source's UB says nothing of skipped points": Twins(
        divides(by="%c2"), divides(by="%c4"), (divides(), divides(start="%c1", by="%c2")), ""
    ),
    "a fact stays in its branch": Twins(
        when("sgt, %n, %c2", LOAD.format("%q")),
        when("sgt, %n, %c3", LOAD.format("%q")),
        (LOAD.format("%q"), when("sgt, %n, %c1", LOAD.format("%q"))),
        returns="",
    ),
    "a fact stays in its loop": Twins(
        each(LOAD.format("%q"), start="%c2"),
        each(LOAD.format("%q"), start="%c3"),
        (LOAD.format("%q"), each(LOAD.format("%q"))),
        returns="",
    ),
    "UB that depends on the accumulator": Twins(
        fold(ADD),
        fold(ADD + "\n%zero = arith.muli %acc, %acc : E"),
        (fold(ADD + "\n%d = arith.divui %acc, %acc : E"),),
    ),
    "UB after a fold": Twins(
        fold(ADD, result="%s") + "%r = arith.divui %x, %s : E",
        fold(ADD, BACKWARDS, result="%s") + "%r = arith.divui %x, %s : E",
        (
            fold(ADD, result="%s")
            + fold(ADD, start="%c1", result="%u")
            + "%d = arith.divui %x, %u : E\n%r = arith.divui %x, %s : E",
        ),
    ),
    "iterations do not race": Twins(
        each(copy()),
        parallel(copy()),
        (
            parallel(copy("{{%i floordiv 2}}", "{{%i floordiv 2}}"), stop="{{%n * 2}}"),
            parallel(copy() + "\n%w = memref.load %m[%c0] : M"),
            parallel(each(copy("%j", "%j"), at="%j")),
        ),
        returns="",
        options={"may_alias": False},
    ),
    "a read races with a later write": Twins(
        each(copy("{{%i + 1}}", of="%m"), stop="%last"),
        each(copy("%i", "{{%i - 1}}", of="%m"), start="%c1"),
        (parallel(copy("{{%i + 1}}", of="%m"), stop="%last"),),
        returns="",
    ),
    "buffers may alias": Twins(
        each(copy()),
        None,
        (each(copy(BACKWARDS, BACKWARDS)),),
        returns="",
        options={"may_alias": True},
    ),
    "an element that is never written": Twins(
        FRESH + writes(init="%fresh", start="%c1"),
        writes(),
        (FRESH + writes(init="%fresh", start="%c2"),),
        returns="T",
    ),
    "contents that the source computes with": Twins(
        FRESH + reduction(ADD, "%fresh"),
        FRESH + fold(ADD, of="%fresh"),
        (FRESH + fold(op("subi"), of="%fresh"),),
    ),
    "each allocation has contents of its own": Twins(
        "%r = arith.xori %x, %x : E",
        None,
        (
            "%zero = arith.constant 0 : E\n"
            + loop(
                FRESH + fold(op("xori"), of="%fresh", init="%r_acc", result="%r_new"),
                stop="%c2",
                at="%t",
                init="%zero",
            ),
        ),
    ),
    "a counter has a closed form": Twins(
        counting("%one", before=ONE),
        counting("%one", "%closed", ONE),
        (counting("%one", "%times", ONE),),
    ),
    "a counter's step must not vary": Twins(
        counting("%amount", before=SCANNED), None, (counting("%amount", "%closed", SCANNED),)
    ),
    "loops keep step": Twins(
        scan(NSW),
        scan(ADD),
        (scan(NUW), scan(ADD, start="%c2"), scan(ADD, back="%c0"), scan(ADD) + scan(ADD)),
        returns="",
    ),
    "loops that keep step run the same iterations": Twins(
        scan(NSW, start="%c2"), scan(start="%c2"), (scan(), scan(start="%c3")), "", length=5
    ),
    "a float reduction is regrouped": Twins(
        reduction(ADDF),
        partials(ADDF, ADDF, 0.0),
        (
            partials(ADDF, ADDF, 1.0),
            partials(ADDF, op("mulf"), 0.0),
            partials(op("addf", "fastmath<nnan>"), ADDF, 0.0),
            partials(ADDF, op("addf", "fastmath<ninf>"), 0.0),
        ),
        element="f32",
    ),
    "unless floats are strict": Twins(
        reduction(ADDF),
        tiled(ADDF),
        (partials(ADDF, ADDF, 0.0), padded(ADDF, 0.0)),
        element="f32",
        options=STRICT,
    ),
    "a float loop is not regrouped": Twins(
        fold(ADDF),
        padded(ADDF, -0.0),
        (fold(ADDF, BACKWARDS), padded(ADDF, 0.0)),
        element="f32",
    ),
    "unless its flags allow it": Twins(
        fold(op("addf", "fastmath<reassoc,nsz>")),
        partials(op("addf", "fastmath<reassoc,nsz>"), ADDF, 0.0),
        (partials(op("addf", "fastmath<reassoc,nsz>"), ADDF, 1.0),),
        element="f32",
    ),
    "two reductions are not regrouped with one another": Twins(
        reduction(ADDF, result="%s") + reduction(ADDF, of="%b", init="%s"),
        partials(ADDF, ADDF, 0.0).replace("%r", "%s") + fold(ADDF, BACKWARDS, "%b", init="%s"),
        element="f32",
    ),
}

RIGHT = {name: twins for name, twins in RULES.items() if twins.right is not None}
WRONG = wrong_twins(RULES)


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_pair_is_proved_and_raises_no_alarm(name):
    twins = RIGHT[name]
    proof = twins.report(twins.right, "prove")
    assert proof.verdict == "proved", proof.reason
    assert replace(twins, length=3).report(twins.right, "run").verdict != "counterexample"


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_twin_is_refuted(name):
    twins, wrong = WRONG[name]
    report = twins.report(wrong)
    assert report.verdict == "counterexample", report.reason


FLATTENED = """func.func @f(%a: tensor<90x90xf32>, %x: tensor<f32>) -> tensor<f32> {
  %moved = linalg.generic {indexing_maps = [affine_map<(i, j) -> (READ)>,
      affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<90x90xf32>) outs(%a : tensor<90x90xf32>) {
  ^body(%e: f32, %old: f32):
    linalg.yield %e : f32
  } -> tensor<90x90xf32>
  %flat = tensor.collapse_shape %moved [[0, 1]] : tensor<90x90xf32> into tensor<8100xf32>
  %r = linalg.reduce { arith.addf } ins(%flat : tensor<8100xf32>) outs(%x : tensor<f32>)
    dimensions = [0]
  return %r : tensor<f32>
}"""


@pytest.mark.parametrize(
    ("read", "options", "verdict"),
    [
        ("j, i", {}, "proved"),
        ("j, j", {}, "unknown"),
        ("j, i floordiv 2", {}, "unknown"),
        ("j, i", {"order": "sequential", "strict_float": True}, "unknown"),
    ],
)
def test_two_flattened_ranges_are_paired_digit_by_digit(read, options, verdict):
    source, target = (FLATTENED.replace("READ", each) for each in ("i, j", read))
    assert validate(source, target, method="prove", **options).verdict == verdict
