// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: memref<6xi8>, %arg1: memref<6xi8>) {
  affine.for %i1 = 0 to 5 step 1 {
    %v2 = affine.load %arg0[%i1] : memref<6xi8>
    affine.store %v2, %arg1[%i1] : memref<6xi8>
  }
  func.return
}

func.func @target_kernel(%arg0: memref<6xi8>, %arg1: memref<6xi8>) {
  affine.for %arg2 = 0 to 5 step 2 {
    %0 = ub.poison : i8
    %1 = vector.transfer_read %arg0[%arg2], %0 : memref<6xi8>, vector<2xi8>
    vector.transfer_write %1, %arg1[%arg2] : vector<2xi8>, memref<6xi8>
  }
  return
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = memref.alloc() : memref<6xi8>
  %v2 = arith.constant 0 : i8
  linalg.fill ins(%v2 : i8) outs(%v1 : memref<6xi8>)
  %v3 = arith.constant 1 : i8
  %v4 = arith.constant 5 : index
  memref.store %v3, %v1[%v4] : memref<6xi8>
  %v5 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%v2 : i8) outs(%v5 : memref<6xi8>)
  %v6 = arith.constant 2 : i8
  memref.store %v6, %v5[%v4] : memref<6xi8>
  func.call @source_kernel(%v1, %v5) : (memref<6xi8>, memref<6xi8>) -> ()
  vector.print str "running the target\0A"
  %v7 = llvm.mlir.zero : !llvm.ptr
  %v8 = llvm.call @fflush(%v7) : (!llvm.ptr) -> i32
  %v9 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%v2 : i8) outs(%v9 : memref<6xi8>)
  memref.store %v3, %v9[%v4] : memref<6xi8>
  %v10 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%v2 : i8) outs(%v10 : memref<6xi8>)
  memref.store %v6, %v10[%v4] : memref<6xi8>
  func.call @target_kernel(%v9, %v10) : (memref<6xi8>, memref<6xi8>) -> ()
  %v11 = memref.load %v5[%v4] : memref<6xi8>
  %v12 = memref.load %v10[%v4] : memref<6xi8>
  %v13 = arith.cmpi ne, %v11, %v12 : i8
  vector.print str "%arg1 at [5]: the source gives "
  vector.print %v11 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v12 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v13 {
    vector.print str "WRONG: %arg1 at [5] differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
