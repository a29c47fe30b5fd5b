cd "$(dirname "$0")" || exit
mlir-opt-22 --math-expand-ops input.mlir
