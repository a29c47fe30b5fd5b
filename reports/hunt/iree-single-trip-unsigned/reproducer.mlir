// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: index) -> index {
  %c9223372036854775807 = arith.constant 9223372036854775807 : index
  %cm9223372036854775807 = arith.constant -9223372036854775807 : index
  %c1 = arith.constant 1 : index
  %r = scf.for unsigned %i = %c9223372036854775807 to %cm9223372036854775807 step %c1 iter_args(%a = %x) -> (index) {
    scf.yield %i : index
  }
  return %r : index
}
func.func @target_kernel(%arg0: index) -> index {
  %c9223372036854775807 = arith.constant 9223372036854775807 : index
  %false = arith.constant false
  %0 = scf.if %false -> (index) {
    scf.yield %c9223372036854775807 : index
  } else {
    scf.yield %arg0 : index
  }
  return %0 : index
}
func.func @main() {
  vector.print str "running the source\0A"
  %c0 = arith.constant 0 : index
  %0 = call @source_kernel(%c0) : (index) -> index
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c0) : (index) -> index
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
