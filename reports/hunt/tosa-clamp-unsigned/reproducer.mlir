// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The source is not run. Its values are the validator's, by its specification.

func.func @target_kernel(%arg0: tensor<1xi8>) -> tensor<1xi8> {
  %0 = builtin.unrealized_conversion_cast %arg0 : tensor<1xi8> to tensor<1xui8>
  %1 = tensor.empty() : tensor<1xi8>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<1xi8>) outs(%1 : tensor<1xi8>) {
  ^bb0(%in: i8, %out: i8):
    %c0_i8 = arith.constant 0 : i8
    %c0_i8_0 = arith.constant 0 : i8
    %5 = arith.maxui %c0_i8, %in : i8
    %6 = arith.minui %c0_i8_0, %5 : i8
    linalg.yield %6 : i8
  } -> tensor<1xi8>
  %3 = builtin.unrealized_conversion_cast %2 : tensor<1xi8> to tensor<1xui8>
  %4 = builtin.unrealized_conversion_cast %3 : tensor<1xui8> to tensor<1xi8>
  return %4 : tensor<1xi8>
}
func.func @main() {
  vector.print str "running the target\0A"
  %cst = arith.constant dense<1> : tensor<1xi8>
  %0 = call @target_kernel(%cst) : (tensor<1xi8>) -> tensor<1xi8>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0] : tensor<1xi8>
  %c1_i8 = arith.constant 1 : i8
  %1 = arith.cmpi ne, %c1_i8, %extracted : i8
  vector.print str "result 0 at [0]: the source gives "
  vector.print %c1_i8 : i8 punctuation <no_punctuation>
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
