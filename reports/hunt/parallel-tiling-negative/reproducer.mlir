// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: memref<5x5xi8>, %arg1: memref<5x5xi8>) {
  %c3 = arith.constant -1 : index
  %c4 = arith.constant 3 : index
  %c5 = arith.constant 1 : index
  %c6 = arith.constant 2 : index
  scf.parallel (%i1, %i2) = (%c3, %c3) to (%c4, %c4) step (%c5, %c5) {
    %v9 = arith.addi %i1, %c6 : index
    %v10 = arith.addi %i2, %c6 : index
    %v11 = memref.load %arg0[%c6, %c6] : memref<5x5xi8>
    memref.store %v11, %arg1[%v9, %v10] : memref<5x5xi8>
    scf.reduce
  }
  return
}
func.func @target_kernel(%arg0: memref<5x5xi8>, %arg1: memref<5x5xi8>) {
  %c-1 = arith.constant -1 : index
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %c2_0 = arith.constant 2 : index
  %c3_1 = arith.constant 3 : index
  %0 = arith.muli %c1, %c2_0 : index
  %1 = arith.muli %c1, %c3_1 : index
  scf.parallel (%arg2, %arg3) = (%c-1, %c-1) to (%c3, %c3) step (%0, %1) {
    scf.parallel (%arg4, %arg5) = (%c0, %c0) to (%0, %1) step (%c1, %c1) {
      %2 = arith.addi %arg4, %arg2 : index
      %3 = arith.addi %arg5, %arg3 : index
      %true = arith.constant true
      %4 = arith.muli %arg4, %c1 : index
      %5 = arith.addi %4, %arg2 : index
      %6 = arith.cmpi ult, %5, %c3 : index
      %7 = arith.andi %true, %6 : i1
      %8 = arith.muli %arg5, %c1 : index
      %9 = arith.addi %8, %arg3 : index
      %10 = arith.cmpi ult, %9, %c3 : index
      %11 = arith.andi %7, %10 : i1
      scf.if %11 {
        %12 = arith.addi %2, %c2 : index
        %13 = arith.addi %3, %c2 : index
        %14 = memref.load %arg0[%c2, %c2] : memref<5x5xi8>
        memref.store %14, %arg1[%12, %13] : memref<5x5xi8>
      }
      scf.reduce
    }
    scf.reduce
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<5x5xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<5x5xi8>)
  %c2_i8 = arith.constant 2 : i8
  %c2 = arith.constant 2 : index
  memref.store %c2_i8, %alloc[%c2, %c2] : memref<5x5xi8>
  %alloc_0 = memref.alloc() : memref<5x5xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<5x5xi8>)
  %c3_i8 = arith.constant 3 : i8
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  memref.store %c3_i8, %alloc_0[%c4, %c1] : memref<5x5xi8>
  call @source_kernel(%alloc, %alloc_0) : (memref<5x5xi8>, memref<5x5xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_1 = memref.alloc() : memref<5x5xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_1 : memref<5x5xi8>)
  memref.store %c2_i8, %alloc_1[%c2, %c2] : memref<5x5xi8>
  %alloc_2 = memref.alloc() : memref<5x5xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_2 : memref<5x5xi8>)
  memref.store %c3_i8, %alloc_2[%c4, %c1] : memref<5x5xi8>
  call @target_kernel(%alloc_1, %alloc_2) : (memref<5x5xi8>, memref<5x5xi8>) -> ()
  %2 = memref.load %alloc_0[%c1, %c1] : memref<5x5xi8>
  %3 = memref.load %alloc_2[%c1, %c1] : memref<5x5xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%arg1 at [1, 1]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %arg1 at [1, 1] differs\0A"
  }
  %5 = memref.load %alloc_0[%c1, %c2] : memref<5x5xi8>
  %6 = memref.load %alloc_2[%c1, %c2] : memref<5x5xi8>
  %7 = arith.cmpi ne, %5, %6 : i8
  vector.print str "%arg1 at [1, 2]: the source gives "
  vector.print %5 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %6 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %7 {
    vector.print str "WRONG: %arg1 at [1, 2] differs\0A"
  }
  %c3 = arith.constant 3 : index
  %8 = memref.load %alloc_0[%c1, %c3] : memref<5x5xi8>
  %9 = memref.load %alloc_2[%c1, %c3] : memref<5x5xi8>
  %10 = arith.cmpi ne, %8, %9 : i8
  vector.print str "%arg1 at [1, 3]: the source gives "
  vector.print %8 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %9 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %10 {
    vector.print str "WRONG: %arg1 at [1, 3] differs\0A"
  }
  %11 = memref.load %alloc_0[%c1, %c4] : memref<5x5xi8>
  %12 = memref.load %alloc_2[%c1, %c4] : memref<5x5xi8>
  %13 = arith.cmpi ne, %11, %12 : i8
  vector.print str "%arg1 at [1, 4]: the source gives "
  vector.print %11 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %12 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %13 {
    vector.print str "WRONG: %arg1 at [1, 4] differs\0A"
  }
  %14 = memref.load %alloc_0[%c2, %c1] : memref<5x5xi8>
  %15 = memref.load %alloc_2[%c2, %c1] : memref<5x5xi8>
  %16 = arith.cmpi ne, %14, %15 : i8
  vector.print str "%arg1 at [2, 1]: the source gives "
  vector.print %14 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %15 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %16 {
    vector.print str "WRONG: %arg1 at [2, 1] differs\0A"
  }
  %17 = memref.load %alloc_0[%c3, %c1] : memref<5x5xi8>
  %18 = memref.load %alloc_2[%c3, %c1] : memref<5x5xi8>
  %19 = arith.cmpi ne, %17, %18 : i8
  vector.print str "%arg1 at [3, 1]: the source gives "
  vector.print %17 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %18 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %19 {
    vector.print str "WRONG: %arg1 at [3, 1] differs\0A"
  }
  %20 = memref.load %alloc_0[%c4, %c1] : memref<5x5xi8>
  %21 = memref.load %alloc_2[%c4, %c1] : memref<5x5xi8>
  %22 = arith.cmpi ne, %20, %21 : i8
  vector.print str "%arg1 at [4, 1]: the source gives "
  vector.print %20 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %21 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %22 {
    vector.print str "WRONG: %arg1 at [4, 1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
