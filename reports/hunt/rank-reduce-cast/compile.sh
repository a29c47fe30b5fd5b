cd "$(dirname "$0")" || exit
mlir-opt-22 --test-linalg-rank-reduce-contraction-ops input.mlir
