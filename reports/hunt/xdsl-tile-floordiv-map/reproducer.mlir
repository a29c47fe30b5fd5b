// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<?xi8>, %arg1: tensor<?xi8>) -> tensor<?xi8> {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0 floordiv 2)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<?xi8>) outs(%arg1 : tensor<?xi8>) {
  ^bb0(%in2: i8, %out3: i8):
    linalg.yield %in2 : i8
  } -> tensor<?xi8>
  return %v1 : tensor<?xi8>
}
func.func @target_kernel(%arg0: tensor<?xi8>, %arg1: tensor<?xi8>) -> tensor<?xi8> {
  %c0 = arith.constant 0 : index
  %c0_0 = arith.constant 0 : index
  %dim = tensor.dim %arg1, %c0_0 : tensor<?xi8>
  %c3 = arith.constant 3 : index
  %v1 = scf.for %arg2 = %c0 to %dim step %c3 iter_args(%arg3 = %arg1) -> (tensor<?xi8>) {
    %0 = affine.min affine_map<(d0, d1, d2) -> (d0, d1 - d2)>(%c3, %dim, %arg2)
    %1 = affine.apply affine_map<(d0) -> (d0 - 1)>(%0)
    %2 = affine.apply affine_map<(d0) -> (d0 floordiv 2)>(%arg2)
    %3 = affine.apply affine_map<(d0) -> (d0 floordiv 2 + 1)>(%1)
    %extracted_slice = tensor.extract_slice %arg0[%2] [%3] [1] : tensor<?xi8> to tensor<?xi8>
    %extracted_slice_1 = tensor.extract_slice %arg3[%arg2] [%0] [1] : tensor<?xi8> to tensor<?xi8>
    %4 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0 floordiv 2)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%extracted_slice : tensor<?xi8>) outs(%extracted_slice_1 : tensor<?xi8>) {
    ^bb0(%in2: i8, %out3: i8):
      linalg.yield %in2 : i8
    } -> tensor<?xi8>
    %inserted_slice = tensor.insert_slice %4 into %arg3[%arg2] [%0] [1] : tensor<?xi8> into tensor<?xi8>
    scf.yield %inserted_slice : tensor<?xi8>
  }
  return %v1 : tensor<?xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<[0, 2, 1]> : tensor<3xi8>
  %cast = tensor.cast %cst : tensor<3xi8> to tensor<?xi8>
  %cst_0 = arith.constant dense<0> : tensor<5xi8>
  %cast_1 = tensor.cast %cst_0 : tensor<5xi8> to tensor<?xi8>
  %0 = call @source_kernel(%cast, %cast_1) : (tensor<?xi8>, tensor<?xi8>) -> tensor<?xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_2 = arith.constant dense<[0, 2, 1]> : tensor<3xi8>
  %cast_3 = tensor.cast %cst_2 : tensor<3xi8> to tensor<?xi8>
  %cst_4 = arith.constant dense<0> : tensor<5xi8>
  %cast_5 = tensor.cast %cst_4 : tensor<5xi8> to tensor<?xi8>
  %3 = call @target_kernel(%cast_3, %cast_5) : (tensor<?xi8>, tensor<?xi8>) -> tensor<?xi8>
  %c4 = arith.constant 4 : index
  %extracted = tensor.extract %0[%c4] : tensor<?xi8>
  %extracted_6 = tensor.extract %3[%c4] : tensor<?xi8>
  %4 = arith.cmpi ne, %extracted, %extracted_6 : i8
  vector.print str "result 0 at [4]: the source gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_6 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [4] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
