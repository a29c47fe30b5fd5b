cd "$(dirname "$0")" || exit
mlir-opt-22 --affine-loop-invariant-code-motion input.mlir
