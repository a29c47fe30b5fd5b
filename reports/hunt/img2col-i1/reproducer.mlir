// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<2x1x3x2xi1>, %arg1: tensor<1x2x2x3xi1>, %arg2: tensor<2x1x2x3xi1>) -> tensor<2x1x2x3xi1> {
  %v1 = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%arg0, %arg1 : tensor<2x1x3x2xi1>, tensor<1x2x2x3xi1>) outs(%arg2 : tensor<2x1x2x3xi1>) -> tensor<2x1x2x3xi1>
  return %v1 : tensor<2x1x2x3xi1>
}
func.func @target_kernel(%arg0: tensor<2x1x3x2xi1>, %arg1: tensor<1x2x2x3xi1>, %arg2: tensor<2x1x2x3xi1>) -> tensor<2x1x2x3xi1> {
  %collapsed = tensor.collapse_shape %arg1 [[0, 1, 2], [3]] : tensor<1x2x2x3xi1> into tensor<4x3xi1>
  %collapsed_0 = tensor.collapse_shape %arg2 [[0], [1, 2], [3]] : tensor<2x1x2x3xi1> into tensor<2x2x3xi1>
  %0 = tensor.empty() : tensor<2x2x4xi1>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 floordiv 2 + d2 floordiv 4, d1 mod 2 + (d2 mod 4) floordiv 2, d2 mod 2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<2x1x3x2xi1>) outs(%0 : tensor<2x2x4xi1>) {
  ^bb0(%in: i1, %out: i1):
    linalg.yield %in : i1
  } -> tensor<2x2x4xi1>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d3, d2)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%1, %collapsed : tensor<2x2x4xi1>, tensor<4x3xi1>) outs(%collapsed_0 : tensor<2x2x3xi1>) {
  ^bb0(%in: i1, %in_1: i1, %out: i1):
    %3 = arith.muli %in, %in_1 : i1
    %4 = arith.addi %3, %out : i1
    linalg.yield %4 : i1
  } -> tensor<2x2x3xi1>
  %expanded = tensor.expand_shape %2 [[0], [1, 2], [3]] output_shape [2, 1, 2, 3] : tensor<2x2x3xi1> into tensor<2x1x2x3xi1>
  return %expanded : tensor<2x1x2x3xi1>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<[[[[true, false], [false, false], [false, false]]], [[[false, false], [false, false], [false, false]]]]> : tensor<2x1x3x2xi1>
  %cst_0 = arith.constant dense<[[[[true, false, false], [false, false, false]], [[false, false, false], [false, false, false]]]]> : tensor<1x2x2x3xi1>
  %cst_1 = arith.constant dense<[[[[true, false, false], [false, false, false]]], [[[false, false, false], [false, false, false]]]]> : tensor<2x1x2x3xi1>
  %0 = call @source_kernel(%cst, %cst_0, %cst_1) : (tensor<2x1x3x2xi1>, tensor<1x2x2x3xi1>, tensor<2x1x2x3xi1>) -> tensor<2x1x2x3xi1>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_2 = arith.constant dense<[[[[true, false], [false, false], [false, false]]], [[[false, false], [false, false], [false, false]]]]> : tensor<2x1x3x2xi1>
  %cst_3 = arith.constant dense<[[[[true, false, false], [false, false, false]], [[false, false, false], [false, false, false]]]]> : tensor<1x2x2x3xi1>
  %cst_4 = arith.constant dense<[[[[true, false, false], [false, false, false]]], [[[false, false, false], [false, false, false]]]]> : tensor<2x1x2x3xi1>
  %3 = call @target_kernel(%cst_2, %cst_3, %cst_4) : (tensor<2x1x3x2xi1>, tensor<1x2x2x3xi1>, tensor<2x1x2x3xi1>) -> tensor<2x1x2x3xi1>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0, %c0, %c0, %c0] : tensor<2x1x2x3xi1>
  %extracted_5 = tensor.extract %3[%c0, %c0, %c0, %c0] : tensor<2x1x2x3xi1>
  %4 = arith.cmpi ne, %extracted, %extracted_5 : i1
  vector.print str "result 0 at [0, 0, 0, 0]: the source gives "
  vector.print %extracted : i1 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_5 : i1 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [0, 0, 0, 0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
