// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%t: tensor<2xi8>, %v: vector<2xi8>, %u: vector<2xi8>, %m: vector<2xi1>) -> tensor<2xi8> {
  %c0 = arith.constant 0 : index
  %w = vector.transfer_write %v, %t[%c0] {in_bounds = [true]} : vector<2xi8>, tensor<2xi8>
  %r = vector.mask %m { vector.transfer_write %u, %w[%c0] {in_bounds = [true]} : vector<2xi8>, tensor<2xi8> } : vector<2xi1> -> tensor<2xi8>
  return %r : tensor<2xi8>
}
func.func @target_kernel(%arg0: tensor<2xi8>, %arg1: vector<2xi8>, %arg2: vector<2xi8>, %arg3: vector<2xi1>) -> tensor<2xi8> {
  %c0 = arith.constant 0 : index
  %0 = vector.mask %arg3 { vector.transfer_write %arg2, %arg0[%c0] {in_bounds = [true]} : vector<2xi8>, tensor<2xi8> } : vector<2xi1> -> tensor<2xi8>
  return %0 : tensor<2xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<[1, 0]> : tensor<2xi8>
  %cst_0 = arith.constant dense<0> : vector<2xi8>
  %cst_1 = arith.constant dense<0> : vector<2xi8>
  %cst_2 = arith.constant dense<false> : vector<2xi1>
  %0 = call @source_kernel(%cst, %cst_0, %cst_1, %cst_2) : (tensor<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi1>) -> tensor<2xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_3 = arith.constant dense<[1, 0]> : tensor<2xi8>
  %cst_4 = arith.constant dense<0> : vector<2xi8>
  %cst_5 = arith.constant dense<0> : vector<2xi8>
  %cst_6 = arith.constant dense<false> : vector<2xi1>
  %3 = call @target_kernel(%cst_3, %cst_4, %cst_5, %cst_6) : (tensor<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi1>) -> tensor<2xi8>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0] : tensor<2xi8>
  %extracted_7 = tensor.extract %3[%c0] : tensor<2xi8>
  %4 = arith.cmpi ne, %extracted, %extracted_7 : i8
  vector.print str "result 0 at [0]: the source gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_7 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
