"""The one op of the llvm dialect that has a meaning."""

from mlir_validator.syntax.dialects.templates import declare

declare("llvm.mlir.undef", "{} : T", "-> T")
