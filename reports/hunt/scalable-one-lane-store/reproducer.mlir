// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Each scalable vector has the lanes that it has where vscale is 2.

func.func @source_kernel(%m: memref<64xi8>) {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<1> : vector<2xi8>
  vector.transfer_write %v, %m[%c0] {in_bounds = [true]} : vector<2xi8>, memref<64xi8>
  return
}
func.func @target_kernel(%arg0: memref<64xi8>) {
  %c0 = arith.constant 0 : index
  %c1_i8 = arith.constant 1 : i8
  memref.store %c1_i8, %arg0[%c0] : memref<64xi8>
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<64xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<64xi8>)
  %c2_i8 = arith.constant 2 : i8
  %c1 = arith.constant 1 : index
  memref.store %c2_i8, %alloc[%c1] : memref<64xi8>
  call @source_kernel(%alloc) : (memref<64xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<64xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<64xi8>)
  memref.store %c2_i8, %alloc_0[%c1] : memref<64xi8>
  call @target_kernel(%alloc_0) : (memref<64xi8>) -> ()
  %2 = memref.load %alloc[%c1] : memref<64xi8>
  %3 = memref.load %alloc_0[%c1] : memref<64xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%m at [1]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %m at [1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
