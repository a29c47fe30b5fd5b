cd "$(dirname "$0")" || exit
iree-opt --iree-stablehlo-input-transformation-pipeline input.mlir
