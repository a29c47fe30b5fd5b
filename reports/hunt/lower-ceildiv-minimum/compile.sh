cd "$(dirname "$0")" || exit
mlir-opt-22 --lower-affine input.mlir
