// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The source is not run. Its values are the validator's, by its specification.

func.func @target_kernel(%arg0: tensor<2x2x2xi8>) -> tensor<2x2x2xi8> {
  %0 = tensor.empty() : tensor<2x2x2xi8>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<2x2x2xi8>) outs(%0 : tensor<2x2x2xi8>) {
  ^bb0(%in: i8, %out: i8):
    linalg.yield %in : i8
  } -> tensor<2x2x2xi8>
  return %1 : tensor<2x2x2xi8>
}
func.func @main() {
  vector.print str "running the target\0A"
  %cst = arith.constant dense<[[[0, 0], [0, 1]], [[0, 0], [2, 0]]]> : tensor<2x2x2xi8>
  %0 = call @target_kernel(%cst) : (tensor<2x2x2xi8>) -> tensor<2x2x2xi8>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %extracted = tensor.extract %0[%c0, %c1, %c1] : tensor<2x2x2xi8>
  %c2_i8 = arith.constant 2 : i8
  %1 = arith.cmpi ne, %c2_i8, %extracted : i8
  vector.print str "result 0 at [0, 1, 1]: the source gives "
  vector.print %c2_i8 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %1 {
    vector.print str "WRONG: result 0 at [0, 1, 1] differs\0A"
  }
  %extracted_0 = tensor.extract %0[%c1, %c0, %c1] : tensor<2x2x2xi8>
  %c1_i8 = arith.constant 1 : i8
  %2 = arith.cmpi ne, %c1_i8, %extracted_0 : i8
  vector.print str "result 0 at [1, 0, 1]: the source gives "
  vector.print %c1_i8 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_0 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %2 {
    vector.print str "WRONG: result 0 at [1, 0, 1] differs\0A"
  }
  %extracted_1 = tensor.extract %0[%c1, %c1, %c0] : tensor<2x2x2xi8>
  %c0_i8 = arith.constant 0 : i8
  %3 = arith.cmpi ne, %c0_i8, %extracted_1 : i8
  vector.print str "result 0 at [1, 1, 0]: the source gives "
  vector.print %c0_i8 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_1 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %3 {
    vector.print str "WRONG: result 0 at [1, 1, 0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
