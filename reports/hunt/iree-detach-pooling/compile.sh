cd "$(dirname "$0")" || exit
iree-opt '--pass-pipeline=builtin.module(func.func(iree-global-opt-detach-elementwise-from-named-ops))' input.mlir
