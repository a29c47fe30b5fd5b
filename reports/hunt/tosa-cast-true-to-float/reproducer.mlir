// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The source is not run. Its values are the validator's, by its specification.

func.func @target_kernel() -> tensor<1xf32> {
  %cst = arith.constant dense<-1.000000e+00> : tensor<1xf32>
  return %cst : tensor<1xf32>
}
func.func @main() {
  vector.print str "running the target\0A"
  %0 = call @target_kernel() : () -> tensor<1xf32>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0] : tensor<1xf32>
  %cst = arith.constant 1.000000e+00 : f32
  %1 = arith.bitcast %cst : f32 to i32
  %2 = arith.bitcast %extracted : f32 to i32
  %3 = arith.cmpi ne, %1, %2 : i32
  %4 = arith.cmpf ord, %cst, %cst : f32
  %5 = arith.cmpf ord, %extracted, %extracted : f32
  %6 = arith.ori %4, %5 : i1
  %7 = arith.andi %3, %6 : i1
  vector.print str "result 0 at [0]: the source gives "
  vector.print %cst : f32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted : f32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %7 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
