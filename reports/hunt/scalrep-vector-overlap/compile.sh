cd "$(dirname "$0")" || exit
mlir-opt-22 --affine-scalrep input.mlir
