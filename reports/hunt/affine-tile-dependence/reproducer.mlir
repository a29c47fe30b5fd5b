// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%m: memref<5x5xi8>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %k = affine.apply affine_map<(d0) -> (d0 + 1)>(%j)
      %n = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
      %v = memref.load %m[%i, %k] : memref<5x5xi8>
      memref.store %v, %m[%n, %j] : memref<5x5xi8>
    }
  }
  return
}
func.func @target_kernel(%arg0: memref<5x5xi8>) {
  affine.for %arg1 = 0 to 4 step 2 {
    affine.for %arg2 = 0 to 4 step 2 {
      affine.for %arg3 = affine_map<(d0) -> (d0)>(%arg1) to affine_map<(d0) -> (d0 + 2)>(%arg1) {
        affine.for %arg4 = affine_map<(d0) -> (d0)>(%arg2) to affine_map<(d0) -> (d0 + 2)>(%arg2) {
          %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg4)
          %1 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg3)
          %2 = memref.load %arg0[%arg3, %0] : memref<5x5xi8>
          memref.store %2, %arg0[%1, %arg4] : memref<5x5xi8>
        }
      }
    }
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<5x5xi8>
  %c1_i8 = arith.constant 1 : i8
  linalg.fill ins(%c1_i8 : i8) outs(%alloc : memref<5x5xi8>)
  %c-1_i8 = arith.constant -1 : i8
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  memref.store %c-1_i8, %alloc[%c0, %c3] : memref<5x5xi8>
  call @source_kernel(%alloc) : (memref<5x5xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<5x5xi8>
  linalg.fill ins(%c1_i8 : i8) outs(%alloc_0 : memref<5x5xi8>)
  memref.store %c-1_i8, %alloc_0[%c0, %c3] : memref<5x5xi8>
  call @target_kernel(%alloc_0) : (memref<5x5xi8>) -> ()
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %2 = memref.load %alloc[%c2, %c1] : memref<5x5xi8>
  %3 = memref.load %alloc_0[%c2, %c1] : memref<5x5xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%m at [2, 1]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %m at [2, 1] differs\0A"
  }
  %5 = memref.load %alloc[%c3, %c0] : memref<5x5xi8>
  %6 = memref.load %alloc_0[%c3, %c0] : memref<5x5xi8>
  %7 = arith.cmpi ne, %5, %6 : i8
  vector.print str "%m at [3, 0]: the source gives "
  vector.print %5 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %6 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %7 {
    vector.print str "WRONG: %m at [3, 0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
