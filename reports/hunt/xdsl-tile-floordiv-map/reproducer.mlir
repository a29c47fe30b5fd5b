// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<?xi8>, %arg1: tensor<?xi8>) -> (tensor<?xi8>) {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0 floordiv 2)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<?xi8>) outs(%arg1 : tensor<?xi8>) {
    ^bb0(%in2: i8, %out3: i8):
    linalg.yield %in2 : i8
  } -> tensor<?xi8>
  func.return %v1 : tensor<?xi8>
}

func.func @target_kernel(%arg0: tensor<?xi8>, %arg1: tensor<?xi8>) -> tensor<?xi8> {
  %0 = arith.constant 0 : index
  %1 = arith.constant 0 : index
  %2 = tensor.dim %arg1, %1 : tensor<?xi8>
  %3 = arith.constant 3 : index
  %v1 = scf.for %4 = %0 to %2 step %3 iter_args(%5 = %arg1) -> (tensor<?xi8>) {
    %6 = affine.min affine_map<(d0, d1, d2) -> (d0, (d1 + (d2 * -1)))> (%3, %2, %4)
    %7 = affine.apply affine_map<(d0) -> ((d0 + -1))> (%6)
    %8 = affine.apply affine_map<(d0) -> ((d0 floordiv 2))> (%4)
    %9 = affine.apply affine_map<(d0) -> (((d0 floordiv 2) + 1))> (%7)
    %10 = tensor.extract_slice %arg0[%8] [%9] [1] : tensor<?xi8> to tensor<?xi8>
    %11 = tensor.extract_slice %5[%4] [%6] [1] : tensor<?xi8> to tensor<?xi8>
    %12 = linalg.generic {indexing_maps = [affine_map<(d0) -> ((d0 floordiv 2))>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%10 : tensor<?xi8>) outs(%11 : tensor<?xi8>) {
    ^bb0(%in2: i8, %out3: i8):
      linalg.yield %in2 : i8
    } -> tensor<?xi8>
    %13 = tensor.insert_slice %12 into %5[%4] [%6] [1] : tensor<?xi8> into tensor<?xi8>
    scf.yield %13 : tensor<?xi8>
  }
  func.return %v1 : tensor<?xi8>
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant dense<[0, 2, 1]> : tensor<3xi8>
  %v2 = tensor.cast %v1 : tensor<3xi8> to tensor<?xi8>
  %v3 = arith.constant dense<[0, 0, 0, 0, 0]> : tensor<5xi8>
  %v4 = tensor.cast %v3 : tensor<5xi8> to tensor<?xi8>
  %v5 = func.call @source_kernel(%v2, %v4) : (tensor<?xi8>, tensor<?xi8>) -> (tensor<?xi8>)
  vector.print str "running the target\0A"
  %v6 = llvm.mlir.zero : !llvm.ptr
  %v7 = llvm.call @fflush(%v6) : (!llvm.ptr) -> i32
  %v8 = arith.constant dense<[0, 2, 1]> : tensor<3xi8>
  %v9 = tensor.cast %v8 : tensor<3xi8> to tensor<?xi8>
  %v10 = arith.constant dense<[0, 0, 0, 0, 0]> : tensor<5xi8>
  %v11 = tensor.cast %v10 : tensor<5xi8> to tensor<?xi8>
  %v12 = func.call @target_kernel(%v9, %v11) : (tensor<?xi8>, tensor<?xi8>) -> (tensor<?xi8>)
  %v13 = arith.constant 4 : index
  %v14 = tensor.extract %v5[%v13] : tensor<?xi8>
  %v15 = tensor.extract %v12[%v13] : tensor<?xi8>
  %v16 = arith.cmpi ne, %v14, %v15 : i8
  vector.print str "result 0 at [4]: the source gives "
  vector.print %v14 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v15 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v16 {
    vector.print str "WRONG: result 0 at [4] differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
