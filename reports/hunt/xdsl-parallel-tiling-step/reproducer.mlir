// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%m: memref<4xi8>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c2 = arith.constant 2 : index
  %c1_i8 = arith.constant 1 : i8
  scf.parallel (%i) = (%c0) to (%c4) step (%c2) {
    memref.store %c1_i8, %m[%i] : memref<4xi8>
    scf.reduce
  }
  return
}
func.func @target_kernel(%m: memref<4xi8>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c2 = arith.constant 2 : index
  %c1_i8 = arith.constant 1 : i8
  %c0_0 = arith.constant 0 : index
  %c2_1 = arith.constant 2 : index
  %0 = arith.muli %c2, %c2_1 : index
  scf.parallel (%arg1) = (%c0) to (%c4) step (%0) {
    %1 = affine.min affine_map<(d0, d1, d2) -> (d0, d1 - d2)>(%c2_1, %c4, %arg1)
    scf.parallel (%i) = (%c0_0) to (%1) step (%c2) {
      %2 = arith.addi %arg1, %i : index
      memref.store %c1_i8, %m[%2] : memref<4xi8>
      scf.reduce
    }
    scf.reduce
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<4xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<4xi8>)
  %c5_i8 = arith.constant 5 : i8
  %c2 = arith.constant 2 : index
  memref.store %c5_i8, %alloc[%c2] : memref<4xi8>
  call @source_kernel(%alloc) : (memref<4xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<4xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<4xi8>)
  memref.store %c5_i8, %alloc_0[%c2] : memref<4xi8>
  call @target_kernel(%alloc_0) : (memref<4xi8>) -> ()
  %2 = memref.load %alloc[%c2] : memref<4xi8>
  %3 = memref.load %alloc_0[%c2] : memref<4xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%m at [2]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %m at [2] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
