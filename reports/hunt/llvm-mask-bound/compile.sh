cd "$(dirname "$0")" || exit
mlir-opt-22 --convert-vector-to-llvm input.mlir
