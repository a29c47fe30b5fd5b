// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%m: memref<4xi8>, %v: i8) {
  affine.for %i = 0 to 4 step 2 {
    affine.store %v, %m[%i] : memref<4xi8>
  }
  return
}
func.func @target_kernel(%arg0: memref<4xi8>, %arg1: i8) {
  %0 = vector.broadcast %arg1 : i8 to vector<2xi8>
  affine.for %arg2 = 0 to 4 step 4 {
    vector.transfer_write %0, %arg0[%arg2] : vector<2xi8>, memref<4xi8>
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<4xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<4xi8>)
  %c1_i8 = arith.constant 1 : i8
  %c1 = arith.constant 1 : index
  memref.store %c1_i8, %alloc[%c1] : memref<4xi8>
  call @source_kernel(%alloc, %c0_i8) : (memref<4xi8>, i8) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<4xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<4xi8>)
  memref.store %c1_i8, %alloc_0[%c1] : memref<4xi8>
  call @target_kernel(%alloc_0, %c0_i8) : (memref<4xi8>, i8) -> ()
  %2 = memref.load %alloc[%c1] : memref<4xi8>
  %3 = memref.load %alloc_0[%c1] : memref<4xi8>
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
