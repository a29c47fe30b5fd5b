cd "$(dirname "$0")" || exit
mlir-opt-22 '--pass-pipeline=builtin.module(func.func(tosa-to-linalg))' input.mlir
