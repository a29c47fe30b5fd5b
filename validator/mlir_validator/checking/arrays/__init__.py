"""Replaying large programs on whole NumPy arrays, with none of the prover's summaries."""
