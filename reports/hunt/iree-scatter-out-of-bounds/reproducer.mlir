// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The source is not run. Its values are the validator's, by its specification.

func.func @target_kernel(%arg0: tensor<3xi8>, %arg1: tensor<1xi32>, %arg2: tensor<2xi8>) -> tensor<3xi8> {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %collapsed = tensor.collapse_shape %arg1 [] : tensor<1xi32> into tensor<i32>
  %extracted = tensor.extract %collapsed[] : tensor<i32>
  %0 = arith.index_cast %extracted : i32 to index
  %1 = arith.maxsi %0, %c0 : index
  %2 = arith.minsi %1, %c1 : index
  %inserted_slice = tensor.insert_slice %arg2 into %arg0[%2] [2] [1] : tensor<2xi8> into tensor<3xi8>
  return %inserted_slice : tensor<3xi8>
}
func.func @main() {
  vector.print str "running the target\0A"
  %cst = arith.constant dense<0> : tensor<3xi8>
  %cst_0 = arith.constant dense<-2> : tensor<1xi32>
  %cst_1 = arith.constant dense<[1, 0]> : tensor<2xi8>
  %0 = call @target_kernel(%cst, %cst_0, %cst_1) : (tensor<3xi8>, tensor<1xi32>, tensor<2xi8>) -> tensor<3xi8>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0] : tensor<3xi8>
  %c0_i8 = arith.constant 0 : i8
  %1 = arith.cmpi ne, %c0_i8, %extracted : i8
  vector.print str "result 0 at [0]: the source gives "
  vector.print %c0_i8 : i8 punctuation <no_punctuation>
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
