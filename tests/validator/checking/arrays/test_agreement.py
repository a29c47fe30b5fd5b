"""The array path and the element-by-element replay agree bit for bit, on poison and UB too."""

from collections import Counter
from contextlib import suppress
from random import Random

from mlir_encodings.machine import OutOfReach
from mlir_encodings.terms.core import term_scope
from mlir_validator.syntax import Text, read_programs
from support.needs import CASES, need_tool
from support.on_arrays import compare, problem_for, some_inputs

FOLDERS = "overflow", "carried-values", "order", "miscompiles"


def test_on_the_output_of_real_compilers():
    need_tool("mlir-opt-22")
    cases = sorted(x.parent for name in FOLDERS for x in (CASES / name).glob("*/case.json"))
    files = [case / name for case in cases for name in ("src.mlir", "tgt.mlir")]
    modules = [x.module for x in read_programs([Text(str(f), f.read_text()) for f in files])]
    seen = Counter()
    for case, source, target in zip(cases, modules[::2], modules[1::2], strict=True):
        with term_scope(), suppress(OutOfReach):
            (problem, solver), random = problem_for(source, target), Random(case.name)
            seen.update(compare(problem, some_inputs(problem, random), solver) for _ in range(2))
    assert min(seen["values"] // 10, seen["poison"], seen["ub"]) >= 5, seen
