"""Programs for the benchmarks: kernels and networks in linalg, and schedules that tile them."""

from collections.abc import Sequence

from mlir_validator.compilers import Transform, find_compiler
from mlir_validator.syntax import Program, Text, read_program

HANDLE = "!transform.any_op"
Shape = Sequence[int | None]


def tensor(shape: Shape, element: str = "f32") -> str:
    return "tensor<" + "".join(f"{'?' if n is None else n}x" for n in shape) + f"{element}>"


def matmul(size: int | None, element: str = "i32", name: str = "matmul") -> str:
    t = tensor([size, size], element)
    return (
        f"func.func @{name}(%a: {t}, %b: {t}, %c: {t}) -> {t} {{\n"
        f"  %r = linalg.matmul ins(%a, %b : {t}, {t}) outs(%c : {t}) -> {t}\n"
        f"  return %r : {t}\n}}\n"
    )


def matmul_chain(length: int, size: int | None) -> str:
    """Each product feeds the next."""
    t = tensor([size, size], "i32")
    ops = [
        f"  %v{n + 1} = linalg.matmul ins(%v{n}, %b : {t}, {t}) outs(%c : {t}) -> {t}\n"
        for n in range(length)
    ]
    header = f"func.func @chain(%v0: {t}, %b: {t}, %c: {t}) -> {t} {{\n"
    return header + "".join(ops) + f"  return %v{length} : {t}\n}}\n"


def schedule(lines: Sequence[str]) -> Transform:
    body = "".join(f"    {line}\n" for line in lines)
    content = (
        "module attributes {transform.with_named_sequence} {\n"
        f"  transform.named_sequence @__transform_main(%root: {HANDLE} {{transform.readonly}}) {{\n"
        f"{body}    transform.yield\n  }}\n}}\n"
    )
    return Transform(schedule=Text("schedule.mlir", content))


def match(result: str, what: str) -> str:
    return f"{result} = transform.structured.match {what} in %root : ({HANDLE}) -> {HANDLE}"


def tile(result: str, handle: str, sizes: Sequence[int]) -> str:
    loops = sum(size > 0 for size in sizes)
    return (
        f"{result}, {result}_loops:{loops} = transform.structured.tile_using_for {handle} "
        f"tile_sizes {list(sizes)} : ({HANDLE}) -> ({', '.join([HANDLE] * (loops + 1))})"
    )


def tiling(levels: Sequence[Sequence[int]], op: str = "linalg.matmul") -> Transform:
    steps = [tile(f"%t{n + 1}", f"%t{n}", sizes) for n, sizes in enumerate(levels)]
    return schedule([match("%t0", f'ops{{["{op}"]}}'), *steps])


def compiled(source: str, transform: Transform) -> tuple[Text, Text]:
    text = Text("source.mlir", source)
    return text, find_compiler("mlir-opt-22").compile(text, transform, 600)


def pair(source: str, transform: Transform) -> tuple[Program, Program]:
    first, second = map(read_program, compiled(source, transform))
    return first, second
