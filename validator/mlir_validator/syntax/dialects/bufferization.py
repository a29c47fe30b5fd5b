"""The bufferization dialect."""

from mlir_encodings.ir import TensorType
from mlir_encodings.ir.types import fixed_shape
from mlir_validator.syntax.dialects.registry import form
from mlir_validator.syntax.dialects.templates import CAST, declare, shaped, template
from mlir_validator.syntax.grammar.operations import Draft, OpSyntax

_ACCESS = "?( restrict restrict=unit )? ?( writable writable=unit )?"

declare("bufferization.clone", *CAST)
declare("bufferization.dealloc_tensor", "%a {} : T", "a:T")
declare("bufferization.materialize_in_destination", f"%a in {_ACCESS} %d {{}} : FUNCTION", "a d")
declare(
    "bufferization.alloc_tensor",
    "( %n* ) ?( copy ( %c ) )? ?( size_hint = %h )? {} : T",
    "n:index c:T h:index -> T",
    segments=True,
)

_buffer_access = template(f"{_ACCESS} ?( read_only read_only=unit )? {{}}", "")


@form("bufferization.to_tensor to_buffer to_memref")
def _convert(syntax: OpSyntax, op: Draft) -> None:
    """Older releases write only the memref's type."""
    use = syntax.use()
    _buffer_access(syntax, op)
    source = syntax.colon_type()
    if syntax.keyword("to"):
        result = syntax.type()
    else:
        buffer = shaped(syntax, source)
        source, result = buffer, TensorType(fixed_shape(buffer), buffer.element)
        if op.name != "bufferization.to_tensor":
            source, result = result, source
    op.add([use], source)
    op.results = [result]
