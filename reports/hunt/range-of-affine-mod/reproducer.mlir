// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: i2) -> i1 {
  %c7 = arith.constant 7 : index
  %n = arith.index_castui %x : i2 to index
  %m = affine.apply affine_map<(d0) -> ((d0 + 6) mod 8)>(%n)
  %r = arith.cmpi eq, %m, %c7 : index
  return %r : i1
}
func.func @target_kernel(%arg0: i2) -> i1 {
  %false = arith.constant false
  return %false : i1
}
func.func @main() {
  vector.print str "running the source\0A"
  %c1_i2 = arith.constant 1 : i2
  %0 = call @source_kernel(%c1_i2) : (i2) -> i1
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c1_i2) : (i2) -> i1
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
