// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%a: tensor<2xi8>, %b: tensor<4xi8>) -> tensor<4xi8> {
  %r = tensor.insert_slice %a into %b[0] [2] [2] : tensor<2xi8> into tensor<4xi8>
  return %r : tensor<4xi8>
}
func.func @target_kernel(%arg0: tensor<2xi8>, %arg1: tensor<4xi8>) -> tensor<4xi8> {
  %c0_i8 = arith.constant 0 : i8
  %c0 = arith.constant 0 : index
  %c0_0 = arith.constant 0 : index
  %0 = vector.transfer_read %arg0[%c0_0], %c0_i8 {in_bounds = [true]} : tensor<2xi8>, vector<2xi8>
  %c0_1 = arith.constant 0 : index
  %1 = vector.transfer_write %0, %arg1[%c0_1] {in_bounds = [true]} : vector<2xi8>, tensor<4xi8>
  return %1 : tensor<4xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<[1, 2]> : tensor<2xi8>
  %cst_0 = arith.constant dense<[0, 1, 0, 0]> : tensor<4xi8>
  %0 = call @source_kernel(%cst, %cst_0) : (tensor<2xi8>, tensor<4xi8>) -> tensor<4xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_1 = arith.constant dense<[1, 2]> : tensor<2xi8>
  %cst_2 = arith.constant dense<[0, 1, 0, 0]> : tensor<4xi8>
  %3 = call @target_kernel(%cst_1, %cst_2) : (tensor<2xi8>, tensor<4xi8>) -> tensor<4xi8>
  %c1 = arith.constant 1 : index
  %extracted = tensor.extract %0[%c1] : tensor<4xi8>
  %extracted_3 = tensor.extract %3[%c1] : tensor<4xi8>
  %4 = arith.cmpi ne, %extracted, %extracted_3 : i8
  vector.print str "result 0 at [1]: the source gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [1] differs\0A"
  }
  %c2 = arith.constant 2 : index
  %extracted_4 = tensor.extract %0[%c2] : tensor<4xi8>
  %extracted_5 = tensor.extract %3[%c2] : tensor<4xi8>
  %5 = arith.cmpi ne, %extracted_4, %extracted_5 : i8
  vector.print str "result 0 at [2]: the source gives "
  vector.print %extracted_4 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_5 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %5 {
    vector.print str "WRONG: result 0 at [2] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
