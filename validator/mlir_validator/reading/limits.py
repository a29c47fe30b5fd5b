"""What the reader refuses, so that no input can exhaust time or memory."""

FILE_BYTES = 128 * 2**20
EXPANDED_BYTES = 2 * FILE_BYTES
"""A text's size once each alias is replaced by its definition."""
NESTING = 128
AFFINE_DEPTH = 200
CONSTANT_ELEMENTS = 2**24
"""Elements that one constant spells out. A splat or sparse constant may be far larger."""
INTEGER_BITS = 4096
NORMALISER_SECONDS = 20.0
NORMALISER_BYTES_PER_SECOND = 200_000
"""A large batch gets more time, at this rate."""

TOO_DEEP = f"the text nests more than {NESTING} levels deep"
