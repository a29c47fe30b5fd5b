// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%m: memref<2x4xi8>) -> vector<2xi8> {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  %s = memref.subview %m[0, 0] [1, 2] [1, 2] : memref<2x4xi8> to memref<1x2xi8, strided<[4, 2]>>
  %r = vector.transfer_read %s[%c0, %c0], %c0_i8 : memref<1x2xi8, strided<[4, 2]>>, vector<2xi8>
  return %r : vector<2xi8>
}
func.func @target_kernel(%arg0: memref<2x4xi8>) -> vector<2xi8> {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [4], strides: [1] : memref<2x4xi8> to memref<4xi8, strided<[1]>>
  %0 = vector.transfer_read %reinterpret_cast[%c0], %c0_i8 {in_bounds = [true]} : memref<4xi8, strided<[1]>>, vector<2xi8>
  return %0 : vector<2xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<2x4xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<2x4xi8>)
  %c1_i8 = arith.constant 1 : i8
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.store %c1_i8, %alloc[%c0, %c1] : memref<2x4xi8>
  %c2_i8 = arith.constant 2 : i8
  %c2 = arith.constant 2 : index
  memref.store %c2_i8, %alloc[%c0, %c2] : memref<2x4xi8>
  %0 = call @source_kernel(%alloc) : (memref<2x4xi8>) -> vector<2xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<2x4xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<2x4xi8>)
  memref.store %c1_i8, %alloc_0[%c0, %c1] : memref<2x4xi8>
  memref.store %c2_i8, %alloc_0[%c0, %c2] : memref<2x4xi8>
  %3 = call @target_kernel(%alloc_0) : (memref<2x4xi8>) -> vector<2xi8>
  %4 = vector.extract %0[1] : i8 from vector<2xi8>
  %5 = vector.extract %3[1] : i8 from vector<2xi8>
  %6 = arith.cmpi ne, %4, %5 : i8
  vector.print str "result 0 at [1]: the source gives "
  vector.print %4 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %5 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %6 {
    vector.print str "WRONG: result 0 at [1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
