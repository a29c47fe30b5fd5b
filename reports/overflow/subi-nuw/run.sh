cd "$(dirname "$0")" || exit
lib=$(dirname "$(readlink -f "$(command -v mlir-runner-22)")")/../lib
mlir-opt-22 reproducer.mlir --convert-elementwise-to-linalg --empty-tensor-to-alloc-tensor \
  '--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops function-boundary-type-conversion=identity-layout-map' \
  --convert-bufferization-to-memref --convert-linalg-to-loops --scf-forall-to-for \
  --lower-vector-mask --lower-vector-multi-reduction --convert-vector-to-scf --memref-expand \
  --expand-strided-metadata --affine-expand-index-ops --lower-affine \
  --convert-complex-to-standard --convert-math-to-funcs \
  --convert-vector-to-llvm=force-32bit-vector-indices=false \
  '--convert-vector-to-llvm=force-32bit-vector-indices=false vector-contract-lowering=outerproduct' \
  --convert-scf-to-cf --convert-math-to-llvm --convert-math-to-libm --convert-to-llvm \
  --reconcile-unrealized-casts \
| mlir-runner-22 -e main --entry-point-result=void --mattr=-avx512bf16,-avxneconvert --shared-libs="$lib/libmlir_c_runner_utils.so"
