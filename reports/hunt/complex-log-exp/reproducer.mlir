// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The lowering shares the bug, so the source avoids it: its affine.apply ops are written out in arith, its vectors and floats pass through calls that nothing folds across, and it is bufferized with a copy before each write.

func.func @source_kernel() -> complex<f32> {
  %raw = complex.constant [0.000000e+00 : f32, 7.000000e+00 : f32] : complex<f32>
  %z = call @source.same.0(%raw) : (complex<f32>) -> complex<f32>
  %raw_1 = complex.exp %z : complex<f32>
  %e = call @source.same.1(%raw_1) : (complex<f32>) -> complex<f32>
  %raw_2 = complex.log %e : complex<f32>
  %r = call @source.same.2(%raw_2) : (complex<f32>) -> complex<f32>
  return %r : complex<f32>
}
func.func @source.same.0(%arg0: complex<f32>) -> complex<f32> {
  return %arg0 : complex<f32>
}
func.func @source.same.1(%arg0: complex<f32>) -> complex<f32> {
  return %arg0 : complex<f32>
}
func.func @source.same.2(%arg0: complex<f32>) -> complex<f32> {
  return %arg0 : complex<f32>
}
func.func @target_kernel() -> complex<f32> {
  %cst = complex.constant [0.000000e+00 : f32, 7.000000e+00 : f32] : complex<f32>
  return %cst : complex<f32>
}
func.func @main() {
  vector.print str "running the source\0A"
  %0 = call @source_kernel() : () -> complex<f32>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel() : () -> complex<f32>
  %4 = complex.re %0 : complex<f32>
  %5 = complex.re %3 : complex<f32>
  %6 = arith.bitcast %4 : f32 to i32
  %7 = arith.bitcast %5 : f32 to i32
  %8 = arith.cmpi ne, %6, %7 : i32
  %9 = arith.cmpf ord, %4, %4 : f32
  %10 = arith.cmpf ord, %5, %5 : f32
  %11 = arith.ori %9, %10 : i1
  %12 = arith.andi %8, %11 : i1
  vector.print str "the real part of result 0: the source gives "
  vector.print %4 : f32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %5 : f32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %12 {
    vector.print str "WRONG: the real part of result 0 differs\0A"
  }
  %13 = complex.im %0 : complex<f32>
  %14 = complex.im %3 : complex<f32>
  %15 = arith.bitcast %13 : f32 to i32
  %16 = arith.bitcast %14 : f32 to i32
  %17 = arith.cmpi ne, %15, %16 : i32
  %18 = arith.cmpf ord, %13, %13 : f32
  %19 = arith.cmpf ord, %14, %14 : f32
  %20 = arith.ori %18, %19 : i1
  %21 = arith.andi %17, %20 : i1
  vector.print str "the imaginary part of result 0: the source gives "
  vector.print %13 : f32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %14 : f32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %21 {
    vector.print str "WRONG: the imaginary part of result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
