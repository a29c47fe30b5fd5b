"""What the embedded compiler can do that MLIR refuses. Asking imports nothing of xDSL."""

import re


def advice_for(program: str, schedule: str) -> str | None:
    if "tile_reduction_using_for " in schedule and re.search(r"arith\.sub[if]\b", program):
        return "To tile a reduction that subtracts, use --tool builtin."
    return None
