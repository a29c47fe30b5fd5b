cd "$(dirname "$0")" || exit
mlir-opt-22 --test-math-algebraic-simplification input.mlir
