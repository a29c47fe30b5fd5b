"""What the `mlir_validator.dialects` entry points of KTDP refer to."""
