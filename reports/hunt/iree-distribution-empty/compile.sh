cd "$(dirname "$0")" || exit
iree-opt '--pass-pipeline=builtin.module(func.func(iree-codegen-fission-transfer-ops-in-control-flow{fission-multi-trip=true}))' input.mlir
