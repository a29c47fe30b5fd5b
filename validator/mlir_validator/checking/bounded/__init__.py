"""Deciding at fixed sizes: unroll, normalise, and give what is left to the solver."""
