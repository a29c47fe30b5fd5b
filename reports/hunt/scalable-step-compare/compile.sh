cd "$(dirname "$0")" || exit
mlir-opt-22 --canonicalize input.mlir
