"""Generating kernels and transforms, and looking for miscompiles among them."""
