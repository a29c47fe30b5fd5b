cd "$(dirname "$0")" || exit
mlir-opt-22 '--pass-pipeline=builtin.module(func.func(affine-loop-unroll{unroll-factor=2}))' input.mlir
