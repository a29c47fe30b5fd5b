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
  func.return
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
  %v1 = memref.alloc() : memref<5x5xi8>
  %v2 = arith.constant 0 : i8
  linalg.fill ins(%v2 : i8) outs(%v1 : memref<5x5xi8>)
  %v3 = arith.constant 1 : i8
  %v4 = arith.constant 1 : index
  memref.store %v3, %v1[%v4, %v4] : memref<5x5xi8>
  func.call @source_kernel(%v1) : (memref<5x5xi8>) -> ()
  vector.print str "running the target\0A"
  %v5 = llvm.mlir.zero : !llvm.ptr
  %v6 = llvm.call @fflush(%v5) : (!llvm.ptr) -> i32
  %v7 = memref.alloc() : memref<5x5xi8>
  linalg.fill ins(%v2 : i8) outs(%v7 : memref<5x5xi8>)
  memref.store %v3, %v7[%v4, %v4] : memref<5x5xi8>
  func.call @target_kernel(%v7) : (memref<5x5xi8>) -> ()
  %v8 = arith.constant 2 : index
  %v9 = arith.constant 0 : index
  %v10 = memref.load %v1[%v8, %v9] : memref<5x5xi8>
  %v11 = memref.load %v7[%v8, %v9] : memref<5x5xi8>
  %v12 = arith.cmpi ne, %v10, %v11 : i8
  vector.print str "%arg1 at [2, 0]: the source gives "
  vector.print %v10 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v11 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v12 {
    vector.print str "WRONG: %arg1 at [2, 0] differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
