"""MLIR's builtin types and attributes, read exactly as the text has them."""
