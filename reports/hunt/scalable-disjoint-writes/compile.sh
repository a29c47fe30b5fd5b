cd "$(dirname "$0")" || exit
mlir-opt-22 --test-vector-transferop-opt input.mlir
