"""The indexing maps of the named linalg ops that xDSL has no structured op for."""

from xdsl.dialects.builtin import AffineMapAttr, ArrayAttr, DenseIntElementsAttr
from xdsl.ir import Operation
from xdsl.ir.affine import AffineExpr, AffineMap
from xdsl.utils.hints import isa

_KERNEL_LOOP = {"D": "x", "H": "y", "W": "z"}
_POOLS = {
    "nwc": "nwcz nWc z nwc",
    "ncw": "ncwz ncW z ncw",
    "nhwc": "nhwcyz nHWc yz nhwc",
    "nchw": "nchwyz ncHW yz nchw",
    "ndhwc": "ndhwcxyz nDHWc xyz ndhwc",
}
# The loops in order, then each operand's axes. `W` is `w * stride + z * dilation`, and so on.
LAYOUTS = {
    "dot": "k k k -",
    "matvec": "mk mk k m",
    "vecmat": "nk k kn n",
    "batch_matvec": "bmk bmk bk bm",
    "batch_vecmat": "bnk bk bkn bn",
    "batch_matmul": "bmnk bmk bkn bmn",
    "batch_reduce_matmul": "bmnk bmk bkn mn",
    "mmt4d": "mnkabc mkac nkbc mnab",
    "conv_1d": "wz W z w",
    "conv_2d": "hwyz HW yz hw",
    "conv_3d": "dhwxyz DHW xyz dhw",
    "conv_1d_nwc_wcf": "nwfzc nWc zcf nwf",
    "conv_1d_ncw_fcw": "nfwcz ncW fcz nfw",
    "conv_3d_ndhwc_dhwcf": "ndhwfxyzc nDHWc xyzcf ndhwf",
    "depthwise_conv_1d_nwc_wc": "nwcz nWc zc nwc",
    "depthwise_conv_2d_nhwc_hwc": "nhwcyz nHWc yzc nhwc",
    **{f"pooling_{axes}_{kind}": _POOLS[axes] for axes in _POOLS for kind in ("sum", "max")},
    **{f"pooling_{axes}_min": _POOLS[axes] for axes in ("nwc", "nhwc", "ndhwc")},
}


def named_maps(name: str, op: Operation) -> tuple[AffineMap, ...] | None:
    """One map for each operand of `op`, or None if they are not known."""
    if not name.startswith("linalg."):
        return None
    attributes = op.attributes | op.properties
    if isa(given := attributes.get("indexing_maps"), ArrayAttr[AffineMapAttr]):
        return tuple(each.data for each in given)
    if (layout := LAYOUTS.get(name.removeprefix("linalg."))) is None:
        return None
    loops, *operands = layout.split()
    windows = [axis for axis in operands[0] if axis in _KERNEL_LOOP]

    def factor(attribute: str, axis: str) -> int:
        values = attributes.get(attribute)
        if not isa(values, DenseIntElementsAttr):
            return 1
        return values.get_values()[windows.index(axis)]

    def index(axis: str) -> AffineExpr:
        own = AffineExpr.dimension(loops.index(axis.lower()))
        if axis not in windows:
            return own
        kernel = index(_KERNEL_LOOP[axis])
        return own * factor("strides", axis) + kernel * factor("dilations", axis)

    return tuple(AffineMap(len(loops), 0, tuple(map(index, axes.strip("-")))) for axes in operands)
