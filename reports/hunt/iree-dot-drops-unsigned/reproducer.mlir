// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The source is not run. Its values are the validator's, by its specification.

func.func @target_kernel(%arg0: tensor<2xi8>, %arg1: tensor<2xi32>) -> tensor<i32> {
  %c0_i32 = arith.constant 0 : i32
  %0 = tensor.empty() : tensor<i32>
  %1 = linalg.fill ins(%c0_i32 : i32) outs(%0 : tensor<i32>) -> tensor<i32>
  %2 = linalg.dot ins(%arg0, %arg1 : tensor<2xi8>, tensor<2xi32>) outs(%1 : tensor<i32>) -> tensor<i32>
  return %2 : tensor<i32>
}
func.func @main() {
  vector.print str "running the target\0A"
  %cst = arith.constant dense<[-1, 0]> : tensor<2xi8>
  %cst_0 = arith.constant dense<[-2147471412, 0]> : tensor<2xi32>
  %0 = call @target_kernel(%cst, %cst_0) : (tensor<2xi8>, tensor<2xi32>) -> tensor<i32>
  %extracted = tensor.extract %0[] : tensor<i32>
  %c-2144363468_i32 = arith.constant -2144363468 : i32
  %1 = arith.cmpi ne, %c-2144363468_i32, %extracted : i32
  vector.print str "result 0: the source gives "
  vector.print %c-2144363468_i32 : i32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted : i32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %1 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
