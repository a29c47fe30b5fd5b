// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%arg0: memref<6xi8>, %arg1: memref<6xi8>, %arg2: memref<6xi8>) {
  affine.for %i1 = 0 to 5 {
    func.call @source.check_line_3.0(%arg0, %i1) : (memref<6xi8>, index) -> ()
    %v2 = affine.load %arg0[%i1] : memref<6xi8>
    %v4 = vector.broadcast %v2 : i8 to vector<2xi8>
    func.call @source.check_line_5.1(%v4, %arg1, %i1) : (vector<2xi8>, memref<6xi8>, index) -> ()
    affine.vector_store %v4, %arg1[%i1] : memref<6xi8>, vector<2xi8>
  }
  affine.for %i5 = 0 to 5 {
    func.call @source.check_line_8.2(%arg1) : (memref<6xi8>) -> ()
    %v6 = affine.load %arg1[1] : memref<6xi8>
    func.call @source.check_line_9.3(%v6, %arg2) : (i8, memref<6xi8>) -> ()
    affine.store %v6, %arg2[1] : memref<6xi8>
  }
  return
}
func.func @source.check_line_3.0(%arg0: memref<6xi8>, %arg1: index) {
  %c6 = arith.constant 6 : index
  %0 = arith.cmpi uge, %arg1, %c6 : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: affine.load on line 3 of the source reaches ["
    %1 = arith.index_cast %arg1 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %2 = arith.index_cast %c6 : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @source.check_line_5.1(%arg0: vector<2xi8>, %arg1: memref<6xi8>, %arg2: index) {
  %c6 = arith.constant 6 : index
  %c1 = arith.constant 1 : index
  %0 = arith.addi %arg2, %c1 : index
  %1 = arith.cmpi uge, %arg2, %c6 : index
  scf.if %1 {
    vector.print str "SOURCE FAULT: affine.vector_store on line 5 of the source reaches ["
    %3 = arith.index_cast %arg2 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %4 = arith.index_cast %c6 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %2 = arith.cmpi uge, %0, %c6 : index
  scf.if %2 {
    vector.print str "SOURCE FAULT: affine.vector_store on line 5 of the source reaches ["
    %3 = arith.index_cast %0 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %4 = arith.index_cast %c6 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @source.check_line_8.2(%arg0: memref<6xi8>) {
  %c6 = arith.constant 6 : index
  %c1 = arith.constant 1 : index
  %0 = arith.cmpi uge, %c1, %c6 : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: affine.load on line 8 of the source reaches ["
    %1 = arith.index_cast %c1 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %2 = arith.index_cast %c6 : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @source.check_line_9.3(%arg0: i8, %arg1: memref<6xi8>) {
  %c6 = arith.constant 6 : index
  %c1 = arith.constant 1 : index
  %0 = arith.cmpi uge, %c1, %c6 : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: affine.store on line 9 of the source reaches ["
    %1 = arith.index_cast %c1 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %2 = arith.index_cast %c6 : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%arg0: memref<6xi8>, %arg1: memref<6xi8>, %arg2: memref<6xi8>) {
  %alloc = memref.alloc() : memref<1xi8>
  %c1 = arith.constant 1 : index
  affine.for %arg3 = 0 to 5 {
    func.call @target.check_line_7.0(%arg0, %arg3) : (memref<6xi8>, index) -> ()
    %0 = affine.load %arg0[%arg3] : memref<6xi8>
    %1 = vector.broadcast %0 : i8 to vector<2xi8>
    func.call @target.check_line_9.1(%1, %arg1, %arg3) : (vector<2xi8>, memref<6xi8>, index) -> ()
    affine.vector_store %1, %arg1[%arg3] : memref<6xi8>, vector<2xi8>
  }
  affine.for %arg3 = 0 to 5 {
    func.call @target.check_line_12.2(%arg0, %c1) : (memref<6xi8>, index) -> ()
    %0 = affine.load %arg0[%c1] : memref<6xi8>
    %1 = vector.broadcast %0 : i8 to vector<2xi8>
    func.call @target.check_line_14.3(%1, %alloc) : (vector<2xi8>, memref<1xi8>) -> ()
    affine.vector_store %1, %alloc[0] : memref<1xi8>, vector<2xi8>
    func.call @target.check_line_15.4() : () -> ()
    %2 = affine.apply affine_map<() -> (1)>()
    func.call @target.check_line_16.5(%alloc) : (memref<1xi8>) -> ()
    %3 = affine.load %alloc[0] : memref<1xi8>
    func.call @target.check_line_17.6(%3, %arg2) : (i8, memref<6xi8>) -> ()
    affine.store %3, %arg2[1] : memref<6xi8>
  }
  return
}
func.func @target.check_line_7.0(%arg0: memref<6xi8>, %arg1: index) {
  %c6 = arith.constant 6 : index
  %0 = arith.cmpi uge, %arg1, %c6 : index
  scf.if %0 {
    vector.print str "WRONG: affine.load on line 7 of the target reaches ["
    %1 = arith.index_cast %arg1 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %2 = arith.index_cast %c6 : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_9.1(%arg0: vector<2xi8>, %arg1: memref<6xi8>, %arg2: index) {
  %c6 = arith.constant 6 : index
  %c1 = arith.constant 1 : index
  %0 = arith.addi %arg2, %c1 : index
  %1 = arith.cmpi uge, %arg2, %c6 : index
  scf.if %1 {
    vector.print str "WRONG: affine.vector_store on line 9 of the target reaches ["
    %3 = arith.index_cast %arg2 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %4 = arith.index_cast %c6 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %2 = arith.cmpi uge, %0, %c6 : index
  scf.if %2 {
    vector.print str "WRONG: affine.vector_store on line 9 of the target reaches ["
    %3 = arith.index_cast %0 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %4 = arith.index_cast %c6 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_12.2(%arg0: memref<6xi8>, %arg1: index) {
  %c6 = arith.constant 6 : index
  %0 = arith.cmpi uge, %arg1, %c6 : index
  scf.if %0 {
    vector.print str "WRONG: affine.load on line 12 of the target reaches ["
    %1 = arith.index_cast %arg1 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %2 = arith.index_cast %c6 : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_14.3(%arg0: vector<2xi8>, %arg1: memref<1xi8>) {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %0 = arith.addi %c0, %c1 : index
  %1 = arith.cmpi uge, %c0, %c1 : index
  scf.if %1 {
    vector.print str "WRONG: affine.vector_store on line 14 of the target reaches ["
    %3 = arith.index_cast %c0 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %4 = arith.index_cast %c1 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %2 = arith.cmpi uge, %0, %c1 : index
  scf.if %2 {
    vector.print str "WRONG: affine.vector_store on line 14 of the target reaches ["
    %3 = arith.index_cast %0 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %4 = arith.index_cast %c1 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_15.4() {
  return
}
func.func @target.check_line_16.5(%arg0: memref<1xi8>) {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi uge, %c0, %c1 : index
  scf.if %0 {
    vector.print str "WRONG: affine.load on line 16 of the target reaches ["
    %1 = arith.index_cast %c0 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %2 = arith.index_cast %c1 : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_17.6(%arg0: i8, %arg1: memref<6xi8>) {
  %c6 = arith.constant 6 : index
  %c1 = arith.constant 1 : index
  %0 = arith.cmpi uge, %c1, %c6 : index
  scf.if %0 {
    vector.print str "WRONG: affine.store on line 17 of the target reaches ["
    %1 = arith.index_cast %c1 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %2 = arith.index_cast %c6 : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<6xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<6xi8>)
  %alloc_0 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<6xi8>)
  %alloc_1 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_1 : memref<6xi8>)
  call @source_kernel(%alloc, %alloc_0, %alloc_1) : (memref<6xi8>, memref<6xi8>, memref<6xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_2 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_2 : memref<6xi8>)
  %alloc_3 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_3 : memref<6xi8>)
  %alloc_4 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_4 : memref<6xi8>)
  call @target_kernel(%alloc_2, %alloc_3, %alloc_4) : (memref<6xi8>, memref<6xi8>, memref<6xi8>) -> ()
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
