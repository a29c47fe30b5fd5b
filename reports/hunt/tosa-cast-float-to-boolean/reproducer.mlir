// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The source is not run. Its values are the validator's, by its specification.

func.func @target_kernel() -> tensor<1xi1> {
  %cst = arith.constant dense<false> : tensor<1xi1>
  return %cst : tensor<1xi1>
}
func.func @main() {
  vector.print str "running the target\0A"
  %0 = call @target_kernel() : () -> tensor<1xi1>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0] : tensor<1xi1>
  %true = arith.constant true
  %1 = arith.cmpi ne, %true, %extracted : i1
  vector.print str "result 0 at [0]: the source gives "
  vector.print %true : i1 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted : i1 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %1 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
