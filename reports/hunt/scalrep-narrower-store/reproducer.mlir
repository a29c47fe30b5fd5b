// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%m: memref<2xi8>, %wide: vector<2xi8>, %narrow: vector<1xi8>) {
  affine.vector_store %wide, %m[0] : memref<2xi8>, vector<2xi8>
  affine.vector_store %narrow, %m[0] : memref<2xi8>, vector<1xi8>
  return
}
func.func @target_kernel(%arg0: memref<2xi8>, %arg1: vector<2xi8>, %arg2: vector<1xi8>) {
  affine.vector_store %arg2, %arg0[0] : memref<2xi8>, vector<1xi8>
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<2xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<2xi8>)
  %c2_i8 = arith.constant 2 : i8
  %c1 = arith.constant 1 : index
  memref.store %c2_i8, %alloc[%c1] : memref<2xi8>
  %cst = arith.constant dense<[0, 1]> : vector<2xi8>
  %cst_0 = arith.constant dense<1> : vector<1xi8>
  call @source_kernel(%alloc, %cst, %cst_0) : (memref<2xi8>, vector<2xi8>, vector<1xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_1 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_1 : memref<2xi8>)
  memref.store %c2_i8, %alloc_1[%c1] : memref<2xi8>
  %cst_2 = arith.constant dense<[0, 1]> : vector<2xi8>
  %cst_3 = arith.constant dense<1> : vector<1xi8>
  call @target_kernel(%alloc_1, %cst_2, %cst_3) : (memref<2xi8>, vector<2xi8>, vector<1xi8>) -> ()
  %2 = memref.load %alloc[%c1] : memref<2xi8>
  %3 = memref.load %alloc_1[%c1] : memref<2xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%m at [1]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %m at [1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
