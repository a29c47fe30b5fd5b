// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The source is not run. Its values are the validator's, by its specification.

func.func @target_kernel(%arg0: tensor<2x2xi8>, %arg1: tensor<2xi32>) -> tensor<2x2xi8> {
  return %arg0 : tensor<2x2xi8>
}
func.func @main() {
  vector.print str "running the target\0A"
  %cst = arith.constant dense<[[0, 1], [2, 0]]> : tensor<2x2xi8>
  %cst_0 = arith.constant dense<2> : tensor<2xi32>
  %0 = call @target_kernel(%cst, %cst_0) : (tensor<2x2xi8>, tensor<2xi32>) -> tensor<2x2xi8>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %extracted = tensor.extract %0[%c0, %c1] : tensor<2x2xi8>
  %c2_i8 = arith.constant 2 : i8
  %1 = arith.cmpi ne, %c2_i8, %extracted : i8
  vector.print str "result 0 at [0, 1]: the source gives "
  vector.print %c2_i8 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %1 {
    vector.print str "WRONG: result 0 at [0, 1] differs\0A"
  }
  %extracted_1 = tensor.extract %0[%c1, %c0] : tensor<2x2xi8>
  %c1_i8 = arith.constant 1 : i8
  %2 = arith.cmpi ne, %c1_i8, %extracted_1 : i8
  vector.print str "result 0 at [1, 0]: the source gives "
  vector.print %c1_i8 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_1 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %2 {
    vector.print str "WRONG: result 0 at [1, 0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
