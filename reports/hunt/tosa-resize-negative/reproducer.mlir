// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The source is not run. Its values are the validator's, by its specification.

func.func @target_kernel(%arg0: tensor<1x2x1x1xi8>) -> tensor<1x4x1x1xi32> {
  %c-1_i32 = arith.constant -1 : i32
  %c2_i32 = arith.constant 2 : i32
  %c1_i32 = arith.constant 1 : i32
  %c0_i32 = arith.constant 0 : i32
  %c0 = arith.constant 0 : index
  %0 = tensor.empty() : tensor<1x4x1x1xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%0 : tensor<1x4x1x1xi32>) {
  ^bb0(%out: i32):
    %2 = linalg.index 1 : index
    %3 = arith.index_cast %2 : index to i32
    %4 = arith.addi %3, %c-1_i32 : i32
    %5 = arith.divsi %4, %c2_i32 : i32
    %6 = arith.muli %5, %c2_i32 : i32
    %7 = arith.subi %4, %6 : i32
    %8 = arith.addi %5, %c1_i32 : i32
    %9 = arith.maxsi %5, %c0_i32 : i32
    %10 = arith.minsi %9, %c1_i32 : i32
    %11 = arith.maxsi %8, %c0_i32 : i32
    %12 = arith.minsi %11, %c1_i32 : i32
    %13 = arith.index_cast %10 : i32 to index
    %14 = arith.index_cast %12 : i32 to index
    %extracted = tensor.extract %arg0[%c0, %13, %c0, %c0] : tensor<1x2x1x1xi8>
    %extracted_0 = tensor.extract %arg0[%c0, %14, %c0, %c0] : tensor<1x2x1x1xi8>
    %15 = arith.extsi %extracted : i8 to i32
    %16 = arith.extsi %extracted_0 : i8 to i32
    %17 = arith.subi %c2_i32, %7 : i32
    %18 = arith.muli %15, %17 : i32
    %19 = arith.muli %16, %7 : i32
    %20 = arith.addi %18, %19 : i32
    linalg.yield %20 : i32
  } -> tensor<1x4x1x1xi32>
  return %1 : tensor<1x4x1x1xi32>
}
func.func @main() {
  vector.print str "running the target\0A"
  %cst = arith.constant dense<[[[[4]], [[6]]]]> : tensor<1x2x1x1xi8>
  %0 = call @target_kernel(%cst) : (tensor<1x2x1x1xi8>) -> tensor<1x4x1x1xi32>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0, %c0, %c0, %c0] : tensor<1x4x1x1xi32>
  %c8_i32 = arith.constant 8 : i32
  %1 = arith.cmpi ne, %c8_i32, %extracted : i32
  vector.print str "result 0 at [0, 0, 0, 0]: the source gives "
  vector.print %c8_i32 : i32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted : i32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %1 {
    vector.print str "WRONG: result 0 at [0, 0, 0, 0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
