// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: i8, %arg1: index) -> (i8) {
  %c4 = arith.constant 0 : index
  %c5 = arith.constant 1 : index
  %c6 = arith.constant 2 : index
  %v3 = scf.for %i1 = %c4 to %arg1 step %c5 iter_args(%v2 = %arg0) -> (i8) {
    %v7 = arith.muli %i1, %c6 : index
    %v10 = arith.index_cast %v7 : index to i8
    scf.yield %v10 : i8
  }
  func.return %v3 : i8
}

func.func @target_kernel(%arg0: i8, %arg1: index) -> i8 {
  %c4 = arith.constant 0 : index
  %c5 = arith.constant 1 : index
  %c6 = arith.constant 2 : index
  %0 = arith.muli %c4, %c6 : index
  %1 = arith.muli %arg1, %c6 : index
  %2 = arith.muli %c5, %c6 : index
  %v3 = scf.for %i1 = %0 to %1 step %2 iter_args(%v2 = %arg0) -> (i8) {
    %v10 = arith.index_cast %i1 : index to i8
    scf.yield %v10 : i8
  }
  func.return %v3 : i8
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant 1 : i8
  %v2 = arith.constant -9223372036854775807 : index
  %v3 = func.call @source_kernel(%v1, %v2) : (i8, index) -> (i8)
  vector.print str "running the target\0A"
  %v4 = llvm.mlir.zero : !llvm.ptr
  %v5 = llvm.call @fflush(%v4) : (!llvm.ptr) -> i32
  %v6 = func.call @target_kernel(%v1, %v2) : (i8, index) -> (i8)
  %v7 = arith.cmpi ne, %v3, %v6 : i8
  vector.print str "result 0: the source gives "
  vector.print %v3 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v6 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v7 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
