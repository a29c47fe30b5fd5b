cd "$(dirname "$0")" || exit
mlir-opt-22 --loop-invariant-subset-hoisting input.mlir
