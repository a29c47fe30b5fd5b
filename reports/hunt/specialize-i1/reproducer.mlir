// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<1x1xi1>, %arg1: tensor<1x1xi1>, %arg2: tensor<1x1xi1>) -> tensor<1x1xi1> {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<1x1xi1>, tensor<1x1xi1>) outs(%arg2 : tensor<1x1xi1>) {
  ^bb0(%in2: i1, %in3: i1, %out4: i1):
    %v5 = arith.muli %in2, %in3 : i1
    %v6 = arith.addi %out4, %v5 : i1
    linalg.yield %v6 : i1
  } -> tensor<1x1xi1>
  return %v1 : tensor<1x1xi1>
}
func.func @target_kernel(%arg0: tensor<1x1xi1>, %arg1: tensor<1x1xi1>, %arg2: tensor<1x1xi1>) -> tensor<1x1xi1> {
  %0 = linalg.matmul ins(%arg0, %arg1 : tensor<1x1xi1>, tensor<1x1xi1>) outs(%arg2 : tensor<1x1xi1>) -> tensor<1x1xi1>
  return %0 : tensor<1x1xi1>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<true> : tensor<1x1xi1>
  %cst_0 = arith.constant dense<true> : tensor<1x1xi1>
  %cst_1 = arith.constant dense<true> : tensor<1x1xi1>
  %0 = call @source_kernel(%cst, %cst_0, %cst_1) : (tensor<1x1xi1>, tensor<1x1xi1>, tensor<1x1xi1>) -> tensor<1x1xi1>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_2 = arith.constant dense<true> : tensor<1x1xi1>
  %cst_3 = arith.constant dense<true> : tensor<1x1xi1>
  %cst_4 = arith.constant dense<true> : tensor<1x1xi1>
  %3 = call @target_kernel(%cst_2, %cst_3, %cst_4) : (tensor<1x1xi1>, tensor<1x1xi1>, tensor<1x1xi1>) -> tensor<1x1xi1>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0, %c0] : tensor<1x1xi1>
  %extracted_5 = tensor.extract %3[%c0, %c0] : tensor<1x1xi1>
  %4 = arith.cmpi ne, %extracted, %extracted_5 : i1
  vector.print str "result 0 at [0, 0]: the source gives "
  vector.print %extracted : i1 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_5 : i1 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [0, 0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
