"""MLIR's tokens, types, attributes and ops, read exactly as the text has them."""
