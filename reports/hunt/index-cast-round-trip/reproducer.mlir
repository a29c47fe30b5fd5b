// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: index) -> index {
  %n = arith.index_cast %x : index to i8
  %r = arith.index_cast %n : i8 to index
  return %r : index
}
func.func @target_kernel(%arg0: index) -> index {
  return %arg0 : index
}
func.func @main() {
  vector.print str "running the source\0A"
  %c128 = arith.constant 128 : index
  %0 = call @source_kernel(%c128) : (index) -> index
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c128) : (index) -> index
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
