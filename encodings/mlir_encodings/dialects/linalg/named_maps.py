"""The indexing maps that named ops leave implicit."""

from mlir_encodings.errors import Malformed
from mlir_encodings.ir import AffineBinary, AffineExpr, AffineMap, Dim, Op
from mlir_encodings.terms.integers import wrapped

# The loops, outermost first, and then the loops that index each operand. `-` is a scalar.
CONTRACTIONS = {
    "dot": "k: k k -",
    "matvec": "mk: mk k m",
    "vecmat": "nk: k kn n",
    "matmul": "mnk: mk kn mn",
    "matmul_transpose_a": "mnk: km kn mn",
    "matmul_transpose_b": "mnk: mk nk mn",
    "quantized_matmul": "mnk: mk kn - - mn",
    "mmt4d": "MNKmnk: MKmk NKnk MNmn",
    "batch_matvec": "bmk: bmk bk bm",
    "batch_vecmat": "bnk: bk bkn bn",
    "batch_matmul": "bmnk: bmk bkn bmn",
    "batch_matmul_transpose_a": "bmnk: bkm bkn bmn",
    "batch_matmul_transpose_b": "bmnk: bmk bnk bmn",
    "batch_reduce_matmul": "bmnk: bmk bkn mn",
    "quantized_batch_matmul": "bmnk: bmk bkn - - bmn",
    "batch_mmt4d": "bMNKmnk: bMKmk bNKnk bMNmn",
    "fill_rng_2d": "mn: - - - mn",
}

# Their names spell out the layouts of the image and of the filter.
SLIDING = """
    conv_1d conv_2d conv_3d conv_1d_nwc_wcf conv_1d_ncw_fcw
    conv_2d_nhwc_hwcf conv_2d_nhwc_hwcf_q conv_2d_nhwc_fhwc conv_2d_nhwc_fhwc_q
    conv_2d_nchw_fchw conv_2d_nchw_fchw_q conv_2d_ngchw_fgchw conv_2d_ngchw_gfchw
    conv_2d_ngchw_gfchw_q conv_2d_nhwgc_gfhwc conv_2d_nhwgc_gfhwc_q
    conv_3d_ndhwc_dhwcf conv_3d_ndhwc_dhwcf_q conv_3d_ncdhw_fcdhw
    depthwise_conv_1d_nwc_wc depthwise_conv_1d_ncw_cw depthwise_conv_1d_nwc_wcm
    depthwise_conv_2d_nhwc_hwc depthwise_conv_2d_nhwc_hwc_q depthwise_conv_2d_nchw_chw
    depthwise_conv_2d_nhwc_hwcm depthwise_conv_2d_nhwc_hwcm_q
    depthwise_conv_3d_ndhwc_dhwc depthwise_conv_3d_ncdhw_cdhw depthwise_conv_3d_ndhwc_dhwcm
    pooling_nwc_sum pooling_nwc_max pooling_nwc_max_unsigned pooling_nwc_min
    pooling_nwc_min_unsigned pooling_ncw_sum pooling_ncw_max
    pooling_nhwc_sum pooling_nhwc_max pooling_nhwc_max_unsigned pooling_nhwc_min
    pooling_nhwc_min_unsigned pooling_nchw_sum pooling_nchw_max
    pooling_ndhwc_sum pooling_ndhwc_max pooling_ndhwc_min
""".split()  # noqa: SIM905

_SPATIAL = "dhw"
_TO_WINDOW = str.maketrans(_SPATIAL, _SPATIAL.upper())
"""A capital is the loop over the window, where the small letter is that over the output."""


def _projection(loops: str, axes: str) -> AffineMap:
    return AffineMap.projection(len(loops), [loops.index(axis) for axis in axes.strip("-")])


def contraction_maps(name: str) -> list[AffineMap]:
    loops, operands = CONTRACTIONS[name].split(":")
    return [_projection(loops, axes) for axes in operands.split()]


def _layouts(name: str) -> tuple[str, str, str, str]:
    """The loops, and the axes of the image, the filter and the output."""
    match name.removesuffix("_q").split("_"):
        case ["pooling", image, *_]:
            window = "".join(axis.upper() for axis in image if axis in _SPATIAL)
            return image + window, image, window, image
        case ["depthwise", "conv", _, image, filter]:
            spatial = "".join(axis for axis in image if axis in _SPATIAL)
            multiplier, window = "m" * ("m" in filter), spatial.upper()
            inner = f"{multiplier}{window}c" if "d" in spatial else f"c{multiplier}{window}"
            return f"n{spatial}{inner}", image, filter.translate(_TO_WINDOW), image + multiplier
        case ["conv", rank, *layouts]:
            image, filter = layouts or [_SPATIAL[-int(rank[0]) :]] * 2
            output = image.replace("c", "f")
            reduced = "".join(axis for axis in image.translate(_TO_WINDOW) if axis not in output)
            return output + reduced, image, filter.translate(_TO_WINDOW), output
    raise Malformed(f"{name} has no layout")


def sliding_maps(op: Op) -> list[AffineMap]:
    """The maps of a convolution or a pooling, with its strides and dilations."""
    name = op.name.removeprefix("linalg.")
    loops, image, filter, output = _layouts(name)
    spatial = [axis for axis in image if axis in _SPATIAL]
    strides, dilations = (
        dict(zip(spatial, op.integers(attribute, [1] * len(spatial)), strict=True))
        for attribute in ("strides", "dilations")
    )

    def scaled(loop: str, factor: int) -> AffineExpr:
        position = Dim(loops.index(loop))
        return position if factor == 1 else AffineBinary("*", position, wrapped(factor, 64))

    reads = tuple(
        AffineBinary("+", scaled(axis, strides[axis]), scaled(axis.upper(), dilations[axis]))
        if axis in spatial
        else scaled(axis, 1)
        for axis in image
    )
    zero_points = ["-", "-"] if name.endswith("_q") else []
    others = [_projection(loops, axes) for axes in (filter, *zero_points, output)]
    return [AffineMap(len(loops), 0, reads), *others]
