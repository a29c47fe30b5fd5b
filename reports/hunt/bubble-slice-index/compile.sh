cd "$(dirname "$0")" || exit
mlir-opt-22 --test-linalg-transform-patterns=test-bubble-up-extract-slice-op-pattern input.mlir
