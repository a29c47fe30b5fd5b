cd "$(dirname "$0")" || exit
mlir-opt-22 --affine-loop-tile=tile-size=2 input.mlir
