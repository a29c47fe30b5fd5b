// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<2xi8>, %arg1: tensor<i8>) -> tensor<i8> {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%arg0 : tensor<2xi8>) outs(%arg1 : tensor<i8>) {
  ^bb0(%in2: i8, %out3: i8):
    %v4 = linalg.index 0 : index
    %v5 = arith.index_cast %v4 : index to i8
    %v7 = arith.addi %out3, %v5 : i8
    linalg.yield %v7 : i8
  } -> tensor<i8>
  return %v1 : tensor<i8>
}
func.func @target_kernel(%arg0: tensor<2xi8>, %arg1: tensor<i8>) -> tensor<i8> {
  %0 = tensor.empty() : tensor<2xi8>
  %c0_i8 = arith.constant 0 : i8
  %1 = linalg.fill ins(%c0_i8 : i8) outs(%0 : tensor<2xi8>) -> tensor<2xi8>
  %2 = scf.forall (%arg2) in (2) shared_outs(%arg3 = %1) -> (tensor<2xi8>) {
    %extracted_slice = tensor.extract_slice %arg0[%arg2] [1] [1] : tensor<2xi8> to tensor<1xi8>
    %extracted_slice_0 = tensor.extract_slice %arg3[%arg2] [1] [1] : tensor<2xi8> to tensor<i8>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%extracted_slice : tensor<1xi8>) outs(%extracted_slice_0 : tensor<i8>) {
    ^bb0(%in: i8, %out: i8):
      %4 = linalg.index 0 : index
      %5 = arith.index_cast %4 : index to i8
      %6 = arith.addi %out, %5 : i8
      linalg.yield %6 : i8
    } -> tensor<i8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %3 into %arg3[%arg2] [1] [1] : tensor<i8> into tensor<2xi8>
    }
  }
  %reduced = linalg.reduce ins(%2 : tensor<2xi8>) outs(%arg1 : tensor<i8>) dimensions = [0]
    (%in: i8, %init: i8) {
      %3 = arith.addi %in, %init : i8
      linalg.yield %3 : i8
    }
  return %reduced : tensor<i8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<0> : tensor<2xi8>
  %cst_0 = arith.constant dense<0> : tensor<i8>
  %0 = call @source_kernel(%cst, %cst_0) : (tensor<2xi8>, tensor<i8>) -> tensor<i8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_1 = arith.constant dense<0> : tensor<2xi8>
  %cst_2 = arith.constant dense<0> : tensor<i8>
  %3 = call @target_kernel(%cst_1, %cst_2) : (tensor<2xi8>, tensor<i8>) -> tensor<i8>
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
