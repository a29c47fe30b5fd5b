cd "$(dirname "$0")" || exit
xdsl-opt -p approximate-math-with-bitcast input.mlir
