cd "$(dirname "$0")" || exit
xdsl-opt -p convert-scf-to-cf input.mlir
