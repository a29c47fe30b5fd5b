// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: i8) -> index {
  %c7 = arith.constant 0 : index
  %c8 = arith.constant 4 : index
  %c14 = arith.constant 1 : index
  %v1:2 = scf.while (%v3 = %c7, %v4 = %arg0) : (index, i8) -> (index, i8) {
    %v9 = arith.cmpi slt, %v3, %c8 : index
    scf.condition(%v9) %v3, %v4 : index, i8
  } do {
  ^bb0(%v5: index, %v6: i8):
    %v15 = arith.addi %v5, %c14 : index
    scf.yield %v15, %v6 : index, i8
  }
  return %v1#0 : index
}
func.func @target_kernel(%arg0: i8) -> index {
  %c3 = arith.constant 3 : index
  return %c3 : index
}
func.func @main() {
  vector.print str "running the source\0A"
  %c0_i8 = arith.constant 0 : i8
  %0 = call @source_kernel(%c0_i8) : (i8) -> index
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c0_i8) : (i8) -> index
  %4 = arith.cmpi ne, %0, %3 : index
  vector.print str "result 0: the source gives "
  %5 = arith.index_cast %0 : index to i64
  vector.print %5 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %6 = arith.index_cast %3 : index to i64
  vector.print %6 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
