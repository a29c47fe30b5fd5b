// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%m: memref<2x2xi8>, %seed: i8) {
  %c1_i8 = arith.constant 1 : i8
  affine.for %i = 0 to 2 {
    %last = affine.for %j = 0 to 2 iter_args(%now = %seed) -> (i8) {
      affine.store %now, %m[%i, %j] : memref<2x2xi8>
      affine.yield %c1_i8 : i8
    }
  }
  return
}
func.func @target_kernel(%arg0: memref<2x2xi8>, %arg1: i8) {
  %c1_i8 = arith.constant 1 : i8
  %0 = affine.apply affine_map<() -> (2)>()
  %1 = affine.apply affine_map<() -> (2)>()
  %2 = affine.apply affine_map<(d0)[s0] -> (d0 * s0)>(%0)[%1]
  affine.for %arg2 = 0 to %2 {
    %3 = affine.apply affine_map<(d0)[s0] -> (d0 mod s0)>(%arg2)[%1]
    %4 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv s0)>(%arg2)[%1]
    affine.store %arg1, %arg0[%4, %3] : memref<2x2xi8>
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<2x2xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<2x2xi8>)
  %c2_i8 = arith.constant 2 : i8
  call @source_kernel(%alloc, %c2_i8) : (memref<2x2xi8>, i8) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<2x2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<2x2xi8>)
  call @target_kernel(%alloc_0, %c2_i8) : (memref<2x2xi8>, i8) -> ()
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %2 = memref.load %alloc[%c0, %c1] : memref<2x2xi8>
  %3 = memref.load %alloc_0[%c0, %c1] : memref<2x2xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%m at [0, 1]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %m at [0, 1] differs\0A"
  }
  %5 = memref.load %alloc[%c1, %c1] : memref<2x2xi8>
  %6 = memref.load %alloc_0[%c1, %c1] : memref<2x2xi8>
  %7 = arith.cmpi ne, %5, %6 : i8
  vector.print str "%m at [1, 1]: the source gives "
  vector.print %5 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %6 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %7 {
    vector.print str "WRONG: %m at [1, 1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
