"""Named linalg ops, and generics that nearly are one."""

from dataclasses import dataclass

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.generic import Operand, write_generic
from mlir_validator.workflows.hunt.kernels.writing import Kernel, Value, Writer, shaped, typed


@dataclass(frozen=True)
class _Layout:
    """One letter to a dimension. `H` and `W` are what the windows `p` and `q` slide over."""

    operands: str
    loops: str
    casts: bool = True


_CONTRACTIONS = {
    "matmul": _Layout("mk kn mn", "mnk"),
    "batch_matmul": _Layout("bmk bkn bmn", "bmnk"),
    "matvec": _Layout("mk k m", "mk"),
    "batch_reduce_matmul": _Layout("bmk bkn mn", "bmnk"),
}
_WINDOWS = {
    "conv_1d_nwc_wcf": _Layout("bWk qkn bwn", "bwnqk"),
    "conv_1d_ncw_fcw": _Layout("bkW nkq bnw", "bnwkq"),
    "depthwise_conv_1d_nwc_wc": _Layout("bWn qn bwn", "bwnq"),
    "conv_2d_nhwc_hwcf": _Layout("bHWk pqkn bhwn", "bhwnpqk"),
    "conv_2d_nchw_fchw": _Layout("bkHW nkpq bnhw", "bnhwkpq"),
    "pooling_nwc_sum": _Layout("bWn q bwn", "bwnq"),
    "pooling_nwc_max_unsigned": _Layout("bWn q bwn", "bwnq"),
    "pooling_nhwc_min": _Layout("bHWn pq bhwn", "bhwnpq"),
    "pooling_nchw_max": _Layout("bnHW pq bnhw", "bnhwpq"),
}
_POINTWISE = dict.fromkeys(("add", "sub", "mul", "max", "min"), _Layout("mn mn mn", "mn", False))
_LAYOUTS = _CONTRACTIONS | _WINDOWS | _POINTWISE
_UNDEFINED = (("sub", "i1"), ("pooling_nwc_max_unsigned", "f32"))
_TAKE_A_CAST = ("matmul", "batch_matmul", "batch_reduce_matmul")


def _sizes(choices: Choices) -> dict[str, int]:
    sizes = {letter: choices.number(f"size {letter}", 2, 3) for letter in "mnkw"}
    sizes |= {"b": choices.number("batch", 1, 2), "h": 1, "p": 1, "q": 2}
    if choices.twist("tall window", 0.3):
        sizes |= {"h": 2, "p": 2}
    if choices.twist("unit extent", 0.2):
        sizes[choices.pick("unit", "mnkwq")] = 1
    return sizes


def _elements(choices: Choices, casts: bool) -> tuple[str, str]:
    """The element types of the inputs and of the result."""
    traits = ("i1", "floats", *("widening", "widening") * casts)
    types = {"i1": ("i1", "i1"), "floats": ("f32", "f32"), "widening": ("i8", "i32")}
    return types.get(choices.one_twist("elements", traits, 0.65) or "", ("i8", "i8"))


def named(choices: Choices) -> Kernel:
    name = choices.one_twist("op", list(_LAYOUTS)[1:], 0.85) or "matmul"
    return _named(choices, name)


def convolution_2d(choices: Choices) -> Kernel:
    names = [name for name, layout in _WINDOWS.items() if "p" in layout.loops]
    return _named(choices, choices.one_twist("op", names[1:], 0.9) or names[0])


def matmul(choices: Choices) -> Kernel:
    return _named(choices, "batch_matmul" if choices.twist("batch_matmul", 0.3, "op") else "matmul")


def _named(choices: Choices, name: str) -> Kernel:
    layout, sizes, writer, attributes = _LAYOUTS[name], _sizes(choices), Writer(), ""
    narrow, wide = _elements(choices, layout.casts)
    if (name, narrow) in _UNDEFINED:
        narrow = wide = "i8"
    if name in _WINDOWS:
        stride = 1 + choices.twist("strides", 0.35)
        dilation = 1 + choices.twist("dilations", 0.35)
        for whole, out, window in ("Hhp", "Wwq"):
            sizes[whole] = (sizes[out] - 1) * stride + (sizes[window] - 1) * dilation + 1
        type = f"tensor<{1 + ('p' in layout.loops)}xi64>"
        attributes = (
            f" {{dilations = dense<{dilation}> : {type}, strides = dense<{stride}> : {type}}}"
        )
    if name in _TAKE_A_CAST and narrow != wide and choices.twist("unsigned cast", 0.5):
        attributes = " {cast = #linalg.type_fn<cast_unsigned>}"
    elements, letters = (narrow, narrow, wide), layout.operands.split()
    *inputs, output = (
        writer.argument(shaped("tensor", [sizes[letter] for letter in dims], element))
        for dims, element in zip(letters, elements, strict=True)
    )
    text = f"linalg.{name}{attributes} ins({typed(inputs)}) outs({typed([output])})"
    return Kernel(
        text=writer.function([writer.op(f"{text} -> {output.type}", output.type)]),
        op=f"linalg.{name}",
        extents=tuple(sizes[letter] for letter in layout.loops),
        reductions=tuple(dim for dim, each in enumerate(layout.loops) if each not in letters[-1]),
        elements=elements,
    )


def lookalike(choices: Choices) -> Kernel:
    """A generic that is a contraction or a binary op, or differs from one in a detail."""
    layout = _POINTWISE["add"] if choices.twist("pointwise", 0.3) else _CONTRACTIONS["matmul"]
    sizes, writer, letters = _sizes(choices), Writer(), layout.operands.split()
    narrow, wide = _elements(choices, layout.casts)
    if choices.number("square", 0, 1):
        sizes = dict.fromkeys(sizes, sizes["m"])
    if choices.twist("transpose", 0.3):
        position = choices.number("transposed", 0, 2)
        letters[position] = letters[position][::-1]
    *inputs, output = (
        Operand(
            writer.argument(shaped("tensor", [sizes[letter] for letter in dims], element)),
            element,
            [f"d{layout.loops.index(letter)}" for letter in dims],
        )
        for dims, element in zip(letters, (narrow, narrow, wide), strict=True)
    )
    suffix, reductions = "f" if wide == "f32" else "i", (2,) * layout.casts

    def body(elements: list[Value], carried: list[Value]) -> list[Value]:
        if narrow != wide:
            cast = "extui" if choices.twist("unsigned cast", 0.5) else "extsi"
            elements = [writer.cast(cast, element, wide) for element in elements]
        if choices.twist("swapped operands", 0.25):
            elements.reverse()
        if choices.twist("repeated operand", 0.15):
            elements[1] = elements[0]
        value = writer.arith(("mul" if reductions else "sub") + suffix, *elements)
        if suffix == "f" and choices.twist("unary op in the body", 0.5):
            value = writer.arith("negf", value)
        return [writer.arith(f"add{suffix}", carried[0], value) if reductions else value]

    rank = len(layout.loops)
    results = write_generic(writer, inputs, [output], body, rank=rank, reductions=reductions)
    return Kernel(
        text=writer.function(results),
        op="linalg.generic",
        extents=tuple(sizes[letter] for letter in layout.loops),
        reductions=reductions,
        elements=(narrow, narrow, wide),
    )
