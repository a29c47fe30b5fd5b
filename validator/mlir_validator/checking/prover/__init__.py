"""Proving for all sizes: follow one element, and summarise each loop as a fold."""
