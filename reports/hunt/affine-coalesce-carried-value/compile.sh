cd "$(dirname "$0")" || exit
mlir-opt-22 --affine-loop-coalescing input.mlir
