"""Brings what other releases and xDSL print to MLIR 22's generic form."""

from mlir_encodings.ir import Op


def upgrade(module: Op) -> None:
    for op in module.walk():
        op.attributes.pop("linalg.memoized_indexing_maps", None)
