cd "$(dirname "$0")" || exit
mlir-opt-22 '--affine-data-copy-generate=generate-dma=false fast-mem-space=0' input.mlir
