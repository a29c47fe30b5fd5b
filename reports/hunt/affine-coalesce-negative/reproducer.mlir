// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%m: memref<i8>, %n: index) {
  %c1_i8 = arith.constant 1 : i8
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      func.call @source.check_line_5.0(%c1_i8, %m) : (i8, memref<i8>) -> ()
      affine.store %c1_i8, %m[] : memref<i8>
    }
  }
  return
}
func.func @source.check_line_5.0(%arg0: i8, %arg1: memref<i8>) {
  %false = arith.constant false
  scf.if %false {
    vector.print str "SOURCE FAULT: affine.store on line 5 of the source reaches [] in []\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%arg0: memref<i8>, %arg1: index) {
  %c1_i8 = arith.constant 1 : i8
  call @target.check_line_8.0(%arg1) : (index) -> ()
  %0 = affine.apply affine_map<()[s0] -> (s0)>()[%arg1]
  call @target.check_line_9.1(%arg1) : (index) -> ()
  %1 = affine.apply affine_map<()[s0] -> (s0)>()[%arg1]
  call @target.check_line_10.2(%0, %1) : (index, index) -> ()
  %2 = affine.apply affine_map<(d0)[s0] -> (d0 * s0)>(%0)[%1]
  affine.for %arg2 = 0 to %2 {
    func.call @target.check_line_12.3(%arg2, %1) : (index, index) -> ()
    %3 = affine.apply affine_map<(d0)[s0] -> (d0 mod s0)>(%arg2)[%1]
    func.call @target.check_line_13.4(%arg2, %1) : (index, index) -> ()
    %4 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv s0)>(%arg2)[%1]
    func.call @target.check_line_14.5(%c1_i8, %arg0) : (i8, memref<i8>) -> ()
    affine.store %c1_i8, %arg0[] : memref<i8>
  }
  return
}
func.func @target.check_line_8.0(%arg0: index) {
  return
}
func.func @target.check_line_9.1(%arg0: index) {
  return
}
func.func @target.check_line_10.2(%arg0: index, %arg1: index) {
  return
}
func.func @target.check_line_12.3(%arg0: index, %arg1: index) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %arg1, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: affine.apply on line 12 of the target divides by "
    %1 = arith.index_cast %arg1 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_13.4(%arg0: index, %arg1: index) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %arg1, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: affine.apply on line 13 of the target divides by "
    %1 = arith.index_cast %arg1 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_14.5(%arg0: i8, %arg1: memref<i8>) {
  %false = arith.constant false
  scf.if %false {
    vector.print str "WRONG: affine.store on line 14 of the target reaches [] in []\0A"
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
