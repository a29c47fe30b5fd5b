// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<1x1xf32>, %arg1: tensor<1x1xf32>, %arg2: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<1x1xf32>, tensor<1x1xf32>) outs(%arg2 : tensor<1x1xf32>) {
  ^bb0(%in2: f32, %in3: f32, %out4: f32):
    %v5 = arith.mulf %in2, %in3 : f32
    %v6 = arith.negf %v5 : f32
    %v7 = arith.addf %out4, %v6 : f32
    linalg.yield %v7 : f32
  } -> tensor<1x1xf32>
  return %v1 : tensor<1x1xf32>
}
func.func @target_kernel(%arg0: tensor<1x1xf32>, %arg1: tensor<1x1xf32>, %arg2: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %0 = linalg.matmul ins(%arg0, %arg1 : tensor<1x1xf32>, tensor<1x1xf32>) outs(%arg2 : tensor<1x1xf32>) -> tensor<1x1xf32>
  return %0 : tensor<1x1xf32>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<1.000000e+00> : tensor<1x1xf32>
  %cst_0 = arith.constant dense<1.000000e+00> : tensor<1x1xf32>
  %cst_1 = arith.constant dense<0.000000e+00> : tensor<1x1xf32>
  %0 = call @source_kernel(%cst, %cst_0, %cst_1) : (tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_2 = arith.constant dense<1.000000e+00> : tensor<1x1xf32>
  %cst_3 = arith.constant dense<1.000000e+00> : tensor<1x1xf32>
  %cst_4 = arith.constant dense<0.000000e+00> : tensor<1x1xf32>
  %3 = call @target_kernel(%cst_2, %cst_3, %cst_4) : (tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0, %c0] : tensor<1x1xf32>
  %extracted_5 = tensor.extract %3[%c0, %c0] : tensor<1x1xf32>
  %4 = arith.bitcast %extracted : f32 to i32
  %5 = arith.bitcast %extracted_5 : f32 to i32
  %6 = arith.cmpi ne, %4, %5 : i32
  %7 = arith.cmpf ord, %extracted, %extracted : f32
  %8 = arith.cmpf ord, %extracted_5, %extracted_5 : f32
  %9 = arith.ori %7, %8 : i1
  %10 = arith.andi %6, %9 : i1
  vector.print str "result 0 at [0, 0]: the source gives "
  vector.print %extracted : f32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_5 : f32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %10 {
    vector.print str "WRONG: result 0 at [0, 0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
