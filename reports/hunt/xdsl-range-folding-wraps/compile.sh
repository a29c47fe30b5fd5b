cd "$(dirname "$0")" || exit
xdsl-opt -p scf-for-loop-range-folding input.mlir
