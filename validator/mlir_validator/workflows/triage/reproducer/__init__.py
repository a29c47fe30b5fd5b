"""A program that shows a finding under mlir-runner, with nothing of ours in it."""
