// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%b: i1) -> i4 {
  %c4_i4 = arith.constant 4 : i4
  %c2_i4 = arith.constant 2 : i4
  %r = arith.select %b, %c4_i4, %c2_i4 : i4
  return %r : i4
}
func.func @target_kernel(%arg0: i1) -> i4 {
  %cst = arith.constant 1.000000e+00 : f32
  %cst_0 = arith.constant 2.500000e+00 : f32
  %0 = arith.select %arg0, %cst_0, %cst : f32
  %c1_i4 = arith.constant 1 : i4
  %c3_i4 = arith.constant 3 : i4
  %c22_i32 = arith.constant 22 : i32
  %c0_i8 = arith.constant 0 : i8
  %c-1_i8 = arith.constant -1 : i8
  %c0_i32 = arith.constant 0 : i32
  %cst_1 = arith.constant 6.000000e+00 : f32
  %cst_2 = arith.constant -6.000000e+00 : f32
  %1 = arith.cmpf ult, %0, %cst_1 : f32
  %2 = arith.select %1, %0, %cst_1 : f32
  %3 = arith.cmpf uno, %0, %0 : f32
  %4 = arith.select %3, %cst_1, %2 : f32
  %5 = arith.cmpf ugt, %4, %cst_2 : f32
  %6 = arith.select %5, %4, %cst_2 : f32
  %7 = arith.cmpf uno, %4, %4 : f32
  %8 = arith.select %7, %cst_2, %6 : f32
  %9 = arith.bitcast %8 : f32 to i32
  %c31_i32 = arith.constant 31 : i32
  %10 = arith.shrui %9, %c31_i32 : i32
  %11 = arith.trunci %10 : i32 to i4
  %12 = arith.shli %11, %c3_i4 : i4
  %c126_i32 = arith.constant 126 : i32
  %c23_i32 = arith.constant 23 : i32
  %13 = arith.shrui %9, %c23_i32 : i32
  %14 = arith.subi %13, %c126_i32 : i32
  %15 = arith.trunci %14 : i32 to i4
  %16 = arith.shli %15, %c1_i4 : i4
  %17 = arith.addi %12, %16 : i4
  %c4194304_i32 = arith.constant 4194304 : i32
  %18 = arith.andi %9, %c4194304_i32 : i32
  %19 = arith.shrui %18, %c22_i32 : i32
  %20 = arith.trunci %19 : i32 to i4
  %21 = arith.addi %17, %20 : i4
  %c8388607_i32 = arith.constant 8388607 : i32
  %22 = arith.trunci %14 : i32 to i8
  %23 = arith.cmpi sle, %22, %c0_i8 : i8
  %24 = arith.cmpi eq, %22, %c-1_i8 : i8
  %25 = arith.andi %9, %c8388607_i32 : i32
  %26 = arith.cmpi ugt, %25, %c0_i32 : i32
  %27 = arith.andi %24, %26 : i1
  %28 = arith.cmpi eq, %22, %c0_i8 : i8
  %c-1_i4 = arith.constant -1 : i4
  %c0_i4 = arith.constant 0 : i4
  %29 = arith.select %23, %c-1_i4, %21 : i4
  %30 = arith.select %27, %c0_i4, %29 : i4
  %31 = arith.select %28, %21, %30 : i4
  %c4194303_i32 = arith.constant 4194303 : i32
  %c2097152_i32 = arith.constant 2097152 : i32
  %32 = arith.andi %9, %c4194303_i32 : i32
  %33 = arith.cmpi uge, %32, %c2097152_i32 : i32
  %34 = arith.ori %33, %23 : i1
  %35 = arith.addi %31, %c1_i4 : i4
  %36 = arith.select %34, %35, %31 : i4
  %37 = arith.bitcast %36 : i4 to f4E2M1FN
  %38 = arith.bitcast %37 : f4E2M1FN to i4
  return %38 : i4
}
func.func @main() {
  vector.print str "running the source\0A"
  %true = arith.constant true
  %0 = call @source_kernel(%true) : (i1) -> i4
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%true) : (i1) -> i4
  %4 = arith.cmpi ne, %0, %3 : i4
  vector.print str "result 0: the source gives "
  vector.print %0 : i4 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i4 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
