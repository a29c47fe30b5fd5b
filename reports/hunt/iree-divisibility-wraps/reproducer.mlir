// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: index) -> index {
  %c3 = arith.constant 3 : index
  %m = arith.muli %x, %c3 : index
  %r = arith.remui %m, %c3 : index
  return %r : index
}
func.func @target_kernel(%arg0: index) -> index {
  %c0 = arith.constant 0 : index
  return %c0 : index
}
func.func @main() {
  vector.print str "running the source\0A"
  %c-1 = arith.constant -1 : index
  %0 = call @source_kernel(%c-1) : (index) -> index
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c-1) : (index) -> index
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
