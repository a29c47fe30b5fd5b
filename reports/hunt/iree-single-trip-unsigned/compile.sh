cd "$(dirname "$0")" || exit
iree-opt '--pass-pipeline=builtin.module(func.func(iree-codegen-remove-single-iteration-loop))' input.mlir
