// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%a: memref<3xi8>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %c1_i8 = arith.constant 1 : i8
  %c2_i8 = arith.constant 2 : i8
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    memref.store %c1_i8, %a[%i] : memref<3xi8>
    scf.reduce
  }
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    %n = arith.addi %i, %c1 : index
    memref.store %c2_i8, %a[%n] : memref<3xi8>
    scf.reduce
  }
  return
}
func.func @target_kernel(%arg0: memref<3xi8>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %c1_i8 = arith.constant 1 : i8
  %c2_i8 = arith.constant 2 : i8
  scf.for %arg1 = %c0 to %c2 step %c1 {
    memref.store %c1_i8, %arg0[%arg1] : memref<3xi8>
    %0 = arith.addi %arg1, %c1 : index
    memref.store %c2_i8, %arg0[%0] : memref<3xi8>
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<3xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<3xi8>)
  call @source_kernel(%alloc) : (memref<3xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<3xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<3xi8>)
  call @target_kernel(%alloc_0) : (memref<3xi8>) -> ()
  %c1 = arith.constant 1 : index
  %2 = memref.load %alloc[%c1] : memref<3xi8>
  %3 = memref.load %alloc_0[%c1] : memref<3xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%a at [1]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %a at [1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
