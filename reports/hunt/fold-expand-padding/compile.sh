cd "$(dirname "$0")" || exit
mlir-opt-22 --fold-memref-alias-ops input.mlir
