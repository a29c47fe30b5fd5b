cd "$(dirname "$0")" || exit
xdsl-opt -p loop-hoist-memref input.mlir
