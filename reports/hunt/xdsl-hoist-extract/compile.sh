cd "$(dirname "$0")" || exit
xdsl-opt -p control-flow-hoist input.mlir
