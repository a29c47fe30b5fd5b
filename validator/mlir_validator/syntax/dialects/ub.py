"""The ub dialect."""

from mlir_encodings.ir import DialectAttribute
from mlir_validator.syntax.dialects.registry import defaults
from mlir_validator.syntax.dialects.templates import declare

declare("ub.poison", "{} ?( < value=any > )? : T", "-> T")
declare("ub.unreachable", "{}", "")
defaults("ub.poison", value=DialectAttribute("ub.poison"))
