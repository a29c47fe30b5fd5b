// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Each scalable vector has the lanes that it has where vscale is 2.

func.func @source_kernel(%m: memref<64xi8>) -> i8 {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  %v = vector.load %m[%c0] : memref<64xi8>, vector<2xi8>
  %r = vector.multi_reduction <add>, %v, %c0_i8 [0] : vector<2xi8> to i8
  return %r : i8
}
func.func @target_kernel(%arg0: memref<64xi8>) -> i8 {
  %c0 = arith.constant 0 : index
  %0 = vector.load %arg0[%c0] : memref<64xi8>, vector<2xi8>
  %1 = vector.extract %0[0] : i8 from vector<2xi8>
  return %1 : i8
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<64xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<64xi8>)
  %c1_i8 = arith.constant 1 : i8
  %c1 = arith.constant 1 : index
  memref.store %c1_i8, %alloc[%c1] : memref<64xi8>
  %0 = call @source_kernel(%alloc) : (memref<64xi8>) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<64xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<64xi8>)
  memref.store %c1_i8, %alloc_0[%c1] : memref<64xi8>
  %3 = call @target_kernel(%alloc_0) : (memref<64xi8>) -> i8
  %4 = arith.cmpi ne, %0, %3 : i8
  vector.print str "result 0: the source gives "
  vector.print %0 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
