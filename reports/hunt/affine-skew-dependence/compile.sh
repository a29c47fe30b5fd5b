cd "$(dirname "$0")" || exit
mlir-opt-22 --affine-pipeline-data-transfer input.mlir
