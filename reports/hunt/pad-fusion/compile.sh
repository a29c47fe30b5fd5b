cd "$(dirname "$0")" || exit
mlir-opt-22 --test-linalg-pad-fusion input.mlir
