cd "$(dirname "$0")" || exit
mlir-opt-22 '--pass-pipeline=builtin.module(func.func(gpu-map-parallel-loops,convert-parallel-loops-to-gpu))' input.mlir
