// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: i16) -> (i16) {
  %c4 = arith.constant 126 : i8
  %c5 = arith.constant 123 : i8
  %c6 = arith.constant 1 : i8
  %c7 = arith.constant 2 : i8
  %v3 = scf.for %i1 = %c5 to %c4 step %c6 iter_args(%v2 = %arg0) -> (i16) : i8 {
    %v8 = arith.addi %i1, %c7 : i8
    %v11 = arith.extsi %v8 : i8 to i16
    scf.yield %v11 : i16
  }
  func.return %v3 : i16
}

func.func @target_kernel(%arg0: i16) -> i16 {
  %c4 = arith.constant 126 : i8
  %c5 = arith.constant 123 : i8
  %c6 = arith.constant 1 : i8
  %c7 = arith.constant 2 : i8
  %0 = arith.addi %c5, %c7 : i8
  %1 = arith.addi %c4, %c7 : i8
  %v3 = scf.for %i1 = %0 to %1 step %c6 iter_args(%v2 = %arg0) -> (i16) : i8 {
    %v11 = arith.extsi %i1 : i8 to i16
    scf.yield %v11 : i16
  }
  func.return %v3 : i16
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant 0 : i16
  %v2 = func.call @source_kernel(%v1) : (i16) -> (i16)
  vector.print str "running the target\0A"
  %v3 = llvm.mlir.zero : !llvm.ptr
  %v4 = llvm.call @fflush(%v3) : (!llvm.ptr) -> i32
  %v5 = func.call @target_kernel(%v1) : (i16) -> (i16)
  %v6 = arith.cmpi ne, %v2, %v5 : i16
  vector.print str "result 0: the source gives "
  vector.print %v2 : i16 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v5 : i16 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v6 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
