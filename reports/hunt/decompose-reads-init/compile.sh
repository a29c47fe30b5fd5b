cd "$(dirname "$0")" || exit
mlir-opt-22 --test-linalg-decompose-ops input.mlir
