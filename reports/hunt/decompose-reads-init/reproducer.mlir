// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: tensor<1xi8>, %o: tensor<1xi8>) -> tensor<1xi8> {
  %r = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%x : tensor<1xi8>) outs(%o : tensor<1xi8>) {
  ^bb0(%a: i8, %b: i8):
    %s = arith.addi %a, %b : i8
    %p = arith.muli %s, %b : i8
    linalg.yield %p : i8
  } -> tensor<1xi8>
  return %r : tensor<1xi8>
}
func.func @target_kernel(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>) -> tensor<1xi8> {
  %c0_i8 = arith.constant 0 : i8
  %0 = tensor.empty() : tensor<1xi8>
  %1:2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<1xi8>) outs(%arg1, %0 : tensor<1xi8>, tensor<1xi8>) {
  ^bb0(%in: i8, %out: i8, %out_0: i8):
    %3 = arith.addi %in, %out : i8
    linalg.yield %c0_i8, %3 : i8, i8
  } -> (tensor<1xi8>, tensor<1xi8>)
  %2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %1#1 : tensor<1xi8>, tensor<1xi8>) outs(%arg1 : tensor<1xi8>) {
  ^bb0(%in: i8, %in_0: i8, %out: i8):
    %3 = arith.muli %in_0, %in_0 : i8
    linalg.yield %3 : i8
  } -> tensor<1xi8>
  return %2 : tensor<1xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<1> : tensor<1xi8>
  %cst_0 = arith.constant dense<0> : tensor<1xi8>
  %0 = call @source_kernel(%cst, %cst_0) : (tensor<1xi8>, tensor<1xi8>) -> tensor<1xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_1 = arith.constant dense<1> : tensor<1xi8>
  %cst_2 = arith.constant dense<0> : tensor<1xi8>
  %3 = call @target_kernel(%cst_1, %cst_2) : (tensor<1xi8>, tensor<1xi8>) -> tensor<1xi8>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0] : tensor<1xi8>
  %extracted_3 = tensor.extract %3[%c0] : tensor<1xi8>
  %4 = arith.cmpi ne, %extracted, %extracted_3 : i8
  vector.print str "result 0 at [0]: the source gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
