// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: memref<?xi8>, %out: memref<2xi8>, %v: i8) {
  %t = memref.alloc() : memref<2xi8>
  %view = memref.cast %t : memref<2xi8> to memref<?xi8>
  affine.for %i = 0 to 2 {
    affine.store %v, %t[%i] : memref<2xi8>
  }
  memref.copy %x, %view : memref<?xi8> to memref<?xi8>
  affine.for %i = 0 to 2 {
    %w = affine.load %t[%i] : memref<2xi8>
    affine.store %w, %out[%i] : memref<2xi8>
  }
  return
}
func.func @target_kernel(%arg0: memref<?xi8>, %arg1: memref<2xi8>, %arg2: i8) {
  %alloc = memref.alloc() : memref<2xi8>
  %cast = memref.cast %alloc : memref<2xi8> to memref<?xi8>
  memref.copy %arg0, %cast : memref<?xi8> to memref<?xi8>
  affine.for %arg3 = 0 to 2 {
    affine.store %arg2, %alloc[%arg3] : memref<2xi8>
    %0 = affine.load %alloc[%arg3] : memref<2xi8>
    affine.store %0, %arg1[%arg3] : memref<2xi8>
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<2xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<2xi8>)
  %c1_i8 = arith.constant 1 : i8
  %c0 = arith.constant 0 : index
  memref.store %c1_i8, %alloc[%c0] : memref<2xi8>
  %cast = memref.cast %alloc : memref<2xi8> to memref<?xi8>
  %alloc_0 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<2xi8>)
  call @source_kernel(%cast, %alloc_0, %c0_i8) : (memref<?xi8>, memref<2xi8>, i8) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_1 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_1 : memref<2xi8>)
  memref.store %c1_i8, %alloc_1[%c0] : memref<2xi8>
  %cast_2 = memref.cast %alloc_1 : memref<2xi8> to memref<?xi8>
  %alloc_3 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_3 : memref<2xi8>)
  call @target_kernel(%cast_2, %alloc_3, %c0_i8) : (memref<?xi8>, memref<2xi8>, i8) -> ()
  %2 = memref.load %alloc_0[%c0] : memref<2xi8>
  %3 = memref.load %alloc_3[%c0] : memref<2xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%out at [0]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %out at [0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
