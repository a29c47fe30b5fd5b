// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%m: memref<2xi8>, %x: i8, %v: vector<2xi8>) -> i8 {
  affine.store %x, %m[1] : memref<2xi8>
  affine.vector_store %v, %m[0] : memref<2xi8>, vector<2xi8>
  %r = affine.load %m[1] : memref<2xi8>
  return %r : i8
}
func.func @target_kernel(%arg0: memref<2xi8>, %arg1: i8, %arg2: vector<2xi8>) -> i8 {
  affine.store %arg1, %arg0[1] : memref<2xi8>
  affine.vector_store %arg2, %arg0[0] : memref<2xi8>, vector<2xi8>
  return %arg1 : i8
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<2xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<2xi8>)
  %cst = arith.constant dense<[0, 1]> : vector<2xi8>
  %0 = call @source_kernel(%alloc, %c0_i8, %cst) : (memref<2xi8>, i8, vector<2xi8>) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<2xi8>)
  %cst_1 = arith.constant dense<[0, 1]> : vector<2xi8>
  %3 = call @target_kernel(%alloc_0, %c0_i8, %cst_1) : (memref<2xi8>, i8, vector<2xi8>) -> i8
  %4 = arith.cmpi ne, %0, %3 : i8
  vector.print str "result 0: the source gives "
  vector.print %0 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
