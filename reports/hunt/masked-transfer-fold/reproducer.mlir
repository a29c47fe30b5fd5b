// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The lowering shares the bug, so the source avoids it: its affine.apply ops are written out in arith, its vectors and floats pass through calls that nothing folds across, and it is bufferized with a copy before each write.

func.func @source_kernel(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>, %v2: vector<1xi1>) -> tensor<1xi8> {
  %c1 = arith.constant 0 : index
  %c3 = arith.constant 5 : i8
  %raw = vector.transfer_read %arg0[%c1], %c3, %v2 {in_bounds = [true]} : tensor<1xi8>, vector<1xi8>
  %v4 = call @source.same.0(%raw) : (vector<1xi8>) -> vector<1xi8>
  %v5 = vector.transfer_write %v4, %arg1[%c1] {in_bounds = [true]} : vector<1xi8>, tensor<1xi8>
  return %v5 : tensor<1xi8>
}
func.func @source.same.0(%arg0: vector<1xi8>) -> vector<1xi8> {
  return %arg0 : vector<1xi8>
}
func.func @target_kernel(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>, %arg2: vector<1xi1>) -> tensor<1xi8> {
  return %arg0 : tensor<1xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<0> : tensor<1xi8>
  %cst_0 = arith.constant dense<0> : tensor<1xi8>
  %cst_1 = arith.constant dense<false> : vector<1xi1>
  %0 = call @source_kernel(%cst, %cst_0, %cst_1) : (tensor<1xi8>, tensor<1xi8>, vector<1xi1>) -> tensor<1xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_2 = arith.constant dense<0> : tensor<1xi8>
  %cst_3 = arith.constant dense<0> : tensor<1xi8>
  %cst_4 = arith.constant dense<false> : vector<1xi1>
  %3 = call @target_kernel(%cst_2, %cst_3, %cst_4) : (tensor<1xi8>, tensor<1xi8>, vector<1xi1>) -> tensor<1xi8>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0] : tensor<1xi8>
  %extracted_5 = tensor.extract %3[%c0] : tensor<1xi8>
  %4 = arith.cmpi ne, %extracted, %extracted_5 : i8
  vector.print str "result 0 at [0]: the source gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_5 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
