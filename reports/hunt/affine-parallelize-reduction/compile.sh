cd "$(dirname "$0")" || exit
mlir-opt-22 --affine-parallelize=parallel-reductions input.mlir
