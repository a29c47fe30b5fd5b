"""Proofs for loops with calls or opaque ops in them."""
