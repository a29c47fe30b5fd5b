cd "$(dirname "$0")" || exit
mlir-opt-22 --arith-expand=include-f4e2m1 input.mlir
