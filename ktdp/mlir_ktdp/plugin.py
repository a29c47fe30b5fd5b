"""What the `mlir_validator.dialects` entry points of KTDP refer to."""

from mlir_ktdp.dialects.registry import DIALECTS

XDSL_DIALECTS = DIALECTS
