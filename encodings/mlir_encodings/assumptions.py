"""What a verdict may take for granted. A report lists those that it used, in these words."""

SMALL_SIZES = "each dimension, stride, offset and element count of an argument is below 2^48"
SMALL_VSCALE = "vscale is below 2^48, and the same throughout both programs"
FEW_LANES = "a scalable vector whose lanes LLVM counts has fewer than 2^31 of them"
FITS_IN_MEMORY = "each allocation of the source, and each argument, spans less than 2^60 bytes"
NO_AFFINE_OVERFLOW = "no affine subexpression overflows in the source"
NO_INDUCTION_OVERFLOW = "no induction variable of the source overflows when it steps"
LAUNCHES_FIT = "the device has room for each launch, whose sizes are below 2^32"
WINDOW_NOT_EMPTY = "a dynamic convolution or pooling window is not empty"
WINDOWS_FIT = "the windows of a convolution or pooling fit its input, even if a loop is empty"
NO_ALIASING = "memref arguments overlap neither each other nor a global, as --no-may-alias promises"
NO_SELF_ALIASING = "no memref argument overlaps itself"
ANY_ORDER = "a structured op of the source may visit its points in any order"
REGROUPING = "the terms of a float reduction may be regrouped, with 0 or 1 as the neutral element"
SHARED_CONTENTS = "corresponding allocations of both programs start with the same contents"
REALS = "floats are real numbers, as --floats real asks: nothing rounds, and arguments are finite"
CORRECT_ROUNDING = "each math function is rounded correctly"

SIZE_LIMIT = 2**48
BYTE_LIMIT = 2**60


def within_ulps(count: int) -> str:
    return f"a float result may be off by {count} in the last place, as --ulps allows"


def narrow_index(width: int) -> str:
    return f"index is {width} bits wide, as the lowering has made it, and each size and offset fits"


def subgroups_of(size: int) -> str:
    return f"a subgroup has {size} threads, as --subgroup-size promises"
