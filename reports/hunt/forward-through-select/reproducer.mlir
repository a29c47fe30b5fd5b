// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%t: memref<2xi8>, %o: memref<2xi8>, %c: i1, %v: vector<2xi8>) -> vector<2xi8> {
  %c0 = arith.constant 0 : index
  %c1_i8 = arith.constant 1 : i8
  %c0_i8 = arith.constant 0 : i8
  %s = arith.select %c, %t, %o : memref<2xi8>
  vector.transfer_write %v, %t[%c0] {in_bounds = [true]} : vector<2xi8>, memref<2xi8>
  memref.store %c1_i8, %s[%c0] : memref<2xi8>
  %r = vector.transfer_read %t[%c0], %c0_i8 {in_bounds = [true]} : memref<2xi8>, vector<2xi8>
  return %r : vector<2xi8>
}
func.func @target_kernel(%arg0: memref<2xi8>, %arg1: memref<2xi8>, %arg2: i1, %arg3: vector<2xi8>) -> vector<2xi8> {
  %c0 = arith.constant 0 : index
  %c1_i8 = arith.constant 1 : i8
  %c0_i8 = arith.constant 0 : i8
  %0 = arith.select %arg2, %arg0, %arg1 : memref<2xi8>
  vector.transfer_write %arg3, %arg0[%c0] {in_bounds = [true]} : vector<2xi8>, memref<2xi8>
  memref.store %c1_i8, %0[%c0] : memref<2xi8>
  return %arg3 : vector<2xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<2xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<2xi8>)
  %alloc_0 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<2xi8>)
  %true = arith.constant true
  %cst = arith.constant dense<0> : vector<2xi8>
  %0 = call @source_kernel(%alloc, %alloc_0, %true, %cst) : (memref<2xi8>, memref<2xi8>, i1, vector<2xi8>) -> vector<2xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %alloc_1 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_1 : memref<2xi8>)
  %alloc_2 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_2 : memref<2xi8>)
  %cst_3 = arith.constant dense<0> : vector<2xi8>
  %3 = call @target_kernel(%alloc_1, %alloc_2, %true, %cst_3) : (memref<2xi8>, memref<2xi8>, i1, vector<2xi8>) -> vector<2xi8>
  %4 = vector.extract %0[0] : i8 from vector<2xi8>
  %5 = vector.extract %3[0] : i8 from vector<2xi8>
  %6 = arith.cmpi ne, %4, %5 : i8
  vector.print str "result 0 at [0]: the source gives "
  vector.print %4 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %5 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %6 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
