cd "$(dirname "$0")" || exit
mlir-opt-22 --test-scalar-vector-transfer-lowering input.mlir
