cd "$(dirname "$0")" || exit
iree-opt '--pass-pipeline=builtin.module(iree-stablehlo-input-transformation-pipeline,one-shot-bufferize,func.func(iree-linalg-ext-to-loops))' input.mlir
