"""A regular package, or `python -m benchmarks.NAME` would find the `benchmarks` of xDSL."""
