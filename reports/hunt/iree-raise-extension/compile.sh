cd "$(dirname "$0")" || exit
iree-opt '--pass-pipeline=builtin.module(func.func(iree-global-opt-raise-special-ops))' input.mlir
