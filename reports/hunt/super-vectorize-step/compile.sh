cd "$(dirname "$0")" || exit
mlir-opt-22 --affine-super-vectorize=virtual-vector-size=2 input.mlir
