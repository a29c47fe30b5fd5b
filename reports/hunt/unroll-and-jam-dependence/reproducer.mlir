// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg1: memref<5x5xi8>) {
  %c3 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 1 : index
  scf.for %i1 = %c3 to %c4 step %c5 {
    scf.for %i2 = %c3 to %c4 step %c5 {
      %v7 = arith.addi %i1, %c5 : index
      %v8 = memref.load %arg1[%i1, %c5] : memref<5x5xi8>
      memref.store %v8, %arg1[%v7, %i2] : memref<5x5xi8>
    }
  } {anchor}
  return
}
func.func @target_kernel(%arg0: memref<5x5xi8>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c2_0 = arith.constant 2 : index
  scf.for %arg1 = %c0 to %c4 step %c2_0 {
    scf.for %arg2 = %c0 to %c4 step %c1 {
      %0 = arith.addi %arg1, %c1 : index
      %1 = memref.load %arg0[%arg1, %c1] : memref<5x5xi8>
      memref.store %1, %arg0[%0, %arg2] : memref<5x5xi8>
      %c1_1 = arith.constant 1 : index
      %2 = arith.addi %arg1, %c1_1 : index
      %3 = arith.addi %2, %c1 : index
      %4 = memref.load %arg0[%2, %c1] : memref<5x5xi8>
      memref.store %4, %arg0[%3, %arg2] : memref<5x5xi8>
    }
  } {anchor}
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<5x5xi8>
  %c1_i8 = arith.constant 1 : i8
  linalg.fill ins(%c1_i8 : i8) outs(%alloc : memref<5x5xi8>)
  %c-1_i8 = arith.constant -1 : i8
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.store %c-1_i8, %alloc[%c0, %c1] : memref<5x5xi8>
  call @source_kernel(%alloc) : (memref<5x5xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<5x5xi8>
  linalg.fill ins(%c1_i8 : i8) outs(%alloc_0 : memref<5x5xi8>)
  memref.store %c-1_i8, %alloc_0[%c0, %c1] : memref<5x5xi8>
  call @target_kernel(%alloc_0) : (memref<5x5xi8>) -> ()
  %c2 = arith.constant 2 : index
  %2 = memref.load %alloc[%c2, %c0] : memref<5x5xi8>
  %3 = memref.load %alloc_0[%c2, %c0] : memref<5x5xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%arg1 at [2, 0]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %arg1 at [2, 0] differs\0A"
  }
  %c4 = arith.constant 4 : index
  %5 = memref.load %alloc[%c4, %c0] : memref<5x5xi8>
  %6 = memref.load %alloc_0[%c4, %c0] : memref<5x5xi8>
  %7 = arith.cmpi ne, %5, %6 : i8
  vector.print str "%arg1 at [4, 0]: the source gives "
  vector.print %5 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %6 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %7 {
    vector.print str "WRONG: %arg1 at [4, 0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
