// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%arg0: memref<6xi8>, %arg1: memref<6xi8>, %arg2: memref<6xi8>) {
  affine.for %i1 = 0 to 5 step 1 {
    func.call @source_check_line_3_0(%arg0, %i1) : (memref<6xi8>, index) -> ()
    %v2 = affine.load %arg0[%i1] : memref<6xi8>
    %v4 = vector.broadcast %v2 : i8 to vector<2xi8>
    func.call @source_check_line_5_1(%v4, %arg1, %i1) : (vector<2xi8>, memref<6xi8>, index) -> ()
    affine.vector_store %v4, %arg1[%i1] : memref<6xi8>, vector<2xi8>
  }
  affine.for %i5 = 0 to 5 step 1 {
    func.call @source_check_line_8_2(%arg1) : (memref<6xi8>) -> ()
    %v6 = affine.load %arg1[1] : memref<6xi8>
    func.call @source_check_line_9_3(%v6, %arg2) : (i8, memref<6xi8>) -> ()
    affine.store %v6, %arg2[1] : memref<6xi8>
  }
  func.return
}
func.func @source_check_line_3_0(%operand0: memref<6xi8>, %operand1: index) {
  %v1 = arith.constant 6 : index
  %v2 = arith.cmpi uge, %operand1, %v1 : index
  scf.if %v2 {
    vector.print str "SOURCE FAULT: affine.load on line 3 of the source reaches ["
    %v3 = arith.index_cast %operand1 : index to i64
    vector.print %v3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v4 = arith.index_cast %v1 : index to i64
    vector.print %v4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @source_stop() : () -> ()
  }
  return
}
func.func @source_check_line_5_1(%operand0: vector<2xi8>, %operand1: memref<6xi8>, %operand2: index) {
  %v1 = arith.constant 6 : index
  %v2 = arith.constant 1 : index
  %v3 = arith.addi %operand2, %v2 : index
  %v4 = arith.cmpi uge, %operand2, %v1 : index
  scf.if %v4 {
    vector.print str "SOURCE FAULT: affine.vector_store on line 5 of the source reaches ["
    %v5 = arith.index_cast %operand2 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v6 = arith.index_cast %v1 : index to i64
    vector.print %v6 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @source_stop() : () -> ()
  }
  %v7 = arith.cmpi uge, %v3, %v1 : index
  scf.if %v7 {
    vector.print str "SOURCE FAULT: affine.vector_store on line 5 of the source reaches ["
    %v8 = arith.index_cast %v3 : index to i64
    vector.print %v8 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v9 = arith.index_cast %v1 : index to i64
    vector.print %v9 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @source_stop() : () -> ()
  }
  return
}
func.func @source_check_line_8_2(%operand0: memref<6xi8>) {
  %v1 = arith.constant 6 : index
  %v2 = arith.constant 1 : index
  %v3 = arith.cmpi uge, %v2, %v1 : index
  scf.if %v3 {
    vector.print str "SOURCE FAULT: affine.load on line 8 of the source reaches ["
    %v4 = arith.index_cast %v2 : index to i64
    vector.print %v4 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v5 = arith.index_cast %v1 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @source_stop() : () -> ()
  }
  return
}
func.func @source_check_line_9_3(%operand0: i8, %operand1: memref<6xi8>) {
  %v1 = arith.constant 6 : index
  %v2 = arith.constant 1 : index
  %v3 = arith.cmpi uge, %v2, %v1 : index
  scf.if %v3 {
    vector.print str "SOURCE FAULT: affine.store on line 9 of the source reaches ["
    %v4 = arith.index_cast %v2 : index to i64
    vector.print %v4 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v5 = arith.index_cast %v1 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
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

func.func @target_kernel(%arg0: memref<6xi8>, %arg1: memref<6xi8>, %arg2: memref<6xi8>) {
  %alloc = memref.alloc() : memref<1xi8>
  %c1 = arith.constant 1 : index
  affine.for %arg3 = 0 to 5 {
    func.call @target_check_line_7_0(%arg0, %arg3) : (memref<6xi8>, index) -> ()
    %0 = affine.load %arg0[%arg3] : memref<6xi8>
    %1 = vector.broadcast %0 : i8 to vector<2xi8>
    func.call @target_check_line_9_1(%1, %arg1, %arg3) : (vector<2xi8>, memref<6xi8>, index) -> ()
    affine.vector_store %1, %arg1[%arg3] : memref<6xi8>, vector<2xi8>
  }
  affine.for %arg3 = 0 to 5 {
    func.call @target_check_line_12_2(%arg0, %c1) : (memref<6xi8>, index) -> ()
    %0 = affine.load %arg0[%c1] : memref<6xi8>
    %1 = vector.broadcast %0 : i8 to vector<2xi8>
    func.call @target_check_line_14_3(%1, %alloc) : (vector<2xi8>, memref<1xi8>) -> ()
    affine.vector_store %1, %alloc[0] : memref<1xi8>, vector<2xi8>
    func.call @target_check_line_15_4() : () -> ()
    %2 = affine.apply affine_map<() -> (1)>()
    func.call @target_check_line_16_5(%alloc) : (memref<1xi8>) -> ()
    %3 = affine.load %alloc[0] : memref<1xi8>
    func.call @target_check_line_17_6(%3, %arg2) : (i8, memref<6xi8>) -> ()
    affine.store %3, %arg2[1] : memref<6xi8>
  }
  return
}
func.func @target_check_line_7_0(%operand0: memref<6xi8>, %operand1: index) {
  %v1 = arith.constant 6 : index
  %v2 = arith.cmpi uge, %operand1, %v1 : index
  scf.if %v2 {
    vector.print str "WRONG: affine.load on line 7 of the target reaches ["
    %v3 = arith.index_cast %operand1 : index to i64
    vector.print %v3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v4 = arith.index_cast %v1 : index to i64
    vector.print %v4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_check_line_9_1(%operand0: vector<2xi8>, %operand1: memref<6xi8>, %operand2: index) {
  %v1 = arith.constant 6 : index
  %v2 = arith.constant 1 : index
  %v3 = arith.addi %operand2, %v2 : index
  %v4 = arith.cmpi uge, %operand2, %v1 : index
  scf.if %v4 {
    vector.print str "WRONG: affine.vector_store on line 9 of the target reaches ["
    %v5 = arith.index_cast %operand2 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v6 = arith.index_cast %v1 : index to i64
    vector.print %v6 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  %v7 = arith.cmpi uge, %v3, %v1 : index
  scf.if %v7 {
    vector.print str "WRONG: affine.vector_store on line 9 of the target reaches ["
    %v8 = arith.index_cast %v3 : index to i64
    vector.print %v8 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v9 = arith.index_cast %v1 : index to i64
    vector.print %v9 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_check_line_12_2(%operand0: memref<6xi8>, %operand1: index) {
  %v1 = arith.constant 6 : index
  %v2 = arith.cmpi uge, %operand1, %v1 : index
  scf.if %v2 {
    vector.print str "WRONG: affine.load on line 12 of the target reaches ["
    %v3 = arith.index_cast %operand1 : index to i64
    vector.print %v3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v4 = arith.index_cast %v1 : index to i64
    vector.print %v4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_check_line_14_3(%operand0: vector<2xi8>, %operand1: memref<1xi8>) {
  %v1 = arith.constant 1 : index
  %v2 = arith.constant 0 : index
  %v3 = arith.addi %v2, %v1 : index
  %v4 = arith.cmpi uge, %v2, %v1 : index
  scf.if %v4 {
    vector.print str "WRONG: affine.vector_store on line 14 of the target reaches ["
    %v5 = arith.index_cast %v2 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v6 = arith.index_cast %v1 : index to i64
    vector.print %v6 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  %v7 = arith.cmpi uge, %v3, %v1 : index
  scf.if %v7 {
    vector.print str "WRONG: affine.vector_store on line 14 of the target reaches ["
    %v8 = arith.index_cast %v3 : index to i64
    vector.print %v8 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v9 = arith.index_cast %v1 : index to i64
    vector.print %v9 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_check_line_15_4() {
  return
}
func.func @target_check_line_16_5(%operand0: memref<1xi8>) {
  %v1 = arith.constant 1 : index
  %v2 = arith.constant 0 : index
  %v3 = arith.cmpi uge, %v2, %v1 : index
  scf.if %v3 {
    vector.print str "WRONG: affine.load on line 16 of the target reaches ["
    %v4 = arith.index_cast %v2 : index to i64
    vector.print %v4 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v5 = arith.index_cast %v1 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_check_line_17_6(%operand0: i8, %operand1: memref<6xi8>) {
  %v1 = arith.constant 6 : index
  %v2 = arith.constant 1 : index
  %v3 = arith.cmpi uge, %v2, %v1 : index
  scf.if %v3 {
    vector.print str "WRONG: affine.store on line 17 of the target reaches ["
    %v4 = arith.index_cast %v2 : index to i64
    vector.print %v4 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v5 = arith.index_cast %v1 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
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
  %v1 = memref.alloc() : memref<6xi8>
  %v2 = arith.constant 0 : i8
  linalg.fill ins(%v2 : i8) outs(%v1 : memref<6xi8>)
  %v3 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%v2 : i8) outs(%v3 : memref<6xi8>)
  %v4 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%v2 : i8) outs(%v4 : memref<6xi8>)
  func.call @source_kernel(%v1, %v3, %v4) : (memref<6xi8>, memref<6xi8>, memref<6xi8>) -> ()
  vector.print str "running the target\0A"
  %v5 = llvm.mlir.zero : !llvm.ptr
  %v6 = llvm.call @fflush(%v5) : (!llvm.ptr) -> i32
  %v7 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%v2 : i8) outs(%v7 : memref<6xi8>)
  %v8 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%v2 : i8) outs(%v8 : memref<6xi8>)
  %v9 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%v2 : i8) outs(%v9 : memref<6xi8>)
  func.call @target_kernel(%v7, %v8, %v9) : (memref<6xi8>, memref<6xi8>, memref<6xi8>) -> ()
  %v10 = arith.constant 6 : index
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
  vector.print str "size 0 of %arg1: the source gives "
  %v15 = arith.index_cast %v10 : index to i64
  vector.print %v15 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %v16 = arith.index_cast %v10 : index to i64
  vector.print %v16 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v14 {
    vector.print str "WRONG: size 0 of %arg1 differs\0A"
  }
  %v17 = arith.cmpi ne, %v10, %v10 : index
  vector.print str "size 0 of %arg2: the source gives "
  %v18 = arith.index_cast %v10 : index to i64
  vector.print %v18 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %v19 = arith.index_cast %v10 : index to i64
  vector.print %v19 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v17 {
    vector.print str "WRONG: size 0 of %arg2 differs\0A"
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
