"""What the embedded compiler tiles is valid MLIR, and computes the same bits under mlir-runner."""

import re
from dataclasses import dataclass

import numpy as np
import pytest

from mlir_validator.compilers import Transform, find_compiler
from mlir_validator.syntax import Text
from mlir_validator.system.processes import run_process
from mlir_validator.workflows.triage.reproducer.lowering import library_of, lowering
from support.needs import need_tool
from support.schedules import match, schedule, tile, tile_reduction


@dataclass
class Kernel:
    """`op` reads %v0, %v1..., typed T0, T1..., and gives %out. A negative size is dynamic."""

    op: str
    shapes: list
    steps: list
    element: str = "i32"
    outputs: int = 1
    values: tuple = (-9, -7, -3, 1, 3, 5, 7, 11, 13)

    def text(self):
        """A function that returns a hash of the op's results."""
        random, lines, types = np.random.default_rng(0), [], []
        for at, shape in enumerate(self.shapes):
            sizes = [abs(size) for size in shape]
            data = random.choice(self.values, sizes).tolist()
            static = self.type(sizes)
            types.append(self.type(shape))
            lines.append(f"%k{at} = arith.constant dense<{data}> : {static}")
            lines.append(f"%v{at} = tensor.cast %k{at} : {static} to {types[-1]}")
        op = re.sub(r"\bT(\d)", lambda found: types[int(found[1])], self.op)
        lines.append(f"%out:{self.outputs} = " + re.sub(r"\bE\b", self.element, op))
        lines += ["%h0 = arith.constant 0 : i64", "%prime = arith.constant 1000003 : i64"]
        lines += [f"%at{at} = arith.constant {at} : index" for at in range(8)]
        n, width = 0, self.element[1:]
        for result, shape in enumerate(self.shapes[-self.outputs :]):
            for index in np.ndindex(*map(abs, shape)):
                where = ", ".join(f"%at{each}" for each in index)
                lines += [
                    f"%e{n} = tensor.extract %out#{result}[{where}] : {self.type(shape)}",
                    f"%b{n} = arith.bitcast %e{n} : {self.element} to i{width}",
                    f"%w{n} = arith.extui %b{n} : i{width} to i64",
                    f"%m{n} = arith.muli %h{n}, %prime : i64",
                    f"%h{n + 1} = arith.addi %m{n}, %w{n} : i64",
                ]
                n += 1
        return "\n".join(["func.func @kernel() -> i64 {", *lines, f"return %h{n} : i64", "}"])

    def type(self, shape):
        return (
            f"tensor<{''.join('?x' if size < 0 else f'{size}x' for size in shape)}{self.element}>"
        )


def generic(maps, iterators, body, outputs=1):
    dims = ", ".join("ijk"[: len(iterators)])
    written = ", ".join(f"affine_map<({dims}) -> ({each})>" for each in maps)
    kinds = ", ".join('"parallel"' if each == "p" else '"reduction"' for each in iterators)
    ins, outs = range(len(maps) - outputs), range(len(maps) - outputs, len(maps))
    arguments = ", ".join(f"%a{at}: E" for at in range(len(maps)))
    return (
        f"linalg.generic {{indexing_maps = [{written}], iterator_types = [{kinds}]}} "
        f"ins({operands(ins)}) outs({operands(outs)}) {{\n^bb0({arguments}):\n{body}\n}}"
        f" -> ({', '.join(f'T{at}' for at in outs)})"
    )


def operands(positions):
    return (
        ", ".join(f"%v{at}" for at in positions) + " : " + ", ".join(f"T{at}" for at in positions)
    )


def named(name, inputs=2, attributes=""):
    ins, outs = operands(range(inputs)), operands([inputs])
    return f"{name} {attributes} ins({ins}) outs({outs}) -> T{inputs}"


def rows(combiner, element="i32", **options):
    body = f"%r = arith.{combiner} %a1, %a0 : E\nlinalg.yield %r : E"
    op = generic(["i, j", "i"], "pr", body)
    return Kernel(op, [[6, 3], [6]], [tile_reduction([0, 2])], element, **options)


ADD = "%r = arith.addi %a0, %a1 : E\nlinalg.yield %r : E"
MAC = "%p = arith.muli %a0, %a1 : E\n%r = arith.addi %a2, %p : E\nlinalg.yield %r : E"
INDEXED = """%i = linalg.index 0 : index\n%j = linalg.index 1 : index
    %s = arith.muli %i, %j : index\n%c = arith.index_cast %s : index to E
    %p = arith.muli %c, %a0 : E\n%r = arith.addi %a1, %p : E\nlinalg.yield %r : E"""
TWO = "%s = arith.addi %a0, %a1 : E\n%t = arith.maxsi %a2, %a0 : E\nlinalg.yield %s, %t : E, E"
REDUCE = "linalg.reduce { arith.addi } ins(%v0 : T0) outs(%v1 : T1) dimensions = [0, 2]"
CUBE = generic(["i, j, k", "j"], "rpr", ADD)
WINDOW = generic(["i * 2 + j + 1", "j", "i"], "pr", MAC)
MATMUL, MATRICES = named("linalg.matmul"), [[3, 5], [5, 4], [3, 4]]
DYNAMIC = [[-3, -5], [-5, -4], [-3, -4]]
TRANSPOSED = "indexing_maps = [{}]".format(
    ", ".join(f"affine_map<(i, j, k) -> ({each})>" for each in ("k, i", "k, j", "i, j"))
)
INTEGER_COMBINERS = "addi subi muli andi ori xori maxsi minsi maxui minui"
FLOAT_COMBINERS = "addf subf mulf maximumf minimumf maxnumf minnumf"

KERNELS = {
    **{name: rows(name, "i8") for name in INTEGER_COMBINERS.split()},
    **{f"{name} below 0": rows(name, "i8", values=(-128, -5, -2)) for name in ("maxsi", "minui")},
    **{f"{name} above 0": rows(name, "i8", values=(127, 5, 2)) for name in ("minsi", "maxui")},
    **{name: rows(name, "f32", values=(-8.0, -3.0, 0.5, 2.0)) for name in FLOAT_COMBINERS.split()},
    "two lanes": Kernel(CUBE, [[5, 2, 3], [2]], [tile_reduction([2, 0, 2])]),
    "one of two": Kernel(CUBE, [[-5, -2, -3], [-2]], [tile_reduction([0, 0, 2])]),
    "parallel too": Kernel(CUBE, [[5, 3, -3], [3]], [tile_reduction([3, 2, 2])]),
    "chosen lanes": Kernel(
        CUBE, [[5, 2, 3], [2]], [tile_reduction([2, 0, 2], extra="reduction_dims = [2]")]
    ),
    "tile beyond": Kernel(CUBE, [[5, 2, 3], [2]], [tile_reduction([8])]),
    "permuted": Kernel(
        generic(["i, j, k", "k, i"], "prp", ADD), [[2, 5, 3], [3, 2]], [tile_reduction([0, 2])]
    ),
    "index": Kernel(generic(["i, j", "i"], "pr", INDEXED), [[3, 5], [3]], [tile_reduction([2, 2])]),
    "two results": Kernel(
        generic(["i, j", "i", "i"], "pr", TWO, 2),
        [[3, -5], [3], [3]],
        [tile_reduction([0, 2], outputs=2)],
        outputs=2,
    ),
    "window": Kernel(WINDOW, [[10], [5], [3]], [tile_reduction([0, 2])]),
    "dynamic window": Kernel(WINDOW, [[-10], [-5], [-3]], [tile_reduction([0, 2])]),
    "reduce": Kernel(REDUCE, [[5, 2, 3], [2]], [tile_reduction([2, 0, 2])]),
    "split k": Kernel(MATMUL, DYNAMIC, [tile_reduction([0, 0, 2])]),
    "split k, transposed": Kernel(
        named("linalg.matmul", 2, TRANSPOSED), [[5, 3], [5, 4], [3, 4]], [tile_reduction([0, 0, 2])]
    ),
    "batch": Kernel(
        named("linalg.batch_matmul"), [[2, 3, 5], [2, 5, 2], [2, 3, 2]],
        [tile_reduction([0, 0, 0, 2])]
    ),
    "pooling": Kernel(
        named("linalg.pooling_nwc_max", 2, "{strides = dense<2> : tensor<1xi64>}"),
        [[1, 7, 2], [3], [1, 3, 2]],
        [tile([0, 2]), tile_reduction([0, 0, 0, 2], "%tiled")],
    ),
    "plain": Kernel(MATMUL, MATRICES, [tile([2, 2, 2])]),
    "plain, some dynamic": Kernel(MATMUL, DYNAMIC, [tile([2, 0, 2])]),
    "plain window": Kernel(WINDOW, [[-10], [-5], [-3]], [tile([2, 2])]),
    "plain reduce": Kernel(REDUCE, [[5, 2, 3], [2]], [tile([2, 1, 2])]),
    "interchange": Kernel(MATMUL, MATRICES, [tile([2, 2, 2], extra="interchange = [2, 0, 1]")]),
    "two levels": Kernel(MATMUL, DYNAMIC, [tile([2, 3, 4]), tile([1, 0, 3], "%tiled", "%again")]),
    "plain, then split": Kernel(MATMUL, MATRICES, [tile([2]), tile_reduction([0, 0, 2], "%tiled")]),
    "split, then plain": Kernel(
        generic(["i, j", "i"], "pr", INDEXED),
        [[3, 5], [3]],
        [tile_reduction([0, 3]), tile([0, 2], "%partial")],
    ),
}  # fmt: skip


def tiled(kernel):
    steps = schedule(match(kernel.op.split()[0]), *kernel.steps)
    source = Text("kernel.mlir", kernel.text())
    return find_compiler("builtin").compile(source, Transform(schedule=steps), 60).content


def differing(pairs):
    """The names of the pairs whose two functions return different hashes, from one run."""
    functions, main = [], ["%mask0 = arith.constant 0 : i64"]
    for at, pair in enumerate(pairs.values()):
        for side, text in zip("st", pair, strict=True):
            function = re.sub(r"^builtin.module \{(.*)\}\s*$", r"\1", text, flags=re.DOTALL)
            functions.append(function.replace("@kernel", f"@{side}{at}"))
            main.append(f"%{side}{at} = func.call @{side}{at}() : () -> i64")
        main += [
            f"%differs{at} = arith.cmpi ne, %s{at}, %t{at} : i64",
            f"%bit{at} = arith.constant {1 << at} : i64",
            f"%flag{at} = arith.select %differs{at}, %bit{at}, %mask0 : i64",
            f"%mask{at + 1} = arith.ori %mask{at}, %flag{at} : i64",
        ]
    ending = [f"return %mask{len(pairs)} : i64", "}"]
    program = "\n".join([*functions, "func.func @main() -> i64 {", *main, *ending])
    lowered = run_process([need_tool("mlir-opt-22"), *lowering()], program, 120)
    assert lowered.returncode == 0, lowered.stderr
    tool = need_tool("mlir-runner-22")
    runner = [tool, "--entry-point-result=i64", f"--shared-libs={library_of(tool)}"]
    ran = run_process(runner, lowered.stdout, 120)
    assert ran.returncode == 0, ran.stderr
    return {name for at, name in enumerate(pairs) if int(ran.stdout) >> at & 1}


@pytest.fixture(scope="module")
def targets():
    return {name: tiled(kernel) for name, kernel in KERNELS.items()}


def test_every_tiling_computes_what_its_source_does(targets):
    assert all("scf.for" in target for target in targets.values())
    assert differing({name: (KERNELS[name].text(), targets[name]) for name in KERNELS}) == set()


def test_the_comparison_sees_wrong_tilings(targets):
    wrong = {
        "muli": targets["muli"].replace("neutral = arith.constant 1", "neutral = arith.constant 0"),
        "subi": targets["subi"].replace("arith.addi %lane", "arith.subi %lane"),
        "index": targets["index"].replace("(d0 + d1)", "(d0)"),
    }
    assert differing({name: (KERNELS[name].text(), wrong[name]) for name in wrong}) == set(wrong)
