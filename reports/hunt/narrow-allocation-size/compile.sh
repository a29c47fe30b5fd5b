cd "$(dirname "$0")" || exit
mlir-opt-22 --test-emulate-narrow-int=memref-load-bitwidth=8 input.mlir
