// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: tensor<2xf32>) -> tensor<2xf32> {
  %h = tensor.extract_slice %x[0] [1] [1] : tensor<2xf32> to tensor<1xf32>
  %n = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%h : tensor<1xf32>) outs(%h : tensor<1xf32>) {
  ^bb0(%a: f32, %b: f32):
    %v = arith.negf %a : f32
    linalg.yield %v : f32
  } -> tensor<1xf32>
  %r = tensor.concat dim(0) %n, %h : (tensor<1xf32>, tensor<1xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
func.func @target_kernel(%arg0: tensor<2xf32>) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = tensor.empty() : tensor<2xf32>
  %expanded = tensor.expand_shape %arg0 [[0, 1]] output_shape [2, 1] : tensor<2xf32> into tensor<2x1xf32>
  %expanded_0 = tensor.expand_shape %0 [[0, 1]] output_shape [2, 1] : tensor<2xf32> into tensor<2x1xf32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} outs(%expanded_0 : tensor<2x1xf32>) {
  ^bb0(%out: f32):
    %2 = linalg.index 0 : index
    %3 = arith.subi %c1, %2 : index
    %extracted = tensor.extract %expanded[%3, %c0] : tensor<2x1xf32>
    %4 = arith.negf %extracted : f32
    %5 = arith.cmpi eq, %3, %c1 : index
    %6 = arith.select %5, %4, %extracted : f32
    linalg.yield %6 : f32
  } -> tensor<2x1xf32>
  %collapsed = tensor.collapse_shape %1 [[0, 1]] : tensor<2x1xf32> into tensor<2xf32>
  return %collapsed : tensor<2xf32>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<[0.000000e+00, 1.000000e+00]> : tensor<2xf32>
  %0 = call @source_kernel(%cst) : (tensor<2xf32>) -> tensor<2xf32>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_0 = arith.constant dense<[0.000000e+00, 1.000000e+00]> : tensor<2xf32>
  %3 = call @target_kernel(%cst_0) : (tensor<2xf32>) -> tensor<2xf32>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0] : tensor<2xf32>
  %extracted_1 = tensor.extract %3[%c0] : tensor<2xf32>
  %4 = arith.bitcast %extracted : f32 to i32
  %5 = arith.bitcast %extracted_1 : f32 to i32
  %6 = arith.cmpi ne, %4, %5 : i32
  %7 = arith.cmpf ord, %extracted, %extracted : f32
  %8 = arith.cmpf ord, %extracted_1, %extracted_1 : f32
  %9 = arith.ori %7, %8 : i1
  %10 = arith.andi %6, %9 : i1
  vector.print str "result 0 at [0]: the source gives "
  vector.print %extracted : f32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_1 : f32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %10 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
