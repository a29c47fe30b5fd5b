// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: i8) -> index {
  %c7 = arith.constant 0 : index
  %c8 = arith.constant 4 : index
  %c14 = arith.constant 1 : index
  %v1, %v2 = scf.while (%v3 = %c7, %v4 = %arg0) : (index, i8) -> (index, i8) {
    %v9 = arith.cmpi slt, %v3, %c8 : index
    scf.condition(%v9) %v3, %v4 : index, i8
  }
  do {
    ^bb0(%v5: index, %v6: i8):
    %v15 = arith.addi %v5, %c14 : index
    scf.yield %v15, %v6 : index, i8
  }
  func.return %v1 : index
}

func.func @target_kernel(%arg0: i8) -> index {
  %c3 = arith.constant 3 : index
  return %c3 : index
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant 0 : i8
  %v2 = func.call @source_kernel(%v1) : (i8) -> (index)
  vector.print str "running the target\0A"
  %v3 = llvm.mlir.zero : !llvm.ptr
  %v4 = llvm.call @fflush(%v3) : (!llvm.ptr) -> i32
  %v5 = func.call @target_kernel(%v1) : (i8) -> (index)
  %v6 = arith.cmpi ne, %v2, %v5 : index
  vector.print str "result 0: the source gives "
  %v7 = arith.index_cast %v2 : index to i64
  vector.print %v7 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %v8 = arith.index_cast %v5 : index to i64
  vector.print %v8 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v6 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
