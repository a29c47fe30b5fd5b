"""The custom syntax of upstream ops, for reading with no MLIR installed.

xDSL lacks many of these forms, and reads others into attributes or bodies that differ from MLIR's.
Importing a dialect's module here registers its forms.
"""

from mlir_validator.syntax.forms import affine, control, linalg, scalars, shaped, vector
from mlir_validator.syntax.forms.registry import FORMS

__all__ = ["FORMS", "affine", "control", "linalg", "scalars", "shaped", "vector"]
