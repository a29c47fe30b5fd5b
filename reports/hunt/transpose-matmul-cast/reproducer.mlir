// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<1x1xi8>, %arg1: tensor<1x1xi8>, %arg2: tensor<1x1xi16>) -> (tensor<1x1xi16>) {
  %v1 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%arg0, %arg1 : tensor<1x1xi8>, tensor<1x1xi8>) outs(%arg2 : tensor<1x1xi16>) -> tensor<1x1xi16>
  func.return %v1 : tensor<1x1xi16>
}

func.func @target_kernel(%arg0: tensor<1x1xi8>, %arg1: tensor<1x1xi8>, %arg2: tensor<1x1xi16>) -> tensor<1x1xi16> {
  %0 = tensor.empty() : tensor<1x1xi8>
  %transposed = linalg.transpose ins(%arg0 : tensor<1x1xi8>) outs(%0 : tensor<1x1xi8>) permutation = [1, 0]
  %1 = linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>] ins(%transposed, %arg1 : tensor<1x1xi8>, tensor<1x1xi8>) outs(%arg2 : tensor<1x1xi16>) -> tensor<1x1xi16>
  return %1 : tensor<1x1xi16>
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant dense<[[1]]> : tensor<1x1xi8>
  %v2 = arith.constant dense<[[-1]]> : tensor<1x1xi8>
  %v3 = arith.constant dense<[[0]]> : tensor<1x1xi16>
  %v4 = func.call @source_kernel(%v1, %v2, %v3) : (tensor<1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>) -> (tensor<1x1xi16>)
  vector.print str "running the target\0A"
  %v5 = llvm.mlir.zero : !llvm.ptr
  %v6 = llvm.call @fflush(%v5) : (!llvm.ptr) -> i32
  %v7 = arith.constant dense<[[1]]> : tensor<1x1xi8>
  %v8 = arith.constant dense<[[-1]]> : tensor<1x1xi8>
  %v9 = arith.constant dense<[[0]]> : tensor<1x1xi16>
  %v10 = func.call @target_kernel(%v7, %v8, %v9) : (tensor<1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>) -> (tensor<1x1xi16>)
  %v11 = arith.constant 0 : index
  %v12 = tensor.extract %v4[%v11, %v11] : tensor<1x1xi16>
  %v13 = tensor.extract %v10[%v11, %v11] : tensor<1x1xi16>
  %v14 = arith.cmpi ne, %v12, %v13 : i16
  vector.print str "result 0 at [0, 0]: the source gives "
  vector.print %v12 : i16 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v13 : i16 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v14 {
    vector.print str "WRONG: result 0 at [0, 0] differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
