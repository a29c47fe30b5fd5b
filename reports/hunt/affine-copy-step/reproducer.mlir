// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Fresh allocations may hold anything. Here they hold the witness's value.

func.func @source_kernel(%m: memref<4xi8>) {
  %c1_i8 = arith.constant 1 : i8
  affine.for %i = 0 to 2 {
    affine.store %c1_i8, %m[%i * 2] : memref<4xi8>
  }
  return
}
func.func @target_kernel(%arg0: memref<4xi8>) {
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %c0_0 = arith.constant 0 : index
  %c1_i8 = arith.constant 1 : i8
  %raw = memref.alloc() : memref<3xi8>
  %alloc = call @target.fill.0(%raw) : (memref<3xi8>) -> memref<3xi8>
  affine.for %arg1 = 0 to 2 {
    affine.store %c1_i8, %alloc[%arg1 * 2] : memref<3xi8>
  }
  affine.for %arg1 = 0 to 3 {
    %0 = affine.load %alloc[%arg1] : memref<3xi8>
    affine.store %0, %arg0[%arg1] : memref<4xi8>
  }
  memref.dealloc %alloc : memref<3xi8>
  return
}
func.func @target.fill.0(%arg0: memref<3xi8>) -> memref<3xi8> {
  %c2_i8 = arith.constant 2 : i8
  linalg.fill ins(%c2_i8 : i8) outs(%arg0 : memref<3xi8>)
  return %arg0 : memref<3xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<4xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<4xi8>)
  %c1_i8 = arith.constant 1 : i8
  %c1 = arith.constant 1 : index
  memref.store %c1_i8, %alloc[%c1] : memref<4xi8>
  call @source_kernel(%alloc) : (memref<4xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<4xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<4xi8>)
  memref.store %c1_i8, %alloc_0[%c1] : memref<4xi8>
  call @target_kernel(%alloc_0) : (memref<4xi8>) -> ()
  %2 = memref.load %alloc[%c1] : memref<4xi8>
  %3 = memref.load %alloc_0[%c1] : memref<4xi8>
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
