"""Floats read as real numbers: proofs by algebra, and counterexamples by error bounds."""
