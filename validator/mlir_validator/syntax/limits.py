"""What the reader refuses, so that no input can exhaust time or memory."""

from mlir_validator.system.files import FILE_BYTES as FILE_BYTES

EXPANDED_BYTES = 2 * FILE_BYTES
"""A text's size once each alias is replaced by its definition."""
NESTING = 128
AFFINE_DEPTH = 200
CONSTANT_ELEMENTS = 2**24
"""Elements that one constant spells out, other than in hex."""
WEIGHT_BYTES = 2 << 30
"""What a file's long hex constants hold. They do not count toward `FILE_BYTES`."""
INTEGER_BITS = 4096
LITERAL_DIGITS = INTEGER_BITS // 3 + 1
"""An integer this long is past `INTEGER_BITS`."""
NORMALISER_SECONDS = 20.0
NORMALISER_BYTES_PER_SECOND = 200_000
"""A large batch gets more time, at this rate."""

TOO_DEEP = f"the text nests more than {NESTING} levels deep"
TOO_MANY_ELEMENTS = f"a constant of more than {CONSTANT_ELEMENTS:,} elements"
TOO_WIDE = f"an integer type wider than {INTEGER_BITS} bits"
TOO_MANY_DIGITS = f"an integer of more than {INTEGER_BITS} bits"
