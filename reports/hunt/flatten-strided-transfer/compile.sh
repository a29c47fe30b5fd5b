cd "$(dirname "$0")" || exit
mlir-opt-22 --flatten-memref input.mlir
