"""Transform ops whose options must fit the kernel."""

from collections.abc import Iterable
from dataclasses import replace

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.writing import Kernel, is_float, listed
from mlir_validator.workflows.hunt.steps.step import HANDLE, Step, match, on_op

_TILING = "tiling"
_WRONG_PADDING = "padding that is not neutral"
_PARALLEL_REDUCTION = "reduction tiled in parallel"
_FIT = {"dynamic shapes": "the schedule must give vector sizes that cover the loops"}


def _parallel(kernel: Kernel) -> list[int]:
    return [dim for dim in range(len(kernel.extents)) if dim not in kernel.reductions]


def _sizes(choices: Choices, kernel: Kernel, dims: Iterable[int] | None = None) -> list[int]:
    """A size, which need not divide the extent, for some of `dims`, and 0 for the others."""
    everything = range(len(kernel.extents))
    allowed = list(everything if dims is None else dims)
    first = choices.pick("tiled", allowed) if allowed else None
    chosen = [d for d in allowed if d == first or choices.number(f"also {d}", 0, len(allowed)) < 2]
    return [choices.pick(f"tile {d}", (2, 3, 3, 4)) if d in chosen else 0 for d in everything]


def _loops(sizes: list[int]) -> int:
    return sum(map(bool, sizes))


def tile(choices: Choices, kernel: Kernel) -> Step:
    sizes = _sizes(choices, kernel)
    options = f"tile_sizes {sizes}"
    if _loops(sizes) == len(sizes) > 1 and choices.twist("interchange", 0.3):
        options += f" interchange = {choices.reordered('loops', range(len(sizes)))}"
    return on_op(kernel, "structured.tile_using_for", options, 1 + _loops(sizes), kin=_TILING)


def tile_forall(choices: Choices, kernel: Kernel) -> Step:
    races = kernel.reductions and choices.twist(_PARALLEL_REDUCTION, 0.2)
    sizes = _sizes(choices, kernel, kernel.reductions if races else _parallel(kernel))
    options = f"{'num_threads' if choices.twist('thread count', 0.5) else 'tile_sizes'} {sizes}"
    rule = {_PARALLEL_REDUCTION: "it is for the schedule to tile only parallel loops"}
    name = "structured.tile_using_forall"
    return on_op(kernel, name, options, 2, kin=_TILING, preconditions=rule)


def tile_reduction(choices: Choices, kernel: Kernel) -> Step:
    options = f"by tile_sizes = {_sizes(choices, kernel, kernel.reductions)}"
    return _partial_reduction(kernel, "for", options)


def tile_reduction_forall(choices: Choices, kernel: Kernel) -> Step:
    options = f"by num_threads = {_sizes(choices, kernel, kernel.reductions)}"
    return _partial_reduction(kernel, "forall", options)


def _partial_reduction(kernel: Kernel, loop: str, options: str) -> Step:
    name = f"structured.tile_reduction_using_{loop}"
    return on_op(kernel, name, options, 2 + 2 * kernel.results, kin=_TILING)


def split(choices: Choices, kernel: Kernel) -> Step:
    dim = choices.number("split", 0, len(kernel.extents) - 1)
    options = f"after {choices.number('after', 1, 3)} {{dimension = {dim}}}"
    step = on_op(kernel, "structured.split", options, None, kin=_TILING)
    return replace(step, script=(step.script[0], f"%parts = {step.script[1]}"))


def fuse(choices: Choices, kernel: Kernel) -> Step:
    sizes = _sizes(choices, kernel)
    return on_op(kernel, "structured.fuse", f"tile_sizes {sizes}", 1 + _loops(sizes), kin=_TILING)


def split_reduction(choices: Choices, kernel: Kernel) -> Step:
    extent = kernel.extents[kernel.reductions[0]]
    factor = choices.pick("factor", [n for n in range(2, extent) if extent % n == 0] or [extent])
    options = f"split_factor = {factor}, insert_split_dimension = 0"
    options += ", inner_parallel" * choices.twist("inner parallel", 0.4)
    return on_op(kernel, "structured.split_reduction", f"{{{options}}}", 4)


def interchange(choices: Choices, kernel: Kernel) -> Step:
    order = choices.reordered("loops", range(len(kernel.extents)))
    return on_op(kernel, "structured.interchange", f"iterator_interchange = {order}")


def pack(choices: Choices, kernel: Kernel) -> Step:
    sizes = _sizes(choices, kernel)
    if not choices.twist("block that does not divide", 0.5):
        sizes = [
            size and max(n for n in range(1, size + 1) if extent % n == 0)
            for size, extent in zip(sizes, kernel.extents, strict=True)
        ]
    return on_op(kernel, "structured.pack", f"packed_sizes = {sizes}")


def pad(choices: Choices, kernel: Kernel) -> Step:
    dims, value = _parallel(kernel), "1"
    if kernel.reductions and kernel.neutral is not None:
        dims = list(range(len(kernel.extents)))
        value = "3" if choices.twist(_WRONG_PADDING, 0.3) else kernel.neutral
    values = listed(
        f"{value}{'.0' * (is_float(type) and value.isdigit())} : {type}" for type in kernel.elements
    )
    multiples = [
        choices.pick(f"multiple {dim}", [n for n in range(2, 6) if kernel.extents[dim] % n])
        for dim in dims
    ]
    options = (
        f"pad_to_multiple_of {multiples} "
        f"{{padding_values = [{values}], padding_dimensions = {dims}}}"
    )
    rule = {_WRONG_PADDING: "the schedule pads a reduction with a value that changes its result"}
    return on_op(kernel, "structured.pad", options, 3, preconditions=rule)


def vectorize(choices: Choices, kernel: Kernel) -> Step:
    options = ""
    if kernel.op != "linalg.generic" or choices.twist("masking", 0.4):
        sizes = [n + choices.number(f"spare {d}", 0, 1) for d, n in enumerate(kernel.extents)]
        options = f"vector_sizes {sizes}"
    options += " {vectorize_nd_extract}" * ("tensor.extract " in kernel.text)
    return on_op(kernel, "structured.vectorize", options, None, kin="vectorize", preconditions=_FIT)


def vectorize_scalably(choices: Choices, kernel: Kernel) -> Step:
    """The last loop gets a multiple of `vscale` lanes, which covers it for every `vscale`."""
    *outer, last = (n + choices.number(f"spare {d}", 0, 1) for d, n in enumerate(kernel.extents))
    options = f"vector_sizes {[*outer, [last]]}"
    options += " {vectorize_nd_extract}" * ("tensor.extract " in kernel.text)
    return on_op(kernel, "structured.vectorize", options, None, kin="vectorize", preconditions=_FIT)


def vectorize_function(choices: Choices, kernel: Kernel) -> Step:
    function = replace(kernel, op="func.func", anchored=False)
    name = "structured.vectorize_children_and_apply_patterns"
    return on_op(function, name, "{vectorize_nd_extract, vectorize_padding}", kin="vectorize")


def lower_packing(choices: Choices, kernel: Kernel) -> Step:
    """`lower_pack` or `lower_unpack`, which take and give typed handles."""
    made: tuple[str, ...] = ("tensor.pad", "tensor.expand_shape", "linalg.transpose")
    if kernel.op == "linalg.unpack":
        made = ("tensor.empty", "linalg.transpose", "tensor.collapse_shape", "tensor.extract_slice")
    name = f"transform.structured.lower_{kernel.op.removeprefix('linalg.')}"
    own, *others = (f'!transform.op<"{op}">' for op in (kernel.op, *made))
    found = match("%op", kernel.op).removesuffix(HANDLE) + own
    return Step(
        name, script=(found, f"%new:{len(made)} = {name} %op : ({own}) -> ({listed(others)})")
    )


def peel(choices: Choices, kernel: Kernel) -> Step:
    front = choices.pick("end", (True, False))
    step = _on_a_loop(on_op(kernel, "loop.peel", f"{{peel_front = {str(front).lower()}}}", 2))
    return replace(step, kin="peel the front" if front else "peel the back")


def pipeline(choices: Choices, kernel: Kernel) -> Step:
    latency = choices.number("latency", 1, 2)
    rules = {"update in place": "pipelining moves reads ahead of the writes of earlier iterations"}
    options = f"{{read_latency = {latency} : i64}}"
    return _on_a_loop(on_op(kernel, "loop.pipeline", options, preconditions=rules))


def _on_a_loop(step: Step) -> Step:
    """For a transform that takes only a handle to `scf.for`."""
    typed = '!transform.op<"scf.for">'
    script = (
        step.script[0].removesuffix(HANDLE) + typed,
        step.script[1].replace(f": ({HANDLE})", f": ({typed})"),
    )
    return replace(step, script=script)


def permute(choices: Choices, kernel: Kernel) -> Step:
    order = choices.shared.pick("order", ("0,2,1", "1,0,2", "2,0,1"))
    return Step(
        "test-loop-permutation",
        (f"--test-loop-permutation=permutation-map={order} check-validity",),
    )


def unroll(choices: Choices, kernel: Kernel) -> Step:
    return on_op(kernel, "loop.unroll", f"{{factor = {choices.number('factor', 2, 4)}}}", None)


def unroll_and_jam(choices: Choices, kernel: Kernel) -> Step:
    return on_op(kernel, "loop.unroll_and_jam", "{factor = 2}", None)
