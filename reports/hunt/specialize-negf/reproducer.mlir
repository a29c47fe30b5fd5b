// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<1x1xf32>, %arg1: tensor<1x1xf32>, %arg2: tensor<1x1xf32>) -> (tensor<1x1xf32>) {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<1x1xf32>, tensor<1x1xf32>) outs(%arg2 : tensor<1x1xf32>) {
    ^bb0(%in2: f32, %in3: f32, %out4: f32):
    %v5 = arith.mulf %in2, %in3 : f32
    %v6 = arith.negf %v5 : f32
    %v7 = arith.addf %out4, %v6 : f32
    linalg.yield %v7 : f32
  } -> tensor<1x1xf32>
  func.return %v1 : tensor<1x1xf32>
}

func.func @target_kernel(%arg0: tensor<1x1xf32>, %arg1: tensor<1x1xf32>, %arg2: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %0 = linalg.matmul ins(%arg0, %arg1 : tensor<1x1xf32>, tensor<1x1xf32>) outs(%arg2 : tensor<1x1xf32>) -> tensor<1x1xf32>
  return %0 : tensor<1x1xf32>
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant dense<[[1.0]]> : tensor<1x1xf32>
  %v2 = arith.constant dense<[[1.0]]> : tensor<1x1xf32>
  %v3 = arith.constant dense<[[0.0]]> : tensor<1x1xf32>
  %v4 = func.call @source_kernel(%v1, %v2, %v3) : (tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>) -> (tensor<1x1xf32>)
  vector.print str "running the target\0A"
  %v5 = llvm.mlir.zero : !llvm.ptr
  %v6 = llvm.call @fflush(%v5) : (!llvm.ptr) -> i32
  %v7 = arith.constant dense<[[1.0]]> : tensor<1x1xf32>
  %v8 = arith.constant dense<[[1.0]]> : tensor<1x1xf32>
  %v9 = arith.constant dense<[[0.0]]> : tensor<1x1xf32>
  %v10 = func.call @target_kernel(%v7, %v8, %v9) : (tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>) -> (tensor<1x1xf32>)
  %v11 = arith.constant 0 : index
  %v12 = tensor.extract %v4[%v11, %v11] : tensor<1x1xf32>
  %v13 = tensor.extract %v10[%v11, %v11] : tensor<1x1xf32>
  %v14 = arith.bitcast %v12 : f32 to i32
  %v15 = arith.bitcast %v13 : f32 to i32
  %v16 = arith.cmpi ne, %v14, %v15 : i32
  %v17 = arith.cmpf ord, %v12, %v12 : f32
  %v18 = arith.cmpf ord, %v13, %v13 : f32
  %v19 = arith.ori %v17, %v18 : i1
  %v20 = arith.andi %v16, %v19 : i1
  vector.print str "result 0 at [0, 0]: the source gives "
  vector.print %v12 : f32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v13 : f32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v20 {
    vector.print str "WRONG: result 0 at [0, 0] differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
