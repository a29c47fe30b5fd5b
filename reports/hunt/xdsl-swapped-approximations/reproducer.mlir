// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel() -> f32 {
  %c2_f32 = arith.constant 2.000000e+00 : f32
  %r = math.exp %c2_f32 : f32
  return %r : f32
}
func.func @target_kernel() -> f32 {
  %c2_f32 = arith.constant 2.000000e+00 : f32
  %r = arith.constant 1.44269502 : f32
  %r_1 = arith.mulf %r, %c2_f32 : f32
  %r_2 = arith.constant 1.1920929E-7 : f32
  %r_3 = arith.constant -1.269550e+02 : f32
  %r_4 = arith.bitcast %r_1 : f32 to i32
  %r_5 = arith.sitofp %r_4 : i32 to f32
  %r_6 = arith.mulf %r_2, %r_5 : f32
  %r_7 = arith.addf %r_3, %r_6 : f32
  return %r_7 : f32
}
func.func @main() {
  vector.print str "running the source\0A"
  %0 = call @source_kernel() : () -> f32
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel() : () -> f32
  %4 = arith.bitcast %0 : f32 to i32
  %5 = arith.bitcast %3 : f32 to i32
  %6 = arith.cmpi ne, %4, %5 : i32
  %7 = arith.cmpf ord, %0, %0 : f32
  %8 = arith.cmpf ord, %3, %3 : f32
  %9 = arith.ori %7, %8 : i1
  %10 = arith.andi %6, %9 : i1
  vector.print str "result 0: the source gives "
  vector.print %0 : f32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : f32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %10 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
