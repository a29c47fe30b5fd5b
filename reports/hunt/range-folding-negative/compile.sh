cd "$(dirname "$0")" || exit
mlir-opt-22 --scf-for-loop-range-folding input.mlir
