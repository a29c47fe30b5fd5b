// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%a: tensor<1xi8>, %o: tensor<1xi8>) -> tensor<2xi8> {
  %c1_i8 = arith.constant 1 : i8
  %g = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%a : tensor<1xi8>) outs(%o : tensor<1xi8>) {
  ^bb0(%x: i8, %z: i8):
    %s = arith.addi %x, %z : i8
    linalg.yield %s : i8
  } -> tensor<1xi8>
  %p = tensor.pad %g low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %c1_i8 : i8
  } : tensor<1xi8> to tensor<2xi8>
  return %p : tensor<2xi8>
}
func.func @target_kernel(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>) -> tensor<2xi8> {
  %c1_i8 = arith.constant 1 : i8
  %0 = tensor.empty() : tensor<2xi8>
  %1 = linalg.fill ins(%c1_i8 : i8) outs(%0 : tensor<2xi8>) -> tensor<2xi8>
  %extracted_slice = tensor.extract_slice %1[0] [1] [1] : tensor<2xi8> to tensor<1xi8>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<1xi8>) outs(%extracted_slice : tensor<1xi8>) {
  ^bb0(%in: i8, %out: i8):
    %3 = arith.addi %in, %out : i8
    linalg.yield %3 : i8
  } -> tensor<1xi8>
  %inserted_slice = tensor.insert_slice %2 into %1[0] [1] [1] : tensor<1xi8> into tensor<2xi8>
  return %inserted_slice : tensor<2xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<1> : tensor<1xi8>
  %cst_0 = arith.constant dense<2> : tensor<1xi8>
  %0 = call @source_kernel(%cst, %cst_0) : (tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_1 = arith.constant dense<1> : tensor<1xi8>
  %cst_2 = arith.constant dense<2> : tensor<1xi8>
  %3 = call @target_kernel(%cst_1, %cst_2) : (tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0] : tensor<2xi8>
  %extracted_3 = tensor.extract %3[%c0] : tensor<2xi8>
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
