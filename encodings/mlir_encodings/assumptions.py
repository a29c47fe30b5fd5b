"""What a verdict may take for granted. A report lists those that it used, in these words."""

SMALL_SIZES = (
    "each dimension, stride, offset and element count of an argument is below 2^48, "
    "and not negative"
)
NO_AFFINE_OVERFLOW = "no affine subexpression overflows in the source"
NO_INDUCTION_OVERFLOW = "no induction variable of the source overflows when it steps"
WINDOW_NOT_EMPTY = "a dynamic convolution or pooling window is not empty"
WINDOWS_FIT = "the windows of a convolution or pooling fit its input, even if a loop is empty"
NO_ALIASING = "memref arguments overlap neither each other nor themselves"
NO_SELF_ALIASING = "no memref argument overlaps itself"
NO_GLOBAL_ALIASING = "no memref argument overlaps a global"
SEPARATE_POINTERS = "memref arguments have different base pointers"
CALLS_RETURN = "a call without a body, or an opaque op, returns"
FRESH_RESULTS = "a memref that a call or an opaque op returns overlaps no other"
ANY_ORDER = "a structured op of the source may visit its points in any order"
REGROUPING = "the terms of a float reduction may be regrouped, with 0 or 1 as the neutral element"
ORDERED_CONTRACTION = "a vector.contract adds its terms to the accumulator in row-major order"
SHARED_CONTENTS = "corresponding allocations of both programs start with the same contents"

SIZE_LIMIT = 2**48
