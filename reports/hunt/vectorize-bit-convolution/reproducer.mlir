// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%a: tensor<2xi1>, %w: tensor<2xi1>, %o: tensor<1xi1>) -> tensor<1xi1> {
  %r = linalg.conv_1d ins(%a, %w : tensor<2xi1>, tensor<2xi1>) outs(%o : tensor<1xi1>) -> tensor<1xi1>
  return %r : tensor<1xi1>
}
func.func @target_kernel(%arg0: tensor<2xi1>, %arg1: tensor<2xi1>, %arg2: tensor<1xi1>) -> tensor<1xi1> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %false = arith.constant false
  %0 = vector.transfer_read %arg0[%c0], %false : tensor<2xi1>, vector<2xi1>
  %false_0 = arith.constant false
  %1 = vector.transfer_read %arg1[%c0], %false_0 : tensor<2xi1>, vector<2xi1>
  %false_1 = arith.constant false
  %2 = vector.transfer_read %arg2[%c0], %false_1 : tensor<1xi1>, vector<1xi1>
  %3 = vector.extract_strided_slice %0 {offsets = [0], sizes = [1], strides = [1]} : vector<2xi1> to vector<1xi1>
  %4 = vector.extract_strided_slice %0 {offsets = [1], sizes = [1], strides = [1]} : vector<2xi1> to vector<1xi1>
  %5 = vector.extract %1[0] : i1 from vector<2xi1>
  %6 = vector.extract %1[1] : i1 from vector<2xi1>
  %7 = vector.extract_strided_slice %2 {offsets = [0], sizes = [1], strides = [1]} : vector<1xi1> to vector<1xi1>
  %8 = vector.outerproduct %3, %5, %7 {kind = #vector.kind<add>} : vector<1xi1>, i1
  %9 = vector.outerproduct %4, %6, %8 {kind = #vector.kind<add>} : vector<1xi1>, i1
  %10 = vector.insert_strided_slice %9, %2 {offsets = [0], strides = [1]} : vector<1xi1> into vector<1xi1>
  %11 = vector.transfer_write %10, %arg2[%c0] : vector<1xi1>, tensor<1xi1>
  return %11 : tensor<1xi1>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<[true, false]> : tensor<2xi1>
  %cst_0 = arith.constant dense<[true, false]> : tensor<2xi1>
  %cst_1 = arith.constant dense<true> : tensor<1xi1>
  %0 = call @source_kernel(%cst, %cst_0, %cst_1) : (tensor<2xi1>, tensor<2xi1>, tensor<1xi1>) -> tensor<1xi1>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_2 = arith.constant dense<[true, false]> : tensor<2xi1>
  %cst_3 = arith.constant dense<[true, false]> : tensor<2xi1>
  %cst_4 = arith.constant dense<true> : tensor<1xi1>
  %3 = call @target_kernel(%cst_2, %cst_3, %cst_4) : (tensor<2xi1>, tensor<2xi1>, tensor<1xi1>) -> tensor<1xi1>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0] : tensor<1xi1>
  %extracted_5 = tensor.extract %3[%c0] : tensor<1xi1>
  %4 = arith.cmpi ne, %extracted, %extracted_5 : i1
  vector.print str "result 0 at [0]: the source gives "
  vector.print %extracted : i1 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_5 : i1 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
