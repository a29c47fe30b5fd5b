"""Loops with calls and opaque ops are proved for all trip counts, and their wrong twins are not."""

from dataclasses import dataclass, replace
from functools import partial

import pytest

from mlir_validator import validate
from support.tilings_by_hand import Twins, each, loop, wrong_twins

DECLARATIONS = """
func.func private @g(index)
func.func private @sure(index) attributes {will_return}
func.func private @h(i8) -> i8
"""


@dataclass(frozen=True)
class Calling(Twins):
    returns: str = ""

    def function(self, body, is_source):
        return DECLARATIONS + super().function(body, is_source)


def call(index="%i", name="g"):
    return f"func.call @{name}({index}) : (index) -> ()\n"


def use(value, type="E"):
    return f'"test.use"({value}) : ({type}) -> ()\n'


def when(test, body):
    return f"scf.if {test} {{\n{body}}}\n"


def when_small(then, otherwise):
    test = "%small = arith.cmpi slt, %i, %c4 : index\n"
    return f"{test}scf.if %small {{\n{then}}} else {{\n{otherwise}}}\n"


def threads(body):
    return f"scf.forall (%i) in (%n) {{\n{body}}}\n"


def unrolled(first, second, rest=None, start=None):
    even = "{{%n floordiv 2 * 2}}"
    return each(first + second, stop=even, by="%c2") + each(rest or first, start=start or even)


def tiles(body, size=4):
    inner = each(body, start="%tile", stop=f"{{{{%tile + {size}, %n}}}}")
    return each(inner, by="%c4", at="%tile")


def summing(name=""):
    return f"""%got{name} = func.call @h(%acc) : (E) -> E
    %new = arith.addi %acc, %got{name} : E\n"""


def grid(body):
    return each(each(body, stop="%c3", at="%j"))


def flat(body, stop="{{%n * 3}}"):
    return each(body, stop=stop, at="%k")


TICK = '"test.tick"() : () -> ()\n'
NEXT = call("{{%i + 1}}")
DIVIDE = "%d = arith.divui %x, %x : E\n"
LOAD = "%e = memref.load %m[%i] : M\n"
FIRST = "%e = memref.load %m[%c0] : M\n"
STORE = "memref.store %x, %m[%i] : M\n"
ASK = '%yes = "test.ask"() : () -> i1\n'
NEW = "%own = memref.alloc(%n) : M\n%other = memref.alloc(%n) : M\n"
FREE = "memref.dealloc %own : M\n"
GET = '%one = "test.get"() : () -> M\n%two = "test.get"() : () -> M\n'
SQUARE = "%y = arith.muli %x, %x FLAG : E\n"
NSW, WRAPS = SQUARE.replace("FLAG", "overflow<nsw>"), SQUARE.replace("FLAG", "")
PART = "%part = memref.subview %m[AT] [1] [1] : M to memref<1xE, strided<[1], offset: ?>>\n"
PART += use("%part", "memref<1xE, strided<[1], offset: ?>>")
CHANGED = "%t = tensor.insert %x into %a[%i] : T\n"
TWICE = """%first = func.call @h(%acc) : (E) -> E
%half = arith.addi %acc, %first : E
%second = func.call @h(%half) : (E) -> E
%new = arith.addi %half, SECOND : E"""
EMPTY = "%empty = tensor.empty(%n) : T\n"
KEEP = "%got = func.call @h(%y) : (E) -> E\n%new = tensor.insert %got into %acc[%i] : T"
FOREIGN = """%token = "npu.start"(%m, %i) : (M, index) -> !npu.token
"npu.wait"(%token) : (!npu.token) -> ()
"""
BOUND = '%bound = "test.reify_bound"(%i) {type = "UB"} : (index) -> index\n'
SHOW = partial(use, type="index")
POSITIVE = "%some = arith.cmpi sgt, %n, %c0 : index\n"
BY_NEXT = "%gap = arith.subi %q, %i : index\n%ratio = arith.divui %n, %gap : index\n"
EVEN = "{{%n floordiv 2 * 2}}"

PAIRS = {
    "unrolled": Calling(
        each(call()),
        unrolled(call(), NEXT),
        (
            unrolled(NEXT, call(), call()),
            unrolled(call(), call()),
            unrolled(call(), NEXT, start="%n"),
            unrolled(call(), NEXT, start="%c0"),
        ),
    ),
    "unrolled, with no operand to go by": Calling(
        each(TICK), unrolled(TICK, TICK), (unrolled(TICK, ""), unrolled(TICK, TICK * 2))
    ),
    "peeled": Calling(
        each(call(), stop="{{%n + 1}}"),
        call("%c0") + each(call(), start="%c1", stop="{{%n + 1}}"),
        (
            each(call(), start="%c1", stop="{{%n + 1}}"),
            each(call(), start="%c1", stop="{{%n + 1}}") + call("%c0"),
        ),
    ),
    "strip-mined": Calling(each(TICK), tiles(TICK), (tiles(TICK, 3), tiles(TICK, 5))),
    "coalesced": Calling(
        grid(call() + call("%j")),
        flat(call("{{%k floordiv 3}}") + call("{{%k mod 3}}")),
        (
            flat(call("{{%k floordiv 3}}") + call("{{2 - %k mod 3}}")),
            each(each(call() + call("%j")), stop="%c3", at="%j"),
        ),
    ),
    "coalesced, with no operand to go by": Calling(
        grid(TICK), flat(TICK), (flat(TICK, "{{%n * 2}}"),)
    ),
    "loops in a row stay in a row": Calling(
        each(call()) + each(call()),
        unrolled(call(), NEXT) + each(call()),
        (each(call() * 2), each(call())),
    ),
    "an operand may become less poisonous": Calling(
        each(NSW + use("%y")), WRAPS + each(use("%y")), (each(use("%x")),)
    ),
    "an operand may not become more poisonous": Calling(
        each(WRAPS + use("%y")), WRAPS + each(use("%y")), (each(NSW + use("%y")),)
    ),
    "a tensor is compared lane by lane": Calling(
        each(CHANGED + use("%t", "T")),
        tiles(CHANGED + use("%t", "T")),
        (each(use("%a", "T")), each(CHANGED.replace("%i", "%c0") + use("%t", "T"))),
    ),
    "UB stays behind a call that may not return": Calling(
        each(call() + DIVIDE + use("%d")),
        tiles(call() + DIVIDE + use("%d")),
        (each(DIVIDE + call() + use("%d")), DIVIDE + each(call() + use("%d"))),
    ),
    "UB before the first call is a fact": Calling(
        each(DIVIDE + call()),
        POSITIVE + when("%some", DIVIDE) + each(call()),
        (DIVIDE + each(call()),),
    ),
    "UB after it, or in a later trip, is none": Calling(
        each(BY_NEXT + call() + DIVIDE),
        tiles(call()),
        tuple(
            POSITIVE + when("%some", body) + each(call())
            for body in (DIVIDE, BY_NEXT.replace("%i", "%last"))
        ),
    ),
    "UB after a call before a loop is none": Calling(
        TICK + DIVIDE + each(call()), TICK + tiles(call()), (DIVIDE + TICK + each(call()),)
    ),
    "UB may pass a call that returns": Calling(
        each(call(name="sure") + DIVIDE + TICK), each(DIVIDE + call(name="sure") + TICK)
    ),
    "UB after a loop is no fact before it": Calling(
        each(call()) + DIVIDE, tiles(call()) + DIVIDE, (DIVIDE + each(call()),)
    ),
    "UB in a later trip excuses no earlier call": Calling(
        each(call() + LOAD, stop="%q"), each(call(), stop="%q"), (each(call(), stop="{{%q, %n}}"),)
    ),
    "a call may write what is loaded": Calling(
        each(call() + FIRST + use("%e")),
        tiles(call() + FIRST + use("%e")),
        (each(FIRST + call() + use("%e")),),
    ),
    "a call may read what is stored": Calling(
        each(STORE + use("%m", "M")),
        tiles(STORE + use("%m", "M")),
        (each(use("%m", "M") + STORE), each(STORE + use("%p", "M"))),
    ),
    "a view is compared by its place": Calling(
        each(PART.replace("AT", "%i")),
        tiles(PART.replace("AT", "%i")),
        (each(PART.replace("AT", "%last")),),
    ),
    "an answer decides a call": Calling(
        each(ASK + when("%yes", call())),
        tiles(ASK + when("%yes", call())),
        (each(ASK + call()), ASK + each(when("%yes", call()))),
    ),
    "answers are carried": Calling(
        loop(summing()),
        loop(TWICE.replace("SECOND", "%second"), stop=EVEN, by="%c2", result="%s")
        + loop(summing("_rest"), start=EVEN, init="%s"),
        (
            loop(TWICE.replace("SECOND", "%first"), stop=EVEN, by="%c2", result="%s")
            + loop(summing("_rest"), start=EVEN, init="%s"),
        ),
        returns="E",
    ),
    "an unused state is dropped": Calling(
        loop(summing().replace("@h(%acc)", "@h(%x)")),
        each("%got = func.call @h(%x) : (E) -> E"),
        (loop(summing()),),
    ),
    "a used state is not": Calling(
        loop(summing()), loop(summing()) + WRAPS, (each("%got = func.call @h(%x) : (E) -> E"),)
    ),
    "a buffer of the function's own escapes": Calling(
        NEW + each(use("%own", "M") + use("%other", "M")) + FREE,
        NEW + tiles(use("%own", "M") + use("%other", "M")) + FREE,
        (
            NEW + each(use("%own", "M") * 2) + FREE,
            each(NEW + use("%own", "M") + use("%other", "M")),
        ),
    ),
    "an escaped buffer outlives a call": Calling(
        each(NEW + use("%own", "M") + TICK + FREE),
        tiles(NEW + use("%own", "M") + TICK + FREE),
        (each(NEW + use("%own", "M") + FREE + TICK),),
    ),
    "each returned buffer is another": Calling(
        each(GET + use("%one", "M")), tiles(GET + use("%one", "M")), (each(GET + use("%two", "M")),)
    ),
    "answers fill a tensor": Calling(
        EMPTY + loop(WRAPS + KEEP, init="%empty", type="T"),
        EMPTY + WRAPS + loop(KEEP, init="%empty", type="T"),
        (
            EMPTY + WRAPS + loop(KEEP.replace("[%i]", "[%c0]"), init="%empty", type="T"),
            EMPTY + WRAPS + loop(KEEP.replace("insert %got", "insert %y"), init="%empty", type="T"),
        ),
        returns="T",
    ),
    "threads may be put in order": Calling(threads(call()), each(call()), (each(NEXT),)),
    "calls may not become threads": Calling(each(call()), tiles(call()), (threads(call()),)),
    "one trip is its step": Calling(
        each(call(), start="%last", stop="%n"), call("%last"), (call("%n"), "")
    ),
    "unswitched": Calling(
        grid(TICK + when_small(call(), call("%j"))),
        each(when_small(*(each(TICK + call(x), stop="%c3", at="%j") for x in ("%i", "%j")))),
        (each(when_small(*(each(TICK + call(x), stop="%c3", at="%j") for x in ("%j", "%i")))),),
    ),
    "any bound will do": Calling(
        each(BOUND + SHOW("%bound")), each(SHOW("%n")), (each(SHOW("%last")), each(SHOW("%i")))
    ),
    "nested threads may be put in order": Calling(
        threads(f"scf.forall (%j) in (%q) {{\n{call() + call('%j')}}}\n"),
        each(each(call() + call("%j"), stop="%q", at="%j")),
        (each(each(call() + call("%j"), start="%c1", stop="%q", at="%j")),),
    ),
    "stand-ins are effects": Calling(
        each(FOREIGN + call()), tiles(FOREIGN + call()), (each(call() + FOREIGN),)
    ),
    "prints are effects": Calling(
        each("vector.print %i : index"),
        tiles("vector.print %i : index"),
        (each("vector.print %q : index"),),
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
    assert twins.report(wrong, "prove").verdict in ("unknown", "unsupported")


@pytest.mark.parametrize("name", ["unrolled 0", "UB stays behind a call that may not return 0"])
def test_a_failed_proof_leaves_the_twin_to_be_refuted(name):
    twins, wrong = WRONG[name]
    assert twins.report(wrong).verdict == "counterexample"


def test_a_source_that_has_ub_before_its_calls_is_vacuous():
    never = '%no = arith.cmpi slt, %n, %c0 : index\ncf.assert %no, "never"\n'
    twins = replace(PAIRS["unrolled"], source=never + each(call()))
    assert twins.report(twins.right, "prove").verdict == "vacuous"


def test_an_assertion_that_is_dropped_after_a_call_gets_its_warning():
    twins = Calling(each(ASK + 'cf.assert %yes, "agreed"\n'), each(ASK))
    report = twins.report(twins.right, "prove")
    assert report.verdict == "proved"
    assert sum("drops the assertion" in warning for warning in report.warnings) == 3


TIE = """func.func @f(%n: index, %x: f32, %y: f32) {
  affine.for %i = 0 to %n {
    %first = arith.maxnumf %x, %y : f32
    %second = arith.maxnumf %y, %x : f32
    "test.use"(%first, SECOND) : (f32, f32) -> ()
  }
  return
}"""


def test_one_tie_of_the_source_does_not_serve_as_two():
    once, twice = (TIE.replace("SECOND", name) for name in ("%first", "%second"))
    assert validate(once, twice, method="prove").verdict == "unknown"
    assert validate(twice, once, method="prove").verdict == "proved"
