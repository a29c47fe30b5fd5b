"""Terms as SMT-LIB scripts, over integers or over bit-vectors and floats."""

from mlir_encodings.smtlib.bitvectors import BitVectorScript
from mlir_encodings.smtlib.integers import IntegerScript
from mlir_encodings.smtlib.script import Probe, Script

__all__ = ["BitVectorScript", "IntegerScript", "Probe", "Script"]
