cd "$(dirname "$0")" || exit
mlir-opt-22 --finalize-memref-to-llvm input.mlir
