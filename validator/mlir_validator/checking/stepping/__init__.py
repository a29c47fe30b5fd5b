"""Proofs by induction over the trips of loops that both programs take together."""
