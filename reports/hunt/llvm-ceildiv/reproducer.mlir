// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so MLIR's run-time verification stops the run at it.

func.func @source_kernel(%a: index, %b: index) -> index {
  call @source.check_line_2.0(%a, %b) : (index, index) -> ()
  %r = arith.ceildivsi %a, %b : index
  return %r : index
}
func.func @source.check_line_2.0(%arg0: index, %arg1: index) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi eq, %arg1, %c0 : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: arith.ceildivsi on line 2 of the source divides "
    %4 = arith.index_cast %arg0 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str " by zero\0A"
    llvm.call @abort() : () -> ()
  }
  %c-9223372036854775808 = arith.constant -9223372036854775808 : index
  %1 = arith.cmpi eq, %arg0, %c-9223372036854775808 : index
  %c-1 = arith.constant -1 : index
  %2 = arith.cmpi eq, %arg1, %c-1 : index
  %3 = arith.andi %1, %2 : i1
  scf.if %3 {
    vector.print str "SOURCE FAULT: arith.ceildivsi on line 2 of the source divides "
    %4 = arith.index_cast %arg0 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str " by -1\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%arg0: index, %arg1: index) -> index {
  %0 = builtin.unrealized_conversion_cast %arg1 : index to i64
  %1 = builtin.unrealized_conversion_cast %arg0 : index to i64
  %2 = llvm.mlir.constant(0 : i64) : i64
  %3 = llvm.mlir.constant(1 : i64) : i64
  %4 = llvm.mlir.constant(-1 : i64) : i64
  %5 = llvm.icmp "sgt" %0, %2 : i64
  %6 = llvm.select %5, %4, %3 : i1, i64
  %7 = llvm.add %1, %6 : i64
  %8 = llvm.sdiv %7, %0 : i64
  %9 = llvm.add %8, %3 : i64
  %10 = llvm.sub %2, %1 : i64
  %11 = llvm.sdiv %10, %0 : i64
  %12 = llvm.sub %2, %11 : i64
  %13 = llvm.icmp "sgt" %1, %2 : i64
  %14 = llvm.icmp "eq" %13, %5 : i1
  %15 = llvm.icmp "ne" %1, %2 : i64
  %16 = llvm.and %14, %15 : i1
  %17 = llvm.select %16, %9, %12 : i1, i64
  %18 = builtin.unrealized_conversion_cast %17 : i64 to index
  return %18 : index
}
func.func @main() {
  vector.print str "running the source\0A"
  %c9223372036854775807 = arith.constant 9223372036854775807 : index
  %c-1 = arith.constant -1 : index
  %0 = call @source_kernel(%c9223372036854775807, %c-1) : (index, index) -> index
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c9223372036854775807, %c-1) : (index, index) -> index
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
