// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg1: memref<4x4xi8>) {
  affine.for %i1 = 0 to 3 {
    affine.for %i2 = 0 to 3 {
      %v3 = affine.load %arg1[%i1, %i2 + 1] : memref<4x4xi8>
      affine.store %v3, %arg1[%i1 + 1, %i2] : memref<4x4xi8>
    }
  }
  return
}
func.func @target_kernel(%arg0: memref<4x4xi8>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  affine.for %arg1 = 0 to 3 {
    %0 = affine.load %arg0[%c0, %arg1 + 1] : memref<4x4xi8>
    affine.store %0, %arg0[%c0 + 1, %arg1] : memref<4x4xi8>
    %1 = affine.apply affine_map<(d0) -> (d0 + 1)>(%c0)
    %2 = affine.load %arg0[%1, %arg1 + 1] : memref<4x4xi8>
    affine.store %2, %arg0[%1 + 1, %arg1] : memref<4x4xi8>
  }
  affine.for %arg1 = 0 to 3 {
    %0 = affine.load %arg0[%c2, %arg1 + 1] : memref<4x4xi8>
    affine.store %0, %arg0[%c2 + 1, %arg1] : memref<4x4xi8>
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<4x4xi8>
  %c1_i8 = arith.constant 1 : i8
  linalg.fill ins(%c1_i8 : i8) outs(%alloc : memref<4x4xi8>)
  %c-1_i8 = arith.constant -1 : i8
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  memref.store %c-1_i8, %alloc[%c0, %c2] : memref<4x4xi8>
  call @source_kernel(%alloc) : (memref<4x4xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<4x4xi8>
  linalg.fill ins(%c1_i8 : i8) outs(%alloc_0 : memref<4x4xi8>)
  memref.store %c-1_i8, %alloc_0[%c0, %c2] : memref<4x4xi8>
  call @target_kernel(%alloc_0) : (memref<4x4xi8>) -> ()
  %2 = memref.load %alloc[%c2, %c0] : memref<4x4xi8>
  %3 = memref.load %alloc_0[%c2, %c0] : memref<4x4xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%arg1 at [2, 0]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %arg1 at [2, 0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
