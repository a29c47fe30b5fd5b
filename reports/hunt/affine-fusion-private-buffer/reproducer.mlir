// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%arg0: memref<4x4xi8>, %arg1: memref<4x4xi8>, %arg2: memref<4x4xi8>) {
  affine.for %i1 = 0 to 3 step 1 {
    affine.for %i2 = 0 to 3 step 1 {
      func.call @source_check_line_4_0(%arg0, %i1, %i2) : (memref<4x4xi8>, index, index) -> ()
      %v3 = affine.load %arg0[%i1, %i2] : memref<4x4xi8>
      func.call @source_check_line_5_1(%v3, %arg1, %i1, %i2) : (i8, memref<4x4xi8>, index, index) -> ()
      affine.store %v3, %arg1[%i1, %i2] : memref<4x4xi8>
    }
  }
  affine.for %i5 = 0 to 3 step 1 {
    affine.for %i6 = 0 to 3 step 1 {
      func.call @source_check_line_10_2(%arg1, %i5, %i6) : (memref<4x4xi8>, index, index) -> ()
      %v7 = affine.load %arg1[%i5, %i6 + 1] : memref<4x4xi8>
      func.call @source_check_line_11_3(%v7, %arg2, %i5, %i6) : (i8, memref<4x4xi8>, index, index) -> ()
      affine.store %v7, %arg2[%i5 + 1, %i6] : memref<4x4xi8>
    }
  }
  func.return
}
func.func @source_check_line_4_0(%operand0: memref<4x4xi8>, %operand1: index, %operand2: index) {
  %v1 = arith.constant 4 : index
  %v2 = arith.cmpi uge, %operand1, %v1 : index
  %v3 = arith.cmpi uge, %operand2, %v1 : index
  %v4 = arith.ori %v2, %v3 : i1
  scf.if %v4 {
    vector.print str "SOURCE FAULT: affine.load on line 4 of the source reaches ["
    %v5 = arith.index_cast %operand1 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v6 = arith.index_cast %operand2 : index to i64
    vector.print %v6 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v7 = arith.index_cast %v1 : index to i64
    vector.print %v7 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v8 = arith.index_cast %v1 : index to i64
    vector.print %v8 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @source_stop() : () -> ()
  }
  return
}
func.func @source_check_line_5_1(%operand0: i8, %operand1: memref<4x4xi8>, %operand2: index, %operand3: index) {
  %v1 = arith.constant 4 : index
  %v2 = arith.cmpi uge, %operand2, %v1 : index
  %v3 = arith.cmpi uge, %operand3, %v1 : index
  %v4 = arith.ori %v2, %v3 : i1
  scf.if %v4 {
    vector.print str "SOURCE FAULT: affine.store on line 5 of the source reaches ["
    %v5 = arith.index_cast %operand2 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v6 = arith.index_cast %operand3 : index to i64
    vector.print %v6 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v7 = arith.index_cast %v1 : index to i64
    vector.print %v7 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v8 = arith.index_cast %v1 : index to i64
    vector.print %v8 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @source_stop() : () -> ()
  }
  return
}
func.func @source_check_line_10_2(%operand0: memref<4x4xi8>, %operand1: index, %operand2: index) {
  %v1 = arith.constant 4 : index
  %v2 = arith.constant 1 : index
  %v3 = arith.addi %operand2, %v2 : index
  %v4 = arith.cmpi uge, %operand1, %v1 : index
  %v5 = arith.cmpi uge, %v3, %v1 : index
  %v6 = arith.ori %v4, %v5 : i1
  scf.if %v6 {
    vector.print str "SOURCE FAULT: affine.load on line 10 of the source reaches ["
    %v7 = arith.index_cast %operand1 : index to i64
    vector.print %v7 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v8 = arith.index_cast %v3 : index to i64
    vector.print %v8 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v9 = arith.index_cast %v1 : index to i64
    vector.print %v9 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v10 = arith.index_cast %v1 : index to i64
    vector.print %v10 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @source_stop() : () -> ()
  }
  return
}
func.func @source_check_line_11_3(%operand0: i8, %operand1: memref<4x4xi8>, %operand2: index, %operand3: index) {
  %v1 = arith.constant 4 : index
  %v2 = arith.constant 1 : index
  %v3 = arith.addi %operand2, %v2 : index
  %v4 = arith.cmpi uge, %v3, %v1 : index
  %v5 = arith.cmpi uge, %operand3, %v1 : index
  %v6 = arith.ori %v4, %v5 : i1
  scf.if %v6 {
    vector.print str "SOURCE FAULT: affine.store on line 11 of the source reaches ["
    %v7 = arith.index_cast %v3 : index to i64
    vector.print %v7 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v8 = arith.index_cast %operand3 : index to i64
    vector.print %v8 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v9 = arith.index_cast %v1 : index to i64
    vector.print %v9 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v10 = arith.index_cast %v1 : index to i64
    vector.print %v10 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @source_stop() : () -> ()
  }
  return
}
func.func @source_stop() {
  %status = arith.constant 1 : i32
  llvm.call @exit(%status) : (i32) -> ()
  return
}

func.func @target_kernel(%arg0: memref<4x4xi8>, %arg1: memref<4x4xi8>, %arg2: memref<4x4xi8>) {
  %alloc = memref.alloc() : memref<1x2xi8>
  affine.for %arg3 = 0 to 3 {
    affine.for %arg4 = 0 to 3 {
      func.call @target_check_line_8_0(%arg0, %arg3, %arg4) : (memref<4x4xi8>, index, index) -> ()
      %0 = affine.load %arg0[%arg3, %arg4] : memref<4x4xi8>
      func.call @target_check_line_9_1(%0, %arg1, %arg3, %arg4) : (i8, memref<4x4xi8>, index, index) -> ()
      affine.store %0, %arg1[%arg3, %arg4] : memref<4x4xi8>
    }
  }
  affine.for %arg3 = 0 to 3 {
    affine.for %arg4 = 1 to 3 {
      func.call @target_check_line_14_2(%arg0, %arg3, %arg4) : (memref<4x4xi8>, index, index) -> ()
      %0 = affine.load %arg0[%arg3, %arg4] : memref<4x4xi8>
      func.call @target_check_line_15_3(%0, %alloc, %arg4) : (i8, memref<1x2xi8>, index) -> ()
      affine.store %0, %alloc[0, %arg4 - 1] : memref<1x2xi8>
    }
    affine.for %arg4 = 0 to 3 {
      func.call @target_check_line_18_4(%arg3, %arg4) : (index, index) -> ()
      %0 = affine.apply affine_map<(d0, d1) -> (d0)>(%arg3, %arg4)
      func.call @target_check_line_19_5(%arg3, %arg4) : (index, index) -> ()
      %1 = affine.apply affine_map<(d0, d1) -> (d1 + 1)>(%arg3, %arg4)
      func.call @target_check_line_20_6(%alloc, %arg4) : (memref<1x2xi8>, index) -> ()
      %2 = affine.load %alloc[0, %arg4] : memref<1x2xi8>
      func.call @target_check_line_21_7(%2, %arg2, %arg3, %arg4) : (i8, memref<4x4xi8>, index, index) -> ()
      affine.store %2, %arg2[%arg3 + 1, %arg4] : memref<4x4xi8>
    }
  }
  return
}
func.func @target_check_line_8_0(%operand0: memref<4x4xi8>, %operand1: index, %operand2: index) {
  %v1 = arith.constant 4 : index
  %v2 = arith.cmpi uge, %operand1, %v1 : index
  %v3 = arith.cmpi uge, %operand2, %v1 : index
  %v4 = arith.ori %v2, %v3 : i1
  scf.if %v4 {
    vector.print str "WRONG: affine.load on line 8 of the target reaches ["
    %v5 = arith.index_cast %operand1 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v6 = arith.index_cast %operand2 : index to i64
    vector.print %v6 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v7 = arith.index_cast %v1 : index to i64
    vector.print %v7 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v8 = arith.index_cast %v1 : index to i64
    vector.print %v8 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_check_line_9_1(%operand0: i8, %operand1: memref<4x4xi8>, %operand2: index, %operand3: index) {
  %v1 = arith.constant 4 : index
  %v2 = arith.cmpi uge, %operand2, %v1 : index
  %v3 = arith.cmpi uge, %operand3, %v1 : index
  %v4 = arith.ori %v2, %v3 : i1
  scf.if %v4 {
    vector.print str "WRONG: affine.store on line 9 of the target reaches ["
    %v5 = arith.index_cast %operand2 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v6 = arith.index_cast %operand3 : index to i64
    vector.print %v6 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v7 = arith.index_cast %v1 : index to i64
    vector.print %v7 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v8 = arith.index_cast %v1 : index to i64
    vector.print %v8 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_check_line_14_2(%operand0: memref<4x4xi8>, %operand1: index, %operand2: index) {
  %v1 = arith.constant 4 : index
  %v2 = arith.cmpi uge, %operand1, %v1 : index
  %v3 = arith.cmpi uge, %operand2, %v1 : index
  %v4 = arith.ori %v2, %v3 : i1
  scf.if %v4 {
    vector.print str "WRONG: affine.load on line 14 of the target reaches ["
    %v5 = arith.index_cast %operand1 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v6 = arith.index_cast %operand2 : index to i64
    vector.print %v6 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v7 = arith.index_cast %v1 : index to i64
    vector.print %v7 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v8 = arith.index_cast %v1 : index to i64
    vector.print %v8 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_check_line_15_3(%operand0: i8, %operand1: memref<1x2xi8>, %operand2: index) {
  %v1 = arith.constant 1 : index
  %v2 = arith.constant 2 : index
  %v3 = arith.constant 0 : index
  %v4 = arith.subi %operand2, %v1 : index
  %v5 = arith.cmpi uge, %v3, %v1 : index
  %v6 = arith.cmpi uge, %v4, %v2 : index
  %v7 = arith.ori %v5, %v6 : i1
  scf.if %v7 {
    vector.print str "WRONG: affine.store on line 15 of the target reaches ["
    %v8 = arith.index_cast %v3 : index to i64
    vector.print %v8 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v9 = arith.index_cast %v4 : index to i64
    vector.print %v9 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v10 = arith.index_cast %v1 : index to i64
    vector.print %v10 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v11 = arith.index_cast %v2 : index to i64
    vector.print %v11 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_check_line_18_4(%operand0: index, %operand1: index) {
  return
}
func.func @target_check_line_19_5(%operand0: index, %operand1: index) {
  return
}
func.func @target_check_line_20_6(%operand0: memref<1x2xi8>, %operand1: index) {
  %v1 = arith.constant 1 : index
  %v2 = arith.constant 2 : index
  %v3 = arith.constant 0 : index
  %v4 = arith.cmpi uge, %v3, %v1 : index
  %v5 = arith.cmpi uge, %operand1, %v2 : index
  %v6 = arith.ori %v4, %v5 : i1
  scf.if %v6 {
    vector.print str "WRONG: affine.load on line 20 of the target reaches ["
    %v7 = arith.index_cast %v3 : index to i64
    vector.print %v7 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v8 = arith.index_cast %operand1 : index to i64
    vector.print %v8 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v9 = arith.index_cast %v1 : index to i64
    vector.print %v9 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v10 = arith.index_cast %v2 : index to i64
    vector.print %v10 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_check_line_21_7(%operand0: i8, %operand1: memref<4x4xi8>, %operand2: index, %operand3: index) {
  %v1 = arith.constant 4 : index
  %v2 = arith.constant 1 : index
  %v3 = arith.addi %operand2, %v2 : index
  %v4 = arith.cmpi uge, %v3, %v1 : index
  %v5 = arith.cmpi uge, %operand3, %v1 : index
  %v6 = arith.ori %v4, %v5 : i1
  scf.if %v6 {
    vector.print str "WRONG: affine.store on line 21 of the target reaches ["
    %v7 = arith.index_cast %v3 : index to i64
    vector.print %v7 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v8 = arith.index_cast %operand3 : index to i64
    vector.print %v8 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v9 = arith.index_cast %v1 : index to i64
    vector.print %v9 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %v10 = arith.index_cast %v1 : index to i64
    vector.print %v10 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_stop() {
  %status = arith.constant 1 : i32
  llvm.call @exit(%status) : (i32) -> ()
  return
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = memref.alloc() : memref<4x4xi8>
  %v2 = arith.constant 0 : i8
  linalg.fill ins(%v2 : i8) outs(%v1 : memref<4x4xi8>)
  %v3 = memref.alloc() : memref<4x4xi8>
  linalg.fill ins(%v2 : i8) outs(%v3 : memref<4x4xi8>)
  %v4 = memref.alloc() : memref<4x4xi8>
  linalg.fill ins(%v2 : i8) outs(%v4 : memref<4x4xi8>)
  func.call @source_kernel(%v1, %v3, %v4) : (memref<4x4xi8>, memref<4x4xi8>, memref<4x4xi8>) -> ()
  vector.print str "running the target\0A"
  %v5 = llvm.mlir.zero : !llvm.ptr
  %v6 = llvm.call @fflush(%v5) : (!llvm.ptr) -> i32
  %v7 = memref.alloc() : memref<4x4xi8>
  linalg.fill ins(%v2 : i8) outs(%v7 : memref<4x4xi8>)
  %v8 = memref.alloc() : memref<4x4xi8>
  linalg.fill ins(%v2 : i8) outs(%v8 : memref<4x4xi8>)
  %v9 = memref.alloc() : memref<4x4xi8>
  linalg.fill ins(%v2 : i8) outs(%v9 : memref<4x4xi8>)
  func.call @target_kernel(%v7, %v8, %v9) : (memref<4x4xi8>, memref<4x4xi8>, memref<4x4xi8>) -> ()
  %v10 = arith.constant 4 : index
  %v11 = arith.cmpi ne, %v10, %v10 : index
  vector.print str "size 0 of %arg0: the source gives "
  %v12 = arith.index_cast %v10 : index to i64
  vector.print %v12 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %v13 = arith.index_cast %v10 : index to i64
  vector.print %v13 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v11 {
    vector.print str "WRONG: size 0 of %arg0 differs\0A"
  }
  %v14 = arith.cmpi ne, %v10, %v10 : index
  vector.print str "size 1 of %arg0: the source gives "
  %v15 = arith.index_cast %v10 : index to i64
  vector.print %v15 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %v16 = arith.index_cast %v10 : index to i64
  vector.print %v16 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v14 {
    vector.print str "WRONG: size 1 of %arg0 differs\0A"
  }
  %v17 = arith.cmpi ne, %v10, %v10 : index
  vector.print str "size 0 of %arg1: the source gives "
  %v18 = arith.index_cast %v10 : index to i64
  vector.print %v18 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %v19 = arith.index_cast %v10 : index to i64
  vector.print %v19 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v17 {
    vector.print str "WRONG: size 0 of %arg1 differs\0A"
  }
  %v20 = arith.cmpi ne, %v10, %v10 : index
  vector.print str "size 1 of %arg1: the source gives "
  %v21 = arith.index_cast %v10 : index to i64
  vector.print %v21 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %v22 = arith.index_cast %v10 : index to i64
  vector.print %v22 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v20 {
    vector.print str "WRONG: size 1 of %arg1 differs\0A"
  }
  %v23 = arith.cmpi ne, %v10, %v10 : index
  vector.print str "size 0 of %arg2: the source gives "
  %v24 = arith.index_cast %v10 : index to i64
  vector.print %v24 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %v25 = arith.index_cast %v10 : index to i64
  vector.print %v25 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v23 {
    vector.print str "WRONG: size 0 of %arg2 differs\0A"
  }
  %v26 = arith.cmpi ne, %v10, %v10 : index
  vector.print str "size 1 of %arg2: the source gives "
  %v27 = arith.index_cast %v10 : index to i64
  vector.print %v27 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %v28 = arith.index_cast %v10 : index to i64
  vector.print %v28 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v26 {
    vector.print str "WRONG: size 1 of %arg2 differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
// A failed assertion ends here, where its message is flushed.
llvm.func @abort() {
  %status = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%status) : (i32) -> ()
  llvm.return
}
