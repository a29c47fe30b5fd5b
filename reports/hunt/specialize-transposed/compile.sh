cd "$(dirname "$0")" || exit
mlir-opt-22 --linalg-specialize-generic-ops input.mlir
