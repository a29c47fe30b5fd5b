// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: memref<5x5xi8>, %arg1: memref<5x5xi8>) {
  %c3 = arith.constant -1 : index
  %c4 = arith.constant 3 : index
  %c5 = arith.constant 1 : index
  %c6 = arith.constant 2 : index
  scf.parallel (%i1, %i2) = (%c3, %c3) to (%c4, %c4) step (%c5, %c5) {
    %v9 = arith.addi %i1, %c6 : index
    %v10 = arith.addi %i2, %c6 : index
    %v11 = memref.load %arg0[%c6, %c6] : memref<5x5xi8>
    memref.store %v11, %arg1[%v9, %v10] : memref<5x5xi8>
  }
  func.return
}

func.func @target_kernel(%arg0: memref<5x5xi8>, %arg1: memref<5x5xi8>) {
  %c-1 = arith.constant -1 : index
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %c2_0 = arith.constant 2 : index
  %c3_1 = arith.constant 3 : index
  %0 = arith.muli %c1, %c2_0 : index
  %1 = arith.muli %c1, %c3_1 : index
  scf.parallel (%arg2, %arg3) = (%c-1, %c-1) to (%c3, %c3) step (%0, %1) {
    scf.parallel (%arg4, %arg5) = (%c0, %c0) to (%0, %1) step (%c1, %c1) {
      %2 = arith.addi %arg4, %arg2 : index
      %3 = arith.addi %arg5, %arg3 : index
      %true = arith.constant true
      %4 = arith.muli %arg4, %c1 : index
      %5 = arith.addi %4, %arg2 : index
      %6 = arith.cmpi ult, %5, %c3 : index
      %7 = arith.andi %true, %6 : i1
      %8 = arith.muli %arg5, %c1 : index
      %9 = arith.addi %8, %arg3 : index
      %10 = arith.cmpi ult, %9, %c3 : index
      %11 = arith.andi %7, %10 : i1
      scf.if %11 {
        %12 = arith.addi %2, %c2 : index
        %13 = arith.addi %3, %c2 : index
        %14 = memref.load %arg0[%c2, %c2] : memref<5x5xi8>
        memref.store %14, %arg1[%12, %13] : memref<5x5xi8>
      }
      scf.reduce
    }
    scf.reduce
  }
  return
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = memref.alloc() : memref<5x5xi8>
  %v2 = arith.constant 0 : i8
  linalg.fill ins(%v2 : i8) outs(%v1 : memref<5x5xi8>)
  %v3 = arith.constant 6 : i8
  %v4 = arith.constant 2 : index
  memref.store %v3, %v1[%v4, %v4] : memref<5x5xi8>
  %v5 = memref.alloc() : memref<5x5xi8>
  linalg.fill ins(%v2 : i8) outs(%v5 : memref<5x5xi8>)
  %v6 = arith.constant 7 : i8
  %v7 = arith.constant 1 : index
  memref.store %v6, %v5[%v4, %v7] : memref<5x5xi8>
  func.call @source_kernel(%v1, %v5) : (memref<5x5xi8>, memref<5x5xi8>) -> ()
  vector.print str "running the target\0A"
  %v8 = llvm.mlir.zero : !llvm.ptr
  %v9 = llvm.call @fflush(%v8) : (!llvm.ptr) -> i32
  %v10 = memref.alloc() : memref<5x5xi8>
  linalg.fill ins(%v2 : i8) outs(%v10 : memref<5x5xi8>)
  memref.store %v3, %v10[%v4, %v4] : memref<5x5xi8>
  %v11 = memref.alloc() : memref<5x5xi8>
  linalg.fill ins(%v2 : i8) outs(%v11 : memref<5x5xi8>)
  memref.store %v6, %v11[%v4, %v7] : memref<5x5xi8>
  func.call @target_kernel(%v10, %v11) : (memref<5x5xi8>, memref<5x5xi8>) -> ()
  %v12 = memref.load %v5[%v7, %v7] : memref<5x5xi8>
  %v13 = memref.load %v11[%v7, %v7] : memref<5x5xi8>
  %v14 = arith.cmpi ne, %v12, %v13 : i8
  vector.print str "%arg1 at [1, 1]: the source gives "
  vector.print %v12 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v13 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v14 {
    vector.print str "WRONG: %arg1 at [1, 1] differs\0A"
  }
  %v15 = memref.load %v5[%v7, %v4] : memref<5x5xi8>
  %v16 = memref.load %v11[%v7, %v4] : memref<5x5xi8>
  %v17 = arith.cmpi ne, %v15, %v16 : i8
  vector.print str "%arg1 at [1, 2]: the source gives "
  vector.print %v15 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v16 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v17 {
    vector.print str "WRONG: %arg1 at [1, 2] differs\0A"
  }
  %v18 = arith.constant 3 : index
  %v19 = memref.load %v5[%v7, %v18] : memref<5x5xi8>
  %v20 = memref.load %v11[%v7, %v18] : memref<5x5xi8>
  %v21 = arith.cmpi ne, %v19, %v20 : i8
  vector.print str "%arg1 at [1, 3]: the source gives "
  vector.print %v19 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v20 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v21 {
    vector.print str "WRONG: %arg1 at [1, 3] differs\0A"
  }
  %v22 = arith.constant 4 : index
  %v23 = memref.load %v5[%v7, %v22] : memref<5x5xi8>
  %v24 = memref.load %v11[%v7, %v22] : memref<5x5xi8>
  %v25 = arith.cmpi ne, %v23, %v24 : i8
  vector.print str "%arg1 at [1, 4]: the source gives "
  vector.print %v23 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v24 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v25 {
    vector.print str "WRONG: %arg1 at [1, 4] differs\0A"
  }
  %v26 = memref.load %v5[%v4, %v7] : memref<5x5xi8>
  %v27 = memref.load %v11[%v4, %v7] : memref<5x5xi8>
  %v28 = arith.cmpi ne, %v26, %v27 : i8
  vector.print str "%arg1 at [2, 1]: the source gives "
  vector.print %v26 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v27 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v28 {
    vector.print str "WRONG: %arg1 at [2, 1] differs\0A"
  }
  %v29 = memref.load %v5[%v18, %v7] : memref<5x5xi8>
  %v30 = memref.load %v11[%v18, %v7] : memref<5x5xi8>
  %v31 = arith.cmpi ne, %v29, %v30 : i8
  vector.print str "%arg1 at [3, 1]: the source gives "
  vector.print %v29 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v30 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v31 {
    vector.print str "WRONG: %arg1 at [3, 1] differs\0A"
  }
  %v32 = memref.load %v5[%v22, %v7] : memref<5x5xi8>
  %v33 = memref.load %v11[%v22, %v7] : memref<5x5xi8>
  %v34 = arith.cmpi ne, %v32, %v33 : i8
  vector.print str "%arg1 at [4, 1]: the source gives "
  vector.print %v32 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v33 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v34 {
    vector.print str "WRONG: %arg1 at [4, 1] differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
