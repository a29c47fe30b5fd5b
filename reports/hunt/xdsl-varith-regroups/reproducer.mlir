// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%a: f32, %b: f32, %c: f32) -> f32 {
  %t = arith.addf %a, %b : f32
  %u = arith.addf %b, %c : f32
  %r = arith.addf %t, %u : f32
  return %r : f32
}
func.func @target_kernel(%a: f32, %b: f32, %c: f32) -> f32 {
  %r = arith.addf %b, %c : f32
  %r_1 = arith.addf %r, %a : f32
  %r_2 = arith.addf %r_1, %b : f32
  return %r_2 : f32
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant 110.543724 : f32
  %cst_0 = arith.constant -5.120000e+02 : f32
  %cst_1 = arith.constant 1.000000e+03 : f32
  %0 = call @source_kernel(%cst, %cst_0, %cst_1) : (f32, f32, f32) -> f32
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%cst, %cst_0, %cst_1) : (f32, f32, f32) -> f32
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
