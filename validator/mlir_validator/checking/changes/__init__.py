"""Checking only what a transform changed, by leaving the rest uninterpreted."""
