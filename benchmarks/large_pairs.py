"""Times wrong pairs beside their right twins, and writes a section of reports/wrong-models.md.

Run it as: python benchmarks/large_pairs.py

It needs 2.5 GB in the temporary folder.
"""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from publish import COMMAND, machine, table, write_section

Pieces = Iterator[str]
WIDTH, LAYERS = 2048, 24


def commuted(side: str, op: str, left: str, right: str, is_last: bool = False) -> str:
    """A target swaps the operands, and a wrong one also subtracts in its last op."""
    operands = f"{left}, {right}" if side == "source" else f"{right}, {left}"
    return f"arith.{'subi' if is_last and side == 'wrong' else op} {operands} : i32\n"


def ops(side: str, count: int = 10_000) -> Pieces:
    yield "func.func @f(%v0: i32, %a: i32, %b: i32) -> i32 {\n"
    for n in range(count):
        op, other = (("xori", "%a"), ("addi", "%b"))[n % 2]
        yield f"%v{n + 1} = {commuted(side, op, f'%v{n}', other, n == count - 1)}"
    yield f"return %v{count} : i32\n}}"


def blocks(side: str, count: int = 333) -> Pieces:
    yield "func.func @f(%x: i32, %a: i32, %b: i32) -> i32 {\ncf.br ^join0(%x : i32)\n"
    for n in range(count):
        yield f"^join{n}(%v{n}: i32):\n%c{n} = arith.cmpi slt, %v{n}, %a : i32\n"
        yield f"cf.cond_br %c{n}, ^addi{n}, ^xori{n}\n"
        for op in "addi", "xori":
            yield f"^{op}{n}:\n%{op}{n} = {commuted(side, op, f'%v{n}', '%b', n == count - 1)}"
            yield f"cf.br ^join{n + 1}(%{op}{n} : i32)\n"
    yield f"^join{count}(%r: i32):\nreturn %r : i32\n}}"


def one_element(side: str, count: int = 10_000_000) -> Pieces:
    values, type = np.random.default_rng(0).integers(0, 2**31, count, "i4"), f"tensor<{count}xi32>"
    values[count * 2 // 3] += side == "wrong"
    yield "func.func @f(%i: index, %a: i32) -> i32 {\n"
    yield f'%table = arith.constant dense<"0x{values.tobytes().hex()}"> : {type}\n'
    yield f"%x = tensor.extract %table[%i] : {type}\n%y = {commuted(side, 'addi', '%x', '%a')}"
    yield "return %y : i32\n}"


def weights(side: str) -> Pieces:
    """Each layer mostly passes on what it is given, as a residual one does."""
    rows, square = f"tensor<4x{WIDTH}xf32>", f"tensor<{WIDTH}x{WIDTH}xf32>"
    yield f"func.func @f(%h0: {rows}) -> {rows} {{\n"
    for n in range(LAYERS):
        values = np.random.default_rng(n).standard_normal((WIDTH, WIDTH), "f4") / (8 * WIDTH)
        yield f'%w{n} = arith.constant dense<"0x{values.tobytes().hex()}"> : {square}\n'
        yield f"%p{n} = linalg.matmul ins(%h{n}, %w{n} : {rows}, {square}) "
        yield f"outs(%h{n} : {rows}) -> {rows}\n"
        op = "subf" if side == "wrong" and n == LAYERS // 2 else "addf"
        operands = f"%p{n}, %h0" if side == "source" else f"%h0, %p{n}"
        yield f"%h{n + 1} = arith.{op} {operands} : {rows}\n"
    yield f"return %h{LAYERS} : {rows}\n}}"


PAIRS: dict[str, Callable[[str], Pieces]] = {
    "10,000 ops": ops,
    "1,000 blocks": blocks,
    "a constant of 10 million elements, one of them changed": one_element,
    f"{LAYERS} layers with {LAYERS * WIDTH**2 * 4 / 1e6:.0f} MB of weights": weights,
}


def checked(source: Path, target: Path) -> tuple[str, float, float]:
    """The verdict, the CPU seconds, and the peak memory in MB."""
    with subprocess.Popen([COMMAND, "pair", source, target, "--json"], stdout=-1) as process:
        report, usage = json.load(process.stdout), os.wait4(process.pid, 0)[2]
    return report["verdict"], usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def write(name: str, folder: Path) -> None:
    for side in "source", "right", "wrong":
        with (folder / side).open("w") as file:
            file.writelines(PAIRS[name](side))


def row(name: str, folder: Path) -> list[object]:
    # A child's peak memory starts at its parent's, so this process must stay small.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write, name, folder).result()
    right, wrong = (checked(folder / "source", folder / side) for side in ("right", "wrong"))
    cells = (
        f"{verdict}, {seconds:.1f} s, {memory:.0f} MB"
        for verdict, seconds, memory in (right, wrong)
    )
    return [name, *cells, f"{wrong[1] / right[1]:.1f}"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [row(name, Path(folder)) for name in PAIRS]
    found = table(["pair", "right", "wrong", "ratio of the times"], rows)
    write_section("wrong-models.md", "Large pairs", f"{found}\n\n{machine()}")


if __name__ == "__main__":
    main()
