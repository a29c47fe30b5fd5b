cd "$(dirname "$0")" || exit
mlir-opt-22 '--pass-pipeline=builtin.module(func.func(canonicalize,tosa-to-linalg))' input.mlir
