cd "$(dirname "$0")" || exit
mlir-opt-22 --loop-invariant-code-motion input.mlir
