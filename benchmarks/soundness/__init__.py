"""Looks for wrong verdicts: mutates proved targets, and has mlir-runner judge each mutant."""
