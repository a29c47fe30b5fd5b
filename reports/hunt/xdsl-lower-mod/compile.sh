cd "$(dirname "$0")" || exit
xdsl-opt -p lower-affine input.mlir
