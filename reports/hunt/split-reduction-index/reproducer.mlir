// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<4xi8>, %arg1: tensor<i8>) -> (tensor<i8>) {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%arg0 : tensor<4xi8>) outs(%arg1 : tensor<i8>) {
    ^bb0(%in2: i8, %out3: i8):
    %v4 = linalg.index 0 : index
    %v5 = arith.index_cast %v4 : index to i8
    %v7 = arith.addi %out3, %v5 : i8
    linalg.yield %v7 : i8
  } -> tensor<i8>
  func.return %v1 : tensor<i8>
}

func.func @target_kernel(%arg0: tensor<4xi8>, %arg1: tensor<i8>) -> tensor<i8> {
  %expanded = tensor.expand_shape %arg0 [[0, 1]] output_shape [2, 2] : tensor<4xi8> into tensor<2x2xi8>
  %0 = tensor.empty() : tensor<2xi8>
  %c0_i8 = arith.constant 0 : i8
  %1 = linalg.fill ins(%c0_i8 : i8) outs(%0 : tensor<2xi8>) -> tensor<2xi8>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%expanded : tensor<2x2xi8>) outs(%1 : tensor<2xi8>) {
  ^bb0(%in: i8, %out: i8):
    %4 = linalg.index 0 : index
    %5 = arith.index_cast %4 : index to i8
    %6 = arith.addi %out, %5 : i8
    linalg.yield %6 : i8
  } -> tensor<2xi8>
  %3 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%2 : tensor<2xi8>) outs(%arg1 : tensor<i8>) {
  ^bb0(%in: i8, %out: i8):
    %4 = arith.addi %in, %out : i8
    linalg.yield %4 : i8
  } -> tensor<i8>
  return %3 : tensor<i8>
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant dense<[0, 0, 0, 0]> : tensor<4xi8>
  %v2 = arith.constant dense<0> : tensor<i8>
  %v3 = func.call @source_kernel(%v1, %v2) : (tensor<4xi8>, tensor<i8>) -> (tensor<i8>)
  vector.print str "running the target\0A"
  %v4 = llvm.mlir.zero : !llvm.ptr
  %v5 = llvm.call @fflush(%v4) : (!llvm.ptr) -> i32
  %v6 = arith.constant dense<[0, 0, 0, 0]> : tensor<4xi8>
  %v7 = arith.constant dense<0> : tensor<i8>
  %v8 = func.call @target_kernel(%v6, %v7) : (tensor<4xi8>, tensor<i8>) -> (tensor<i8>)
  %v9 = tensor.extract %v3[] : tensor<i8>
  %v10 = tensor.extract %v8[] : tensor<i8>
  %v11 = arith.cmpi ne, %v9, %v10 : i8
  vector.print str "result 0: the source gives "
  vector.print %v9 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v10 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v11 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
