"""The ways to an answer: running, unrolling, and proving for all sizes."""
