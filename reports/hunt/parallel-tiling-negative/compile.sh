cd "$(dirname "$0")" || exit
mlir-opt-22 '--scf-parallel-loop-tiling=parallel-loop-tile-sizes=2,3 no-min-max-bounds' input.mlir
