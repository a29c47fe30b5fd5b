"""Times the array path beside plain NumPy, and writes a section of reports/wrong-models.md.

Run it as: OPENBLAS_NUM_THREADS=1 python benchmarks/array_kernels.py
"""

import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from publish import machine, table, write_section

from mlir_encodings.machine.inputs import Inputs
from mlir_validator.checking.arrays import bounds
from mlir_validator.checking.arrays.replaying import ArrayReplay
from mlir_validator.checking.arrays.storage import Stored
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.syntax import Text, read_program
from support.on_arrays import problem_for
from support.snippets import function

ROWS = "T<256x1024xf32>"


def matmul_in_order(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    for k in range(len(b)):
        c = c + a[:, k, None] * b[k]
    return c


def convolution(
    image: np.ndarray, filter: np.ndarray, out: np.ndarray, product: Callable
) -> object:
    windows = np.lib.stride_tricks.sliding_window_view(image, (3, 3), (1, 2))
    columns = windows.transpose(0, 1, 2, 4, 5, 3).reshape(-1, 288)
    return product(columns, filter.reshape(288, -1), out.reshape(-1, 64))


def by_blas(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    return c + a @ b


KERNELS = {
    "add": (f"a: {ROWS}; b: {ROWS} -> {ROWS}", "%r = arith.addf %a, $b", np.add, np.add),
    "tanh": (f"a: {ROWS} -> {ROWS}", "%r = math.tanh $a", np.tanh, np.tanh),
    "row sums": (
        f"a: {ROWS}; b: T<256xf32> -> T<256xf32>",
        "%r = linalg.reduce { arith.addf } ins($a) outs($b) dimensions = [1]",
        lambda a, b: b + a.sum(1),
        lambda a, b: np.add.accumulate(np.column_stack([b, a]), 1)[:, -1],
    ),
    "matmul": (
        f"a: T<256x256xf32>; b: {ROWS}; c: {ROWS} -> {ROWS}",
        "%r = linalg.matmul ins(%a, %b : @a, @b) outs($c) -> @c",
        by_blas,
        matmul_in_order,
    ),
    "3x3 convolution": (
        "a: T<1x58x58x32xf32>; b: T<3x3x32x64xf32>; c: T<1x56x56x64xf32> -> T<1x56x56x64xf32>",
        "%r = linalg.conv_2d_nhwc_hwcf ins(%a, %b : @a, @b) outs($c) -> @c",
        lambda *operands: convolution(*operands, by_blas),
        lambda *operands: convolution(*operands, matmul_in_order),
    ),
}


def seconds(run: Callable[[], object]) -> float:
    return min(timeit.repeat(run, number=1, repeat=7, timer=time.process_time))


def row(name: str, signature: str, body: str, *plain: Callable) -> list[object]:
    module = read_program(Text(name, function(signature, body))).module
    problem, solver = problem_for(module, module)
    replay, generator = (
        ArrayReplay(problem, Inputs(concrete=True), solver),
        np.random.default_rng(0),
    )
    given = {x: generator.standard_normal(shape, "f4") for x, shape in replay.inputs.shapes.items()}

    def stored(array) -> Stored:
        values = np.broadcast_to(given[array], given[array].shape)
        return Stored(bounds.Element(bounds.exactly(values.T), bounds.FALSE), 0, values.shape)

    def run(side) -> None:
        side.execution(stored, Budget(solver.deadline, 10**9)).run(side.statements)

    usual, in_order = (seconds(lambda: each(*given.values())) for each in plain)  # noqa: B023
    target, source = seconds(lambda: run(replay.target)), seconds(lambda: run(replay.source))
    ratios = (f"{ratio:.1f}" for ratio in (target / usual, target / in_order, source / usual))
    return [name, f"{1000 * usual:.2f} ms", *ratios]


def main() -> None:
    header = ["kernel", "NumPy", "target / NumPy", "target / NumPy in order", "source / NumPy"]
    rows = [row(name, *kernel) for name, kernel in KERNELS.items()]
    write_section("wrong-models.md", "Arrays beside NumPy", f"{table(header, rows)}\n\n{machine()}")


if __name__ == "__main__":
    main()
