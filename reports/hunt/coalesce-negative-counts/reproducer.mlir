// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%m: memref<i8>, %n: index) {
  %cm2 = arith.constant -2 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c1_i8 = arith.constant 1 : i8
  %k = arith.maxsi %n, %cm2 : index
  call @source.check_line_7.0(%c0, %k, %c1) : (index, index, index) -> ()
  scf.for %i = %c0 to %k step %c1 {
    func.call @source.check_line_8.1(%c0, %k, %c1) : (index, index, index) -> ()
    scf.for %j = %c0 to %k step %c1 {
      func.call @source.check_line_9.2(%c1_i8, %m) : (i8, memref<i8>) -> ()
      memref.store %c1_i8, %m[] : memref<i8>
    }
  } {outer}
  return
}
func.func @source.check_line_7.0(%arg0: index, %arg1: index, %arg2: index) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: scf.for on line 7 of the source has the step "
    %1 = arith.index_cast %arg2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @source.check_line_8.1(%arg0: index, %arg1: index, %arg2: index) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: scf.for on line 8 of the source has the step "
    %1 = arith.index_cast %arg2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @source.check_line_9.2(%arg0: i8, %arg1: memref<i8>) {
  %false = arith.constant false
  scf.if %false {
    vector.print str "SOURCE FAULT: memref.store on line 9 of the source reaches [] in []\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%arg0: memref<i8>, %arg1: index) {
  %c-2 = arith.constant -2 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c1_i8 = arith.constant 1 : i8
  %0 = arith.maxsi %arg1, %c-2 : index
  %c0_0 = arith.constant 0 : index
  %c1_1 = arith.constant 1 : index
  %c0_2 = arith.constant 0 : index
  %c1_3 = arith.constant 1 : index
  call @target.check_line_13.0(%0) : (index) -> ()
  %1 = affine.apply affine_map<()[s0] -> (s0 * s0)>()[%0]
  call @target.check_line_14.1(%c0_0, %1, %c1_1) : (index, index, index) -> ()
  scf.for %arg2 = %c0_0 to %1 step %c1_1 {
    func.call @target.check_line_15.2(%arg2, %0, %0) : (index, index, index) -> ()
    %2:2 = affine.delinearize_index %arg2 into (%0, %0) : index, index
    func.call @target.check_line_16.3(%c1_i8, %arg0) : (i8, memref<i8>) -> ()
    memref.store %c1_i8, %arg0[] : memref<i8>
  } {outer}
  return
}
func.func @target.check_line_13.0(%arg0: index) {
  return
}
func.func @target.check_line_14.1(%arg0: index, %arg1: index, %arg2: index) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: scf.for on line 14 of the target has the step "
    %1 = arith.index_cast %arg2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_15.2(%arg0: index, %arg1: index, %arg2: index) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %arg1, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: affine.delinearize_index on line 15 of the target has a basis with the size "
    %2 = arith.index_cast %arg1 : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %1 = arith.cmpi sle, %arg2, %c0 : index
  scf.if %1 {
    vector.print str "WRONG: affine.delinearize_index on line 15 of the target has a basis with the size "
    %2 = arith.index_cast %arg2 : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_16.3(%arg0: i8, %arg1: memref<i8>) {
  %false = arith.constant false
  scf.if %false {
    vector.print str "WRONG: memref.store on line 16 of the target reaches [] in []\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<i8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<i8>)
  %c-1 = arith.constant -1 : index
  call @source_kernel(%alloc, %c-1) : (memref<i8>, index) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<i8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<i8>)
  call @target_kernel(%alloc_0, %c-1) : (memref<i8>, index) -> ()
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
