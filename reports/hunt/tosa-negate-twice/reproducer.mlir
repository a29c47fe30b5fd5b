// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The source is not run. Its values are the validator's, by its specification.

func.func @target_kernel(%arg0: tensor<1xi8>) -> tensor<1xi8> {
  return %arg0 : tensor<1xi8>
}
func.func @main() {
  vector.print str "running the target\0A"
  %cst = arith.constant dense<-128> : tensor<1xi8>
  %0 = call @target_kernel(%cst) : (tensor<1xi8>) -> tensor<1xi8>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0] : tensor<1xi8>
  %c-127_i8 = arith.constant -127 : i8
  %1 = arith.cmpi ne, %c-127_i8, %extracted : i8
  vector.print str "result 0 at [0]: the source gives "
  vector.print %c-127_i8 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %1 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
