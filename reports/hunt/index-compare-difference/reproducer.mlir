// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: index, %y: index) -> i1 {
  %z = index.constant 0
  %d = index.sub %x, %y
  %r = index.cmp slt(%d, %z)
  return %r : i1
}
func.func @target_kernel(%arg0: index, %arg1: index) -> i1 {
  %0 = index.cmp slt(%arg0, %arg1)
  return %0 : i1
}
func.func @main() {
  vector.print str "running the source\0A"
  %c0 = arith.constant 0 : index
  %c-9223372036854775808 = arith.constant -9223372036854775808 : index
  %0 = call @source_kernel(%c0, %c-9223372036854775808) : (index, index) -> i1
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c0, %c-9223372036854775808) : (index, index) -> i1
  %4 = arith.cmpi ne, %0, %3 : i1
  vector.print str "result 0: the source gives "
  vector.print %0 : i1 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i1 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
