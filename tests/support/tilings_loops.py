"""Loops, in the short form of `tilings_by_hand`, for tests of the proof rules."""

from support.tilings_by_hand import each, fold, loop, op

ADD, NSW, NUW = op("addi"), op("addi", "overflow<nsw>"), op("addi", "overflow<nuw>")
ADDF = op("addf")
HORNER = "%twice = arith.addi %acc, %acc : E\n%new = arith.addi %twice, %e : E"
DOUBLE = "%new = arith.addi %e, %e : E"
BACKWARDS = "{{%n - 1 - %i}}"
SEQUENTIAL, STRICT = {"order": "sequential"}, {"strict_float": True}


def tiled(step, size="4", by="%c4", init="%r_acc"):
    stop = f"{{{{%t + {size}, %n}}}}"
    inner = fold(step, start="%t", stop=stop, init=init, result="%tile")
    return loop(inner + "%new = arith.select %true, %tile, %tile : E", by=by, at="%t").replace(
        "%r = ", "%true = arith.constant true\n%r = ", 1
    )


def partials(step, merge, neutral):
    inner = fold(step, start="%t", stop="{{%t + 2, %n}}", init="%neutral", result="%part")
    outer = loop(inner + merge.replace("%e ", "%part "), by="%c2", at="%t")
    return f"%neutral = arith.constant {neutral} : E\n{outer}"


def writes(read="%i", write="%i", of="%a", into="%acc", **more):
    step = f"""%e = tensor.extract {of}[{read}] : T
      %v = arith.addi %e, %e : E
      %new = tensor.insert %v into {into}[{write}] : T"""
    return loop(step, **{"init": "%b", "type": "T"} | more)


def copy(read="%i", write="%i", of="%p"):
    return f"%v = memref.load {of}[{read}] : M\nmemref.store %v, %m[{write}] : M"


def parallel(body, stop="%n"):
    return f"scf.parallel (%i) = (%c0) to ({stop}) step (%c1) {{\n{body}\nscf.reduce\n}}\n"


def steps(*indices, step=HORNER, init="%x", result="%r"):
    """Steps at these indices, with no loop."""
    text = ""
    for number, index in enumerate(indices):
        name, new = f"{result}_{number}", f"{result}_{number}_new"
        line = f"%e = tensor.extract %a[{index}] : T\n{step}\n".replace("%acc", init)
        init = result if number == len(indices) - 1 else new
        text += line.replace("%new", init).replace("%e", name).replace("%twice", f"{name}_twice")
    return text


def unrolled(*offsets):
    body = steps(*(f"{{{{%i + {n}}}}}" for n in offsets), init="%r0_acc", result="%r0_new")
    main = loop(body, stop="{{%n - %n mod 2}}", by="%c2", result="%r0")
    return main + fold(HORNER, start="{{%n - %n mod 2}}", init="%r0")


def guarded(test, step):
    return f"""%keep = arith.cmpi {test} : index
      %new = scf.if %keep -> E {{
        %e = tensor.extract %a[%i] : T
        {step.replace("%new", "%kept")}
        scf.yield %kept : E
      }} else {{
        scf.yield %acc : E
      }}"""


def padded(step, padding):
    body = f"""%inside = arith.cmpi slt, %i, %n : index
      %e = scf.if %inside -> E {{
        %v = tensor.extract %a[%i] : T
        scf.yield %v : E
      }} else {{
        %pad = arith.constant {padding} : E
        scf.yield %pad : E
      }}
      {step}"""
    return loop(body, stop="{{(%n ceildiv 4) * 4}}")


def two_states(first, second):
    return f"""%r, %other = scf.for %i = %c0 to %n step %c1 iter_args(%u = %x, %w = %x) -> (E, E) {{
      %e = tensor.extract %a[%i] : T
      %sum = arith.addi %u, %e : E
      scf.yield {first}, {second} : E, E
    }}"""


def divides(of="%a", **more):
    return each(f"%e = tensor.extract {of}[%i] : T\n%d = arith.divui %x, %e : E", **more)


def when(test, body):
    return f"%test = arith.cmpi {test} : index\nscf.if %test {{\n{body}\n}}\n"


NOT_EMPTY = '%some = arith.cmpi sgt, %n, %c0 : index\ncf.assert %some, "not empty"\n'
FRESH = "%raw = tensor.empty(%n) : tensor<?xE>\n%fresh = tensor.cast %raw : tensor<?xE> to T\n"
LOAD = "%v = memref.load %p[{}] : M"


def scan(step=ADD, start="%c1", back="{{%i - 1}}"):
    """Each element of `%m` takes in the one before it, so the loop has no summary."""
    body = f"""%acc = memref.load %m[{back}] : M
      %e = memref.load %m[%i] : M
      {step}
      memref.store %new, %m[%i] : M"""
    return each(body, start=start)


def counting(amount, value="%acc", before=""):
    """A loop that carries a counter, and stores `value` at each iteration."""
    return loop(
        f"""{before}
        %number = arith.index_cast %t : index to E
        %times = arith.muli %number, {amount} : E
        %closed = arith.addi %x, %times : E
        memref.store {value}, %p[%t] : M
        %new = arith.addi %acc, {amount} : E""",
        at="%t",
    )


ONE = "%one = arith.constant 1 : E"
SCANNED = (
    scan().replace("%acc", "%u").replace("%new", "%w").replace("%e", "%y")
    + """
    %loaded = memref.load %m[%last] : M
    %small = arith.cmpi slt, %loaded, %x : E
    %amount = scf.if %small -> E {
      %one = arith.constant 1 : E
      scf.yield %one : E
    } else {
      %two = arith.constant 2 : E
      scf.yield %two : E
    }"""
)
