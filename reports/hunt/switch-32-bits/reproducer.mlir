// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: index) -> i8 {
  %c0 = arith.constant 0 : index
  %c1_i8 = arith.constant 1 : i8
  %c2_i8 = arith.constant 2 : i8
  %t = arith.cmpi eq, %x, %c0 : index
  %r = scf.if %t -> (i8) {
    scf.yield %c1_i8 : i8
  } else {
    scf.yield %c2_i8 : i8
  }
  return %r : i8
}
func.func @target_kernel(%arg0: index) -> i8 {
  %c1_i8 = arith.constant 1 : i8
  %c2_i8 = arith.constant 2 : i8
  %0 = arith.index_cast %arg0 : index to i32
  cf.switch %0 : i32, [
    default: ^bb2,
    0: ^bb1
  ]
^bb1:  // pred: ^bb0
  cf.br ^bb3(%c1_i8 : i8)
^bb2:  // pred: ^bb0
  cf.br ^bb3(%c2_i8 : i8)
^bb3(%1: i8):  // 2 preds: ^bb1, ^bb2
  return %1 : i8
}
func.func @main() {
  vector.print str "running the source\0A"
  %c4294967296 = arith.constant 4294967296 : index
  %0 = call @source_kernel(%c4294967296) : (index) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c4294967296) : (index) -> i8
  %4 = arith.cmpi ne, %0, %3 : i8
  vector.print str "result 0: the source gives "
  vector.print %0 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
