"""Which op, type and attribute belongs to which dialect."""

from xdsl.ir import Dialect

from mlir_ktdp.dialects import attributes, direct, indirect, ktdf, spyreop, unmodelled, views

DIALECTS = [
    Dialect(
        "ktdp",
        [
            views.MemoryViewOp,
            direct.AccessTileOp,
            direct.LoadOp,
            direct.StoreOp,
            direct.ComputeTileIdOp,
            indirect.IndirectTileOp,
            indirect.RegionTerminatorOp,
            unmodelled.DistributedViewOp,
            unmodelled.RuntimeArgExtractOp,
            *unmodelled.unreadable_ops("ktdp", "inter_tile_produce", "inter_tile_reduce"),
        ],
        [
            attributes.AccessTileType,
            attributes.MemorySpaceAttr,
            attributes.SpyreMemorySpaceAttr,
            unmodelled.RuntimeArgType,
        ],
    ),
    Dialect(
        "ktdp_lowering",
        [
            views.LoweredViewOp,
            indirect.LoweredTileOp,
            *unmodelled.unreadable_ops("ktdp_lowering", "load", "store", "ind_load", "ind_store"),
        ],
    ),
    Dialect("spyreop", [spyreop.IndexToAddressOp]),
    Dialect("ktdf", [], [ktdf.LoopTypeAttr]),
    Dialect("ktdf_arch", [ktdf.DeviceOp]),
]
