cd "$(dirname "$0")" || exit
mlir-opt-22 --arith-int-range-narrowing=int-bitwidths-supported=8 input.mlir
