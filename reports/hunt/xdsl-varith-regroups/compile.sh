cd "$(dirname "$0")" || exit
xdsl-opt -p convert-arith-to-varith,convert-varith-to-arith input.mlir
