// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: memref<3x3xi8>, %arg1: memref<3x3xi8>) {
  %c3 = arith.constant 0 : index
  %c4 = arith.constant 3 : index
  %c5 = arith.constant 2 : index
  scf.parallel (%i1, %i2) = (%c3, %c3) to (%c4, %c4) step (%c5, %c5) {
    %v6 = memref.load %arg0[%i1, %i2] : memref<3x3xi8>
    memref.store %v6, %arg1[%i1, %i2] : memref<3x3xi8>
  }
  func.return
}

func.func @target_kernel(%arg0: memref<3x3xi8>, %arg1: memref<3x3xi8>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c2 = arith.constant 2 : index
  %c0_0 = arith.constant 0 : index
  %c2_1 = arith.constant 2 : index
  %c3_2 = arith.constant 3 : index
  %0 = arith.muli %c2, %c2_1 : index
  %1 = arith.muli %c2, %c3_2 : index
  scf.parallel (%arg2, %arg3) = (%c0, %c0) to (%c3, %c3) step (%0, %1) {
    scf.parallel (%arg4, %arg5) = (%c0_0, %c0_0) to (%0, %1) step (%c2, %c2) {
      %2 = arith.addi %arg4, %arg2 : index
      %3 = arith.addi %arg5, %arg3 : index
      %true = arith.constant true
      %4 = arith.muli %arg4, %c2 : index
      %5 = arith.addi %4, %arg2 : index
      %6 = arith.cmpi ult, %5, %c3 : index
      %7 = arith.andi %true, %6 : i1
      %8 = arith.muli %arg5, %c2 : index
      %9 = arith.addi %8, %arg3 : index
      %10 = arith.cmpi ult, %9, %c3 : index
      %11 = arith.andi %7, %10 : i1
      scf.if %11 {
        %12 = memref.load %arg0[%2, %3] : memref<3x3xi8>
        memref.store %12, %arg1[%2, %3] : memref<3x3xi8>
      }
      scf.reduce
    }
    scf.reduce
  }
  return
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = memref.alloc() : memref<3x3xi8>
  %v2 = arith.constant 0 : i8
  linalg.fill ins(%v2 : i8) outs(%v1 : memref<3x3xi8>)
  %v3 = arith.constant 3 : i8
  %v4 = arith.constant 0 : index
  %v5 = arith.constant 2 : index
  memref.store %v3, %v1[%v4, %v5] : memref<3x3xi8>
  %v6 = memref.alloc() : memref<3x3xi8>
  linalg.fill ins(%v2 : i8) outs(%v6 : memref<3x3xi8>)
  %v7 = arith.constant 4 : i8
  memref.store %v7, %v6[%v4, %v5] : memref<3x3xi8>
  func.call @source_kernel(%v1, %v6) : (memref<3x3xi8>, memref<3x3xi8>) -> ()
  vector.print str "running the target\0A"
  %v8 = llvm.mlir.zero : !llvm.ptr
  %v9 = llvm.call @fflush(%v8) : (!llvm.ptr) -> i32
  %v10 = memref.alloc() : memref<3x3xi8>
  linalg.fill ins(%v2 : i8) outs(%v10 : memref<3x3xi8>)
  memref.store %v3, %v10[%v4, %v5] : memref<3x3xi8>
  %v11 = memref.alloc() : memref<3x3xi8>
  linalg.fill ins(%v2 : i8) outs(%v11 : memref<3x3xi8>)
  memref.store %v7, %v11[%v4, %v5] : memref<3x3xi8>
  func.call @target_kernel(%v10, %v11) : (memref<3x3xi8>, memref<3x3xi8>) -> ()
  %v12 = memref.load %v6[%v4, %v5] : memref<3x3xi8>
  %v13 = memref.load %v11[%v4, %v5] : memref<3x3xi8>
  %v14 = arith.cmpi ne, %v12, %v13 : i8
  vector.print str "%arg1 at [0, 2]: the source gives "
  vector.print %v12 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v13 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v14 {
    vector.print str "WRONG: %arg1 at [0, 2] differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
