cd "$(dirname "$0")" || exit
mlir-opt-22 '--pass-pipeline=builtin.module(func.func(convert-affine-for-to-gpu{gpu-block-dims=1 gpu-thread-dims=0}))' input.mlir
