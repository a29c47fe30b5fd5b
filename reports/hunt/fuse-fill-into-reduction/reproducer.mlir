// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<3xi8>, %arg1: tensor<i8>, %arg2: i8) -> tensor<i8> {
  %v1 = linalg.fill ins(%arg2 : i8) outs(%arg1 : tensor<i8>) -> tensor<i8>
  %v2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%arg0 : tensor<3xi8>) outs(%v1 : tensor<i8>) {
  ^bb0(%in3: i8, %out4: i8):
    %v5 = arith.addi %out4, %in3 : i8
    linalg.yield %v5 : i8
  } -> tensor<i8>
  return %v2 : tensor<i8>
}
func.func @target_kernel(%arg0: tensor<3xi8>, %arg1: tensor<i8>, %arg2: i8) -> tensor<i8> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c2 = arith.constant 2 : index
  %0 = scf.for %arg3 = %c0 to %c3 step %c2 iter_args(%arg4 = %arg1) -> (tensor<i8>) {
    %c3_0 = arith.constant 3 : index
    %1 = affine.min affine_map<(d0) -> (-d0 + 3, 2)>(%arg3)
    %2 = affine.apply affine_map<(d0) -> (d0 - 1)>(%1)
    %3 = affine.apply affine_map<(d0) -> (d0 - 1)>(%1)
    %extracted_slice = tensor.extract_slice %arg0[%arg3] [%1] [1] : tensor<3xi8> to tensor<?xi8>
    %extracted_slice_1 = tensor.extract_slice %arg4[] [] [] : tensor<i8> to tensor<i8>
    %4 = linalg.fill ins(%arg2 : i8) outs(%extracted_slice_1 : tensor<i8>) -> tensor<i8>
    %extracted_slice_2 = tensor.extract_slice %arg4[] [] [] : tensor<i8> to tensor<i8>
    %5 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%extracted_slice : tensor<?xi8>) outs(%4 : tensor<i8>) {
    ^bb0(%in: i8, %out: i8):
      %7 = arith.addi %out, %in : i8
      linalg.yield %7 : i8
    } -> tensor<i8>
    %6 = affine.apply affine_map<(d0) -> (d0 - 1)>(%1)
    %inserted_slice = tensor.insert_slice %5 into %arg4[] [] [] : tensor<i8> into tensor<i8>
    scf.yield %inserted_slice : tensor<i8>
  }
  return %0 : tensor<i8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<[1, 0, 0]> : tensor<3xi8>
  %cst_0 = arith.constant dense<0> : tensor<i8>
  %c0_i8 = arith.constant 0 : i8
  %0 = call @source_kernel(%cst, %cst_0, %c0_i8) : (tensor<3xi8>, tensor<i8>, i8) -> tensor<i8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_1 = arith.constant dense<[1, 0, 0]> : tensor<3xi8>
  %cst_2 = arith.constant dense<0> : tensor<i8>
  %3 = call @target_kernel(%cst_1, %cst_2, %c0_i8) : (tensor<3xi8>, tensor<i8>, i8) -> tensor<i8>
  %extracted = tensor.extract %0[] : tensor<i8>
  %extracted_3 = tensor.extract %3[] : tensor<i8>
  %4 = arith.cmpi ne, %extracted, %extracted_3 : i8
  vector.print str "result 0: the source gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
