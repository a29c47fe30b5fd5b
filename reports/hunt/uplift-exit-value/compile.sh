cd "$(dirname "$0")" || exit
mlir-opt-22 --test-scf-uplift-while-to-for input.mlir
