cd "$(dirname "$0")" || exit
xdsl-opt -p licm input.mlir
