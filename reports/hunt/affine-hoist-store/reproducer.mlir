// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%m: memref<i8>, %n: index) {
  %c1_i8 = arith.constant 1 : i8
  affine.for %i = 0 to %n {
    affine.store %c1_i8, %m[] : memref<i8>
  }
  return
}
func.func @target_kernel(%arg0: memref<i8>, %arg1: index) {
  %c1_i8 = arith.constant 1 : i8
  affine.store %c1_i8, %arg0[] : memref<i8>
  affine.for %arg2 = 0 to %arg1 {
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<i8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<i8>)
  %c0 = arith.constant 0 : index
  call @source_kernel(%alloc, %c0) : (memref<i8>, index) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<i8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<i8>)
  call @target_kernel(%alloc_0, %c0) : (memref<i8>, index) -> ()
  %2 = memref.load %alloc[] : memref<i8>
  %3 = memref.load %alloc_0[] : memref<i8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%m: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %m differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
