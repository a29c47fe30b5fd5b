// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%a: tensor<2xi8>, %o: tensor<i8>) -> tensor<i8> {
  %c1_i8 = arith.constant 1 : i8
  %r = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%a : tensor<2xi8>) outs(%o : tensor<i8>) {
  ^bb0(%x: i8, %z: i8):
    %s = arith.addi %z, %c1_i8 : i8
    linalg.yield %s : i8
  } -> tensor<i8>
  return %r : tensor<i8>
}
func.func @target_kernel(%arg0: tensor<2xi8>, %arg1: tensor<i8>) -> tensor<i8> {
  %c1_i8 = arith.constant 1 : i8
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %0 = ub.poison : i8
  %1 = vector.transfer_read %arg0[%c0], %0 : tensor<2xi8>, vector<2xi8>
  %2 = ub.poison : i8
  %3 = vector.transfer_read %arg1[], %2 : tensor<i8>, vector<i8>
  %4 = vector.extract %3[] : i8 from vector<i8>
  %5 = arith.addi %4, %c1_i8 : i8
  %c0_0 = arith.constant 0 : index
  %6 = vector.broadcast %5 : i8 to vector<i8>
  %7 = vector.transfer_write %6, %arg1[] : vector<i8>, tensor<i8>
  return %7 : tensor<i8>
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
