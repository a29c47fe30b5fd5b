cd "$(dirname "$0")" || exit
mlir-opt-22 --test-vector-chained-reduction-folding-patterns input.mlir
