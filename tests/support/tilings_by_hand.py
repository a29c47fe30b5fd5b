"""Short ways to write small pairs of loop programs, and to ask each engine about them.

A body sees the tensors `%a` and `%b`, the buffers `%m` and `%p`, all of length `%n`, the scalar
`%x`, the index `%q`, and the indices `%c0` to `%c4`. It returns `%r`, or nothing. `T`, `M`, `S`
and `E` are the types of a tensor, a buffer, a tensor of rank 0 and an element.
"""

import re
from dataclasses import dataclass, field
from itertools import count

from mlir_validator.checking.options import Options
from mlir_validator.pipelines.validation import validate_programs
from support.tilings_trials import read_pairs

_PRELUDE = """
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c3 = arith.constant 3 : index
%c4 = arith.constant 4 : index
%n = tensor.dim %a, %c0 : T
%last = arith.subi %n, %c1 : index
"""
_SAME_LENGTHS = """
%lengths = linalg.add ins(%a, %b : T, T) outs(%b : T) -> T
%length_m = memref.dim %m, %c0 : M
%length_p = memref.dim %p, %c0 : M
%fits_m = arith.cmpi eq, %length_m, %n : index
%fits_p = arith.cmpi eq, %length_p, %n : index
cf.assert %fits_m, "same length"
cf.assert %fits_p, "same length"
"""


def _expand_indices(body):
    """`{{%i * 2 + 1}}` becomes an index that is computed on the line before."""
    lines, numbers = [], count()

    def computed(match):
        names = list(dict.fromkeys(re.findall(r"%\w+", match[1])))
        expression = re.sub(r"%\w+", lambda name: f"s{names.index(name[0])}", match[1])
        symbols, result = ", ".join(f"s{n}" for n in range(len(names))), f"%index{next(numbers)}"
        op = "min" if "," in expression else "apply"
        lines.append(
            f"{result} = affine.{op} affine_map<()[{symbols}] -> ({expression})>"
            f"()[{', '.join(names)}]"
        )
        return result

    for line in body.splitlines():
        lines.append(re.sub(r"\{\{(.*?)\}\}", computed, line))
    return "\n".join(lines)


def loop(step, start="%c0", stop="%n", by="%c1", init="%x", result="%r", type="E", at="%i"):
    """`step` takes `%acc` to `%new`, at `at`. Each loop's names start with those of its result."""
    text = f"""{result} = scf.for {at} = {start} to {stop} step {by}
        iter_args(%acc = {init}) -> {type} {{
      {step}
      scf.yield %new : {type}
    }}
    """
    return re.sub(r"%(acc|new|e)\b", rf"{result}_\1", text)


def each(body, start="%c0", stop="%n", by="%c1", at="%i"):
    return f"scf.for {at} = {start} to {stop} step {by} {{\n{body}\n}}\n"


def fold(step, index="%i", of="%a", **more):
    """A loop whose `step` also sees the element `%e`."""
    return loop(f"%e = tensor.extract {of}[{index}] : T\n{step}", **more)


def reduction(step, of="%a", init="%x", result="%r"):
    """As `fold`, but as a structured op."""
    text = f"""{result}_in = tensor.from_elements {init} : S
    {result}_out = linalg.generic {{indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
        iterator_types = ["reduction"]}} ins({of} : T) outs({result}_in : S) {{
    ^bb0(%e: E, %acc: E):
      {step}
      linalg.yield %new : E
    }} -> S
    {result} = tensor.extract {result}_out[] : S
    """
    return re.sub(r"%(acc|new|e)\b", rf"{result}_\1", text)


def mapped(step, of="%a", result="%r"):
    """The tensor of what `step` makes of each element `%e`."""
    return f"""{result} = linalg.generic {{
        indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
        iterator_types = ["parallel"]}} ins({of} : T) outs(%b : T) {{
    ^bb0(%e: E, %old: E):
      {step}
      linalg.yield %new : E
    }} -> T
    """


def op(name, flags=""):
    return f"%new = arith.{name} %acc, %e {flags} : E"


@dataclass(frozen=True)
class Twins:
    """A source, a target that refines it, and others that do not. Either may be missing."""

    source: str
    right: str | None
    wrong: tuple[str, ...] = ()
    returns: str = "E"
    element: str = "i8"
    length: int | str = "?"
    options: dict = field(default_factory=dict)

    def function(self, body, is_source):
        returned = f"%r : {self.returns}" if self.returns else ""
        text = (
            f"func.func @f(%a: T, %b: T, %m: M, %p: M, %x: E, %q: index) -> ({self.returns}) {{"
            f"{_PRELUDE}{_SAME_LENGTHS * is_source}{_expand_indices(body)}\nreturn {returned}\n}}\n"
        )
        types = {"T": "tensor<NxE>", "M": "memref<NxE>", "S": "tensor<E>"}
        text = re.sub(r"\b[TMS]\b", lambda name: types[name[0]], text)
        return re.sub(r"(?<=[x\W])E\b", self.element, text).replace("<Nx", f"<{self.length}x")

    def texts(self, target):
        return self.function(self.source, True), self.function(target, False)

    def report(self, target, method="auto", **more):
        [pair] = read_pairs([self.texts(target)])
        options = Options(method=method, timeout=120, **self.options, **more)
        return validate_programs(*pair, options).functions[0]


def wrong_twins(pairs):
    """Each wrong target of some named `Twins`, with those twins, under a name of its own."""
    return {
        f"{name} {number}": (twins, wrong)
        for name, twins in pairs.items()
        for number, wrong in enumerate(twins.wrong)
    }
