// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%a: tensor<1x2xi8>, %b: tensor<2x2xi8>, %o: tensor<1x2xi16>) -> tensor<1x2xi16> {
  %r = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<1x2xi8>, tensor<2x2xi8>) outs(%o : tensor<1x2xi16>) -> tensor<1x2xi16>
  return %r : tensor<1x2xi16>
}
func.func @target_kernel(%arg0: tensor<1x2xi8>, %arg1: tensor<2x2xi8>, %arg2: tensor<1x2xi16>) -> tensor<1x2xi16> {
  %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<1x2xi8> into tensor<2xi8>
  %collapsed_0 = tensor.collapse_shape %arg2 [[0, 1]] : tensor<1x2xi16> into tensor<2xi16>
  %0 = linalg.vecmat {cast = #linalg.type_fn<cast_unsigned>} ins(%collapsed, %arg1 : tensor<2xi8>, tensor<2x2xi8>) outs(%collapsed_0 : tensor<2xi16>) -> tensor<2xi16>
  %expanded = tensor.expand_shape %0 [[0, 1]] output_shape [1, 2] : tensor<2xi16> into tensor<1x2xi16>
  return %expanded : tensor<1x2xi16>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<[[-127, 0]]> : tensor<1x2xi8>
  %cst_0 = arith.constant dense<[[47, 0], [0, 0]]> : tensor<2x2xi8>
  %cst_1 = arith.constant dense<[[1, 0]]> : tensor<1x2xi16>
  %0 = call @source_kernel(%cst, %cst_0, %cst_1) : (tensor<1x2xi8>, tensor<2x2xi8>, tensor<1x2xi16>) -> tensor<1x2xi16>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_2 = arith.constant dense<[[-127, 0]]> : tensor<1x2xi8>
  %cst_3 = arith.constant dense<[[47, 0], [0, 0]]> : tensor<2x2xi8>
  %cst_4 = arith.constant dense<[[1, 0]]> : tensor<1x2xi16>
  %3 = call @target_kernel(%cst_2, %cst_3, %cst_4) : (tensor<1x2xi8>, tensor<2x2xi8>, tensor<1x2xi16>) -> tensor<1x2xi16>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0, %c0] : tensor<1x2xi16>
  %extracted_5 = tensor.extract %3[%c0, %c0] : tensor<1x2xi16>
  %4 = arith.cmpi ne, %extracted, %extracted_5 : i16
  vector.print str "result 0 at [0, 0]: the source gives "
  vector.print %extracted : i16 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_5 : i16 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [0, 0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
