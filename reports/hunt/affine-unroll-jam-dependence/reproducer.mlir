// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg1: memref<4x4xi8>) {
  affine.for %i1 = 0 to 3 step 1 {
    affine.for %i2 = 0 to 3 step 1 {
      %v3 = affine.load %arg1[%i1, %i2 + 1] : memref<4x4xi8>
      affine.store %v3, %arg1[%i1 + 1, %i2] : memref<4x4xi8>
    }
  }
  func.return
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
  %v1 = memref.alloc() : memref<4x4xi8>
  %v2 = arith.constant 0 : i8
  linalg.fill ins(%v2 : i8) outs(%v1 : memref<4x4xi8>)
  %v3 = arith.constant 1 : i8
  %v4 = arith.constant 1 : index
  %v5 = arith.constant 2 : index
  memref.store %v3, %v1[%v4, %v5] : memref<4x4xi8>
  func.call @source_kernel(%v1) : (memref<4x4xi8>) -> ()
  vector.print str "running the target\0A"
  %v6 = llvm.mlir.zero : !llvm.ptr
  %v7 = llvm.call @fflush(%v6) : (!llvm.ptr) -> i32
  %v8 = memref.alloc() : memref<4x4xi8>
  linalg.fill ins(%v2 : i8) outs(%v8 : memref<4x4xi8>)
  memref.store %v3, %v8[%v4, %v5] : memref<4x4xi8>
  func.call @target_kernel(%v8) : (memref<4x4xi8>) -> ()
  %v9 = memref.load %v1[%v5, %v4] : memref<4x4xi8>
  %v10 = memref.load %v8[%v5, %v4] : memref<4x4xi8>
  %v11 = arith.cmpi ne, %v9, %v10 : i8
  vector.print str "%arg1 at [2, 1]: the source gives "
  vector.print %v9 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v10 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v11 {
    vector.print str "WRONG: %arg1 at [2, 1] differs\0A"
  }
  %v12 = arith.constant 3 : index
  %v13 = arith.constant 0 : index
  %v14 = memref.load %v1[%v12, %v13] : memref<4x4xi8>
  %v15 = memref.load %v8[%v12, %v13] : memref<4x4xi8>
  %v16 = arith.cmpi ne, %v14, %v15 : i8
  vector.print str "%arg1 at [3, 0]: the source gives "
  vector.print %v14 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v15 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v16 {
    vector.print str "WRONG: %arg1 at [3, 0] differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
