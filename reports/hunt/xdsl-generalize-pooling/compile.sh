cd "$(dirname "$0")" || exit
xdsl-opt -p linalg-generalize-named-ops input.mlir
