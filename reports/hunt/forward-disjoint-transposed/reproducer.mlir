// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%t: memref<4x4xi8>, %v: vector<2xi8>, %u: vector<2xi8>) -> vector<2xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i8 = arith.constant 0 : i8
  vector.transfer_write %v, %t[%c0, %c0] {in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d0)>} : vector<2xi8>, memref<4x4xi8>
  vector.transfer_write %u, %t[%c1, %c0] {in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d0)>} : vector<2xi8>, memref<4x4xi8>
  %r = vector.transfer_read %t[%c0, %c0], %c0_i8 {in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d0)>} : memref<4x4xi8>, vector<2xi8>
  return %r : vector<2xi8>
}
func.func @target_kernel(%arg0: memref<4x4xi8>, %arg1: vector<2xi8>, %arg2: vector<2xi8>) -> vector<2xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i8 = arith.constant 0 : i8
  vector.transfer_write %arg1, %arg0[%c0, %c0] {in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d0)>} : vector<2xi8>, memref<4x4xi8>
  vector.transfer_write %arg2, %arg0[%c1, %c0] {in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d0)>} : vector<2xi8>, memref<4x4xi8>
  return %arg1 : vector<2xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<4x4xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<4x4xi8>)
  %cst = arith.constant dense<[0, 1]> : vector<2xi8>
  %cst_0 = arith.constant dense<[2, 0]> : vector<2xi8>
  %0 = call @source_kernel(%alloc, %cst, %cst_0) : (memref<4x4xi8>, vector<2xi8>, vector<2xi8>) -> vector<2xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %alloc_1 = memref.alloc() : memref<4x4xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_1 : memref<4x4xi8>)
  %cst_2 = arith.constant dense<[0, 1]> : vector<2xi8>
  %cst_3 = arith.constant dense<[2, 0]> : vector<2xi8>
  %3 = call @target_kernel(%alloc_1, %cst_2, %cst_3) : (memref<4x4xi8>, vector<2xi8>, vector<2xi8>) -> vector<2xi8>
  %4 = vector.extract %0[1] : i8 from vector<2xi8>
  %5 = vector.extract %3[1] : i8 from vector<2xi8>
  %6 = arith.cmpi ne, %4, %5 : i8
  vector.print str "result 0 at [1]: the source gives "
  vector.print %4 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %5 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %6 {
    vector.print str "WRONG: result 0 at [1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
