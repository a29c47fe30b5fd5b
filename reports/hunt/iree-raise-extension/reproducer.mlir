// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: tensor<1x1x1xi8>, %y: tensor<1x1x1xi32>, %o: tensor<1x1x1xi32>) -> tensor<1x1x1xi32> {
  %w = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%x : tensor<1x1x1xi8>) outs(%o : tensor<1x1x1xi32>) {
  ^bb0(%a: i8, %b: i32):
    %v = arith.extsi %a : i8 to i32
    linalg.yield %v : i32
  } -> tensor<1x1x1xi32>
  %r = linalg.batch_matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%w, %y : tensor<1x1x1xi32>, tensor<1x1x1xi32>) outs(%o : tensor<1x1x1xi32>) -> tensor<1x1x1xi32>
  return %r : tensor<1x1x1xi32>
}
func.func @target_kernel(%arg0: tensor<1x1x1xi8>, %arg1: tensor<1x1x1xi32>, %arg2: tensor<1x1x1xi32>) -> tensor<1x1x1xi32> {
  %0 = linalg.batch_matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%arg0, %arg1 : tensor<1x1x1xi8>, tensor<1x1x1xi32>) outs(%arg2 : tensor<1x1x1xi32>) -> tensor<1x1x1xi32>
  return %0 : tensor<1x1x1xi32>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<-1> : tensor<1x1x1xi8>
  %cst_0 = arith.constant dense<1> : tensor<1x1x1xi32>
  %cst_1 = arith.constant dense<0> : tensor<1x1x1xi32>
  %0 = call @source_kernel(%cst, %cst_0, %cst_1) : (tensor<1x1x1xi8>, tensor<1x1x1xi32>, tensor<1x1x1xi32>) -> tensor<1x1x1xi32>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_2 = arith.constant dense<-1> : tensor<1x1x1xi8>
  %cst_3 = arith.constant dense<1> : tensor<1x1x1xi32>
  %cst_4 = arith.constant dense<0> : tensor<1x1x1xi32>
  %3 = call @target_kernel(%cst_2, %cst_3, %cst_4) : (tensor<1x1x1xi8>, tensor<1x1x1xi32>, tensor<1x1x1xi32>) -> tensor<1x1x1xi32>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0, %c0, %c0] : tensor<1x1x1xi32>
  %extracted_5 = tensor.extract %3[%c0, %c0, %c0] : tensor<1x1x1xi32>
  %4 = arith.cmpi ne, %extracted, %extracted_5 : i32
  vector.print str "result 0 at [0, 0, 0]: the source gives "
  vector.print %extracted : i32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_5 : i32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [0, 0, 0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
