cd "$(dirname "$0")" || exit
mlir-opt-22 --scf-parallel-loop-fusion --scf-parallel-for-to-nested-fors input.mlir
