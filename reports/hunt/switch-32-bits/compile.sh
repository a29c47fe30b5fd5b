cd "$(dirname "$0")" || exit
mlir-opt-22 --convert-scf-to-cf input.mlir
