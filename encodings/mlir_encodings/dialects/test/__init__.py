"""The ops of compiler tests. A few state facts for an analysis, and the rest are opaque."""

from mlir_encodings.dialects.test import bounds, opaque, ranges

__all__ = ["bounds", "opaque", "ranges"]
