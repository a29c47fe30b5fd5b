// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: memref<7x7xi8>, %arg1: memref<7x7xi8>) {
  %c3 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 1 : index
  scf.for %i1 = %c3 to %c4 step %c5 {
    scf.for %i2 = %c3 to %c4 step %c5 {
      %v6 = arith.addi %i2, %c5 : index
      %v7 = arith.addi %i1, %c5 : index
      %v8 = memref.load %arg1[%i1, %v6] : memref<7x7xi8>
      memref.store %v8, %arg1[%v7, %i2] : memref<7x7xi8>
    }
  } {anchor}
  func.return
}

func.func @target_kernel(%arg0: memref<7x7xi8>, %arg1: memref<7x7xi8>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c2_0 = arith.constant 2 : index
  scf.for %arg2 = %c0 to %c4 step %c2_0 {
    scf.for %arg3 = %c0 to %c4 step %c1 {
      %0 = arith.addi %arg3, %c1 : index
      %1 = arith.addi %arg2, %c1 : index
      %2 = memref.load %arg1[%arg2, %0] : memref<7x7xi8>
      memref.store %2, %arg1[%1, %arg3] : memref<7x7xi8>
      %c1_1 = arith.constant 1 : index
      %3 = arith.addi %arg2, %c1_1 : index
      %4 = arith.addi %arg3, %c1 : index
      %5 = arith.addi %3, %c1 : index
      %6 = memref.load %arg1[%3, %4] : memref<7x7xi8>
      memref.store %6, %arg1[%5, %arg3] : memref<7x7xi8>
    }
  } {anchor}
  return
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = memref.alloc() : memref<7x7xi8>
  %v2 = arith.constant 0 : i8
  linalg.fill ins(%v2 : i8) outs(%v1 : memref<7x7xi8>)
  %v3 = memref.alloc() : memref<7x7xi8>
  linalg.fill ins(%v2 : i8) outs(%v3 : memref<7x7xi8>)
  %v4 = arith.constant 1 : i8
  %v5 = arith.constant 1 : index
  %v6 = arith.constant 2 : index
  memref.store %v4, %v3[%v5, %v6] : memref<7x7xi8>
  func.call @source_kernel(%v1, %v3) : (memref<7x7xi8>, memref<7x7xi8>) -> ()
  vector.print str "running the target\0A"
  %v7 = llvm.mlir.zero : !llvm.ptr
  %v8 = llvm.call @fflush(%v7) : (!llvm.ptr) -> i32
  %v9 = memref.alloc() : memref<7x7xi8>
  linalg.fill ins(%v2 : i8) outs(%v9 : memref<7x7xi8>)
  %v10 = memref.alloc() : memref<7x7xi8>
  linalg.fill ins(%v2 : i8) outs(%v10 : memref<7x7xi8>)
  memref.store %v4, %v10[%v5, %v6] : memref<7x7xi8>
  func.call @target_kernel(%v9, %v10) : (memref<7x7xi8>, memref<7x7xi8>) -> ()
  %v11 = memref.load %v3[%v6, %v5] : memref<7x7xi8>
  %v12 = memref.load %v10[%v6, %v5] : memref<7x7xi8>
  %v13 = arith.cmpi ne, %v11, %v12 : i8
  vector.print str "%arg1 at [2, 1]: the source gives "
  vector.print %v11 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v12 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v13 {
    vector.print str "WRONG: %arg1 at [2, 1] differs\0A"
  }
  %v14 = arith.constant 3 : index
  %v15 = arith.constant 0 : index
  %v16 = memref.load %v3[%v14, %v15] : memref<7x7xi8>
  %v17 = memref.load %v10[%v14, %v15] : memref<7x7xi8>
  %v18 = arith.cmpi ne, %v16, %v17 : i8
  vector.print str "%arg1 at [3, 0]: the source gives "
  vector.print %v16 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v17 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v18 {
    vector.print str "WRONG: %arg1 at [3, 0] differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
