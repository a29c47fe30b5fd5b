// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<1x1xi1>, %arg1: tensor<1x1xi1>, %arg2: tensor<1x1xi1>) -> (tensor<1x1xi1>) {
  %v1 = linalg.matmul ins(%arg0, %arg1 : tensor<1x1xi1>, tensor<1x1xi1>) outs(%arg2 : tensor<1x1xi1>) -> tensor<1x1xi1>
  func.return %v1 : tensor<1x1xi1>
}

func.func @target_kernel(%arg0: tensor<1x1xi1>, %arg1: tensor<1x1xi1>, %arg2: tensor<1x1xi1>) -> tensor<1x1xi1> {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<1x1xi1>, tensor<1x1xi1>) outs(%arg2 : tensor<1x1xi1>) {
  ^bb0(%0: i1, %1: i1, %2: i1):
    %3 = arith.muli %0, %1 : i1
    %4 = arith.addi %3, %2 : i1
    linalg.yield %4 : i1
  } -> tensor<1x1xi1>
  func.return %v1 : tensor<1x1xi1>
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant dense<[[-1]]> : tensor<1x1xi1>
  %v2 = arith.constant dense<[[-1]]> : tensor<1x1xi1>
  %v3 = arith.constant dense<[[-1]]> : tensor<1x1xi1>
  %v4 = func.call @source_kernel(%v1, %v2, %v3) : (tensor<1x1xi1>, tensor<1x1xi1>, tensor<1x1xi1>) -> (tensor<1x1xi1>)
  vector.print str "running the target\0A"
  %v5 = llvm.mlir.zero : !llvm.ptr
  %v6 = llvm.call @fflush(%v5) : (!llvm.ptr) -> i32
  %v7 = arith.constant dense<[[-1]]> : tensor<1x1xi1>
  %v8 = arith.constant dense<[[-1]]> : tensor<1x1xi1>
  %v9 = arith.constant dense<[[-1]]> : tensor<1x1xi1>
  %v10 = func.call @target_kernel(%v7, %v8, %v9) : (tensor<1x1xi1>, tensor<1x1xi1>, tensor<1x1xi1>) -> (tensor<1x1xi1>)
  %v11 = arith.constant 0 : index
  %v12 = tensor.extract %v4[%v11, %v11] : tensor<1x1xi1>
  %v13 = tensor.extract %v10[%v11, %v11] : tensor<1x1xi1>
  %v14 = arith.cmpi ne, %v12, %v13 : i1
  vector.print str "result 0 at [0, 0]: the source gives "
  vector.print %v12 : i1 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v13 : i1 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v14 {
    vector.print str "WRONG: result 0 at [0, 0] differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
