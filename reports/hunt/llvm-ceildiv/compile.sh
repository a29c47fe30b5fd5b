cd "$(dirname "$0")" || exit
mlir-opt-22 --convert-index-to-llvm input.mlir
