"""What the `mlir_validator.dialects` entry points of KTDP refer to."""

from mlir_ktdp.dialects.registry import DIALECTS
from mlir_ktdp.encodings import ops  # noqa: F401  # Importing it registers the encodings.
from mlir_ktdp.lowering.passes import EntryLoop, SplitIndirect, WindowLoops

XDSL_DIALECTS = DIALECTS
XDSL_PASSES = [SplitIndirect, WindowLoops, EntryLoop]
