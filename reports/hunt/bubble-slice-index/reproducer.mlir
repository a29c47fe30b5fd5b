// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%o: tensor<4xindex>) -> tensor<2xindex> {
  %g = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%o : tensor<4xindex>) {
  ^bb0(%z: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  } -> tensor<4xindex>
  %r = tensor.extract_slice %g[1] [2] [1] : tensor<4xindex> to tensor<2xindex>
  return %r : tensor<2xindex>
}
func.func @target_kernel(%arg0: tensor<4xindex>) -> tensor<2xindex> {
  %extracted_slice = tensor.extract_slice %arg0[1] [2] [1] : tensor<4xindex> to tensor<2xindex>
  %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%extracted_slice : tensor<2xindex>) {
  ^bb0(%out: index):
    %1 = linalg.index 0 : index
    linalg.yield %1 : index
  } -> tensor<2xindex>
  return %0 : tensor<2xindex>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<0> : tensor<4xindex>
  %0 = call @source_kernel(%cst) : (tensor<4xindex>) -> tensor<2xindex>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_0 = arith.constant dense<0> : tensor<4xindex>
  %3 = call @target_kernel(%cst_0) : (tensor<4xindex>) -> tensor<2xindex>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0] : tensor<2xindex>
  %extracted_1 = tensor.extract %3[%c0] : tensor<2xindex>
  %4 = arith.cmpi ne, %extracted, %extracted_1 : index
  vector.print str "result 0 at [0]: the source gives "
  %5 = arith.index_cast %extracted : index to i64
  vector.print %5 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %6 = arith.index_cast %extracted_1 : index to i64
  vector.print %6 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  %c1 = arith.constant 1 : index
  %extracted_2 = tensor.extract %0[%c1] : tensor<2xindex>
  %extracted_3 = tensor.extract %3[%c1] : tensor<2xindex>
  %7 = arith.cmpi ne, %extracted_2, %extracted_3 : index
  vector.print str "result 0 at [1]: the source gives "
  %8 = arith.index_cast %extracted_2 : index to i64
  vector.print %8 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %9 = arith.index_cast %extracted_3 : index to i64
  vector.print %9 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %7 {
    vector.print str "WRONG: result 0 at [1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
