"""What MLIR programs mean: terms, values, and one module per dialect."""
