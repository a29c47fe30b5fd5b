"""The `llvm` dialect, by LLVM's language reference."""

from mlir_encodings.dialects.llvm import (
    aggregates,
    arithmetic,
    constants,
    control,
    floating,
    hints,
    integers,
    memory,
    undefined,
    vectors,
)

__all__ = [
    "aggregates", "arithmetic", "constants", "control", "floating", "hints", "integers",
    "memory", "undefined", "vectors",
]  # fmt: skip
