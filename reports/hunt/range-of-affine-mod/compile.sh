cd "$(dirname "$0")" || exit
mlir-opt-22 --int-range-optimizations input.mlir
