"""Generators of valid kernels, one family to a module."""
