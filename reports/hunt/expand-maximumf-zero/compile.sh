cd "$(dirname "$0")" || exit
mlir-opt-22 --arith-expand input.mlir
