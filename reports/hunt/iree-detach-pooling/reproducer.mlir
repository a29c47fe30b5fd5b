// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%a: tensor<1x2x1xi8>, %w: tensor<1xi8>) -> tensor<1x2x1xi8> {
  %o = arith.constant dense<[[[1], [2]]]> : tensor<1x2x1xi8>
  %r = linalg.pooling_nwc_max ins(%a, %w : tensor<1x2x1xi8>, tensor<1xi8>) outs(%o : tensor<1x2x1xi8>) -> tensor<1x2x1xi8>
  return %r : tensor<1x2x1xi8>
}
func.func @target_kernel(%arg0: tensor<1x2x1xi8>, %arg1: tensor<1xi8>) -> tensor<1x2x1xi8> {
  %c0_i8 = arith.constant 0 : i8
  %cst = arith.constant dense<[[[1], [2]]]> : tensor<1x2x1xi8>
  %0 = tensor.empty() : tensor<1x2x1xi8>
  %1 = linalg.fill ins(%c0_i8 : i8) outs(%0 : tensor<1x2x1xi8>) -> tensor<1x2x1xi8>
  %2 = linalg.pooling_nwc_max ins(%arg0, %arg1 : tensor<1x2x1xi8>, tensor<1xi8>) outs(%1 : tensor<1x2x1xi8>) -> tensor<1x2x1xi8>
  %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%2, %cst : tensor<1x2x1xi8>, tensor<1x2x1xi8>) outs(%1 : tensor<1x2x1xi8>) {
  ^bb0(%in: i8, %in_0: i8, %out: i8):
    %4 = arith.addi %in, %in_0 : i8
    linalg.yield %4 : i8
  } -> tensor<1x2x1xi8>
  return %3 : tensor<1x2x1xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<[[[1], [0]]]> : tensor<1x2x1xi8>
  %cst_0 = arith.constant dense<0> : tensor<1xi8>
  %0 = call @source_kernel(%cst, %cst_0) : (tensor<1x2x1xi8>, tensor<1xi8>) -> tensor<1x2x1xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_1 = arith.constant dense<[[[1], [0]]]> : tensor<1x2x1xi8>
  %cst_2 = arith.constant dense<0> : tensor<1xi8>
  %3 = call @target_kernel(%cst_1, %cst_2) : (tensor<1x2x1xi8>, tensor<1xi8>) -> tensor<1x2x1xi8>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0, %c0, %c0] : tensor<1x2x1xi8>
  %extracted_3 = tensor.extract %3[%c0, %c0, %c0] : tensor<1x2x1xi8>
  %4 = arith.cmpi ne, %extracted, %extracted_3 : i8
  vector.print str "result 0 at [0, 0, 0]: the source gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [0, 0, 0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
