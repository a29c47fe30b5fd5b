// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: f32) -> f32 {
  %h = arith.constant 5.000000e-01 : f32
  %r = math.powf %x, %h : f32
  return %r : f32
}
func.func @target_kernel(%arg0: f32) -> f32 {
  %0 = math.sqrt %arg0 : f32
  return %0 : f32
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant -0.000000e+00 : f32
  %0 = call @source_kernel(%cst) : (f32) -> f32
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%cst) : (f32) -> f32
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
