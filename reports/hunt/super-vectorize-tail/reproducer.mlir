// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: memref<6xi8>, %arg1: memref<6xi8>) {
  affine.for %i1 = 0 to 5 {
    %v2 = affine.load %arg0[%i1] : memref<6xi8>
    affine.store %v2, %arg1[%i1] : memref<6xi8>
  }
  return
}
func.func @target_kernel(%arg0: memref<6xi8>, %arg1: memref<6xi8>) {
  affine.for %arg2 = 0 to 5 step 2 {
    %0 = ub.poison : i8
    %1 = vector.transfer_read %arg0[%arg2], %0 : memref<6xi8>, vector<2xi8>
    vector.transfer_write %1, %arg1[%arg2] : vector<2xi8>, memref<6xi8>
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<6xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<6xi8>)
  %c1_i8 = arith.constant 1 : i8
  %c5 = arith.constant 5 : index
  memref.store %c1_i8, %alloc[%c5] : memref<6xi8>
  %alloc_0 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<6xi8>)
  %c2_i8 = arith.constant 2 : i8
  memref.store %c2_i8, %alloc_0[%c5] : memref<6xi8>
  call @source_kernel(%alloc, %alloc_0) : (memref<6xi8>, memref<6xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_1 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_1 : memref<6xi8>)
  memref.store %c1_i8, %alloc_1[%c5] : memref<6xi8>
  %alloc_2 = memref.alloc() : memref<6xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_2 : memref<6xi8>)
  memref.store %c2_i8, %alloc_2[%c5] : memref<6xi8>
  call @target_kernel(%alloc_1, %alloc_2) : (memref<6xi8>, memref<6xi8>) -> ()
  %2 = memref.load %alloc_0[%c5] : memref<6xi8>
  %3 = memref.load %alloc_2[%c5] : memref<6xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%arg1 at [5]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %arg1 at [5] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
