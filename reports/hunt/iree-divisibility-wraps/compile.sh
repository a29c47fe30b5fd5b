cd "$(dirname "$0")" || exit
iree-opt --iree-util-optimize-int-arithmetic input.mlir
