cd "$(dirname "$0")" || exit
xdsl-opt -p 'scf-parallel-loop-tiling{parallel-loop-tile-sizes=2}' input.mlir
