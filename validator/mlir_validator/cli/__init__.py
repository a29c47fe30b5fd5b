"""The `mlir-validate` command: one module for each of its commands."""
