cd "$(dirname "$0")" || exit
iree-opt '--pass-pipeline=builtin.module(func.func(iree-codegen-normalize-loop-bounds))' input.mlir
