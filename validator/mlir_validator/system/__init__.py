"""Processes, workers, limits and files. Nothing here knows of MLIR."""
