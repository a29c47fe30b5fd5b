// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: memref<3x3xi8>, %arg1: memref<3x3xi8>) {
  %c3 = arith.constant 0 : index
  %c4 = arith.constant 3 : index
  %c5 = arith.constant 2 : index
  scf.parallel (%i1, %i2) = (%c3, %c3) to (%c4, %c4) step (%c5, %c5) {
    %v6 = memref.load %arg0[%i1, %i2] : memref<3x3xi8>
    memref.store %v6, %arg1[%i1, %i2] : memref<3x3xi8>
    scf.reduce
  }
  return
}
func.func @target_kernel(%arg0: memref<3x3xi8>, %arg1: memref<3x3xi8>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c2 = arith.constant 2 : index
  %c0_0 = arith.constant 0 : index
  %c2_1 = arith.constant 2 : index
  %c3_2 = arith.constant 3 : index
  %0 = arith.muli %c2, %c2_1 : index
  %1 = arith.muli %c2, %c3_2 : index
  scf.parallel (%arg2, %arg3) = (%c0, %c0) to (%c3, %c3) step (%0, %1) {
    scf.parallel (%arg4, %arg5) = (%c0_0, %c0_0) to (%0, %1) step (%c2, %c2) {
      %2 = arith.addi %arg4, %arg2 : index
      %3 = arith.addi %arg5, %arg3 : index
      %true = arith.constant true
      %4 = arith.muli %arg4, %c2 : index
      %5 = arith.addi %4, %arg2 : index
      %6 = arith.cmpi ult, %5, %c3 : index
      %7 = arith.andi %true, %6 : i1
      %8 = arith.muli %arg5, %c2 : index
      %9 = arith.addi %8, %arg3 : index
      %10 = arith.cmpi ult, %9, %c3 : index
      %11 = arith.andi %7, %10 : i1
      scf.if %11 {
        %12 = memref.load %arg0[%2, %3] : memref<3x3xi8>
        memref.store %12, %arg1[%2, %3] : memref<3x3xi8>
      }
      scf.reduce
    }
    scf.reduce
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<3x3xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<3x3xi8>)
  %c3_i8 = arith.constant 3 : i8
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  memref.store %c3_i8, %alloc[%c2, %c0] : memref<3x3xi8>
  %alloc_0 = memref.alloc() : memref<3x3xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<3x3xi8>)
  %c4_i8 = arith.constant 4 : i8
  memref.store %c4_i8, %alloc_0[%c2, %c0] : memref<3x3xi8>
  call @source_kernel(%alloc, %alloc_0) : (memref<3x3xi8>, memref<3x3xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_1 = memref.alloc() : memref<3x3xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_1 : memref<3x3xi8>)
  memref.store %c3_i8, %alloc_1[%c2, %c0] : memref<3x3xi8>
  %alloc_2 = memref.alloc() : memref<3x3xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_2 : memref<3x3xi8>)
  memref.store %c4_i8, %alloc_2[%c2, %c0] : memref<3x3xi8>
  call @target_kernel(%alloc_1, %alloc_2) : (memref<3x3xi8>, memref<3x3xi8>) -> ()
  %2 = memref.load %alloc_0[%c2, %c0] : memref<3x3xi8>
  %3 = memref.load %alloc_2[%c2, %c0] : memref<3x3xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%arg1 at [2, 0]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %arg1 at [2, 0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
